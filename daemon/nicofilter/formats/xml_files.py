"""Legacy Niconico XML and Bilibili XML. A hidden comment's element is cut out, and no other byte moves."""

import re
from collections.abc import Callable, Set
from functools import partial
from typing import NamedTuple
from xml.parsers import expat

from nicofilter.core import Comment, Page
from nicofilter.errors import NicofilterError
from nicofilter.formats.document import Document
from nicofilter.formats.fields import Columns, make_comment, name, whole_number, words

# XML forbids these characters, yet viewers post them and the sites write them out.
_FORBIDDEN = re.compile(
    rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]|&#0*([0-8]|1[124-9]|2\d|3[01]);|&#x0*([0-8bcef]|1[\da-f]);",
    re.IGNORECASE,
)
_FORKS = {"0": "main", "1": "owner", "2": "easy", "3": "ai"}
_NICONICO: Columns = {
    "no": ("id", name),
    "user_id": ("author", name),
    "vpos": ("at_ms", partial(whole_number, unit=10)),
    "mail": ("commands", words),
    "fork": ("fork", lambda fork: _FORKS.get(fork, fork)),
    "score": ("score", whole_number),
    "nicoru": ("likes", whole_number),
}
_P = ("seconds", "mode", "size", "colour", "sent", "pool", "sender", "id")
_BILIBILI: Columns = {
    "id": ("id", name),
    "sender": ("author", name),
    "seconds": ("at_ms", partial(whole_number, unit=1000)),
}
_CODE_MODES = ("7", "8", "9")
_SUBTITLE_POOL = "1"

Complain = Callable[[str], None]


def _chat(text: str, attributes: dict[str, str], complain: Complain) -> Comment:
    return make_comment(text, attributes, complain, _NICONICO)


def _danmaku(text: str, attributes: dict[str, str], complain: Complain) -> Comment:
    values = dict(zip(_P, attributes.get("p", "").split(","), strict=False))
    comment = make_comment(text, values, complain, _BILIBILI)
    # Subtitles, positioned art and scripts are part of the video, not remarks on it.
    comment.by_uploader = values.get("mode") in _CODE_MODES or values.get("pool") == _SUBTITLE_POOL
    return comment


class _Dialect(NamedTuple):
    kind: str
    site: str
    element: str
    comment: Callable[[str, dict[str, str], Complain], Comment]


_ROOTS = {
    "packet": _Dialect("Niconico XML", "niconico", "chat", _chat),
    "i": _Dialect("Bilibili XML", "bilibili", "d", _danmaku),
}


class _Reader:
    """Expat says where each element lies, which no tree of elements does."""

    def __init__(self, text: str) -> None:
        body = text.lstrip()
        self._margin, self._content = text[: len(text) - len(body)].encode(), body.encode()
        self._spans: list[tuple[int, int]] = []
        self._open: list[tuple[int, dict[str, str]]] = []
        self._text: list[str] = []
        self._parser = expat.ParserCreate("utf-8")
        self._parser.StartDoctypeDeclHandler = self._refuse_doctype
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._text.append

    def read(self) -> Document:
        try:
            self._parser.Parse(_FORBIDDEN.sub(lambda match: b" " * len(match[0]), self._content), True)
        except expat.ExpatError as error:
            raise NicofilterError(f"Not well-formed XML: {error}.") from error
        return self._document

    def _refuse_doctype(self, *_: object) -> None:
        """Without one there are no entities, to swell the file or to read other files."""
        raise NicofilterError("It has a DOCTYPE, which comment files don't. Is it a saved web page?")

    def _start(self, element: str, attributes: dict[str, str]) -> None:
        if not self._open:
            if element not in _ROOTS:
                raise NicofilterError(f"Its root is <{element}>, not Niconico's <packet> or Bilibili's <i>.")
            self._dialect = _ROOTS[element]
            self._document = Document(self._dialect.kind, self._without, Page(self._dialect.site, ""))
        elif len(self._open) == 1:
            self._text.clear()
        elif len(self._open) > 100:
            raise NicofilterError("Its elements are nested over 100 deep.")
        self._open.append((self._parser.CurrentByteIndex, attributes))

    def _end(self, element: str) -> None:
        start, attributes = self._open.pop()
        if len(self._open) != 1 or element != self._dialect.element:
            return
        end = self._parser.CurrentByteIndex
        if self._content.startswith(f"</{element}".encode(), end):
            end = self._content.index(b">", end) + 1
        while self._content[start - 1] in b" \t\r\n":
            start -= 1
        complain = partial(self._document.complain, f"line {self._parser.CurrentLineNumber}")
        self._document.add(self._dialect.comment("".join(self._text), attributes, complain))
        self._spans.append((start, end))

    def _without(self, hidden: Set[int]) -> bytes:
        edges = [0, *(edge for position in sorted(hidden) for edge in self._spans[position]), None]
        kept = (self._content[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        return self._margin + b"".join(kept)


def read_xml(text: str) -> Document:
    return _Reader(text).read()
