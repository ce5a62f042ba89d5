"""The preprocessing of Nagao, Tamura and Katsurai, sections 3.1 and 3.2.

Each function turns one raw text into the texts that are kept of it.
"""

import html
import re
import unicodedata
from collections.abc import Callable
from html.parser import HTMLParser

from nicofilter_trainer.corpus.rows import Cleaning

_URL = re.compile(r"(?:h?ttps?|ftp)://[!-~]+")
_RUN = re.compile(r"(.)\1{2,}")
_MENTIONS = re.compile(r"^(?:[ \t]*(?:>>+|≫) ?\d+(?:[-,]\d+)*)+", re.MULTILINE)
_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
# The paper says 読点 (、), but the sentences that it counts end at 句点 (。).
_SENTENCE = re.compile(r"[^。\r\n]+。?")
_APPENDIX = re.compile(
    "関連(?:項目|動画|商品|コミュニティ|リンク|静画|生放送|チャンネル)|類似項目|脚注|外部リンク"
)
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {"p", "br", "div", "li", "dt", "dd", "tr", "td", "th", "blockquote"}
_LONGEST_DROPPED_POST = 10
_LONGEST_DROPPED_COMMENT = 8


class _Article(HTMLParser):
    """Collects an article's text, without its code and its lists of links and footnotes."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._heading_start = 0
        self._appendix: str | None = None

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _HEADINGS:
            self._heading_start = len(self.parts)
            if self._appendix and tag <= self._appendix:
                self._appendix = None
        if tag in _BLOCKS:
            self.parts.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag in _HEADINGS and _APPENDIX.search("".join(self.parts[self._heading_start :])):
            del self.parts[self._heading_start :]
            self._appendix = tag
        if tag in _BLOCKS:
            self.parts.append("\n")

    def handle_data(self, data: str) -> None:
        if not self._appendix and not self.cdata_elem:
            self.parts.append(data)


def normalised(text: str) -> str:
    """NFKC, without URLs."""
    return _URL.sub("", unicodedata.normalize("NFKC", text))


def _tidy(text: str) -> str:
    return _RUN.sub(r"\1\1", text).strip()


def _sentences(text: str) -> list[str]:
    return [sentence for found in _SENTENCE.findall(text) if (sentence := found.strip())]


def clean_article(markup: str) -> list[str]:
    article = _Article()
    # HTMLParser gives up on a marked section that it doesn't know.
    article.feed(markup.replace("<![", "<! ["))
    article.close()
    return _sentences(_tidy(normalised("".join(article.parts))))


def clean_post(markup: str) -> list[str]:
    text = html.unescape(_TAG.sub("", _BREAK.sub("\n", markup)))
    text = _tidy(_MENTIONS.sub("", normalised(text)))
    return _sentences(text) if len(text) > _LONGEST_DROPPED_POST else []


def clean_comment(text: str) -> list[str]:
    """Keep letters, digits (as 0) and spaces."""
    kept = "".join(letter for letter in normalised(text).lower() if letter.isalnum() or letter.isspace())
    kept = " ".join(re.sub(r"\d", "0", kept).split())
    return [_tidy(kept)] if len(kept) > _LONGEST_DROPPED_COMMENT else []


CLEANERS: dict[Cleaning, Callable[[str], list[str]]] = {
    "articles": clean_article,
    "boards": clean_post,
    "comments": clean_comment,
}
