"""Finds words, and how often each is used, with the Sudachi analyser and its dictionary."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

from sudachipy import Dictionary, Morpheme, SplitMode

from nicofilter.text import fold
from nicofilter.words import Form, Role

_JAPANESE = re.compile("[ぁ-ゖァ-ヶー一-鿿々]{1,10}")
_KANJI = re.compile("[一-鿿]")
_HIRAGANA = re.compile("[ぁ-ゖー]{2,6}")
_AUXILIARIES = {"為る", "居る", "無い"}
_LONGEST_TEXT = 200
# A word list has inflected stems, such as 帰っ, which read well only with an ending.
_ENDINGS = {"っ": "た", **dict.fromkeys("かがさたなばまらわ", "ない")}
_FORMS: dict[str, Form] = {
    "未然形-撥音便": "N",
    "終止形-撥音便": "N",
    "連体形-撥音便": "N",
    "連用形-撥音便": "T",
    "連用形-促音便": "T",
    "連用形-イ音便": "T",
    "未然形": "S",
    "連用形": "S",
    "命令形": "E",
    "仮定形": "E",
    "意志推量形": "E",
}


class Analysis(NamedTuple):
    """One way to read a written word. Nothing in it is folded yet."""

    surface: str
    lemma: str
    reading: str
    role: Role
    form: Form
    group: int | None
    """Its set of synonyms in the dictionary, if it has any."""
    known: bool


@cache
def _grammar(part_of_speech: tuple[str, ...]) -> tuple[Role, Form]:
    kind, detail, *_, inflection = part_of_speech
    if kind in ("助詞", "助動詞") or detail == "助動詞語幹":
        return "grammar", ""
    if kind == "接続詞" or detail == "フィラー":
        return "filler", ""
    if kind == "動詞":
        return "content", _FORMS.get(inflection) or _FORMS.get(inflection.split("-")[0], "U")
    return "content", "A" if kind == "形容詞" else ""


def _analysis(morpheme: Morpheme) -> Analysis:
    groups = morpheme.synonym_group_ids()
    role, form = _grammar(morpheme.part_of_speech())
    return Analysis(
        morpheme.surface(),
        morpheme.normalized_form(),
        morpheme.reading_form() or morpheme.surface(),
        role,
        form,
        min(groups, default=None),
        not morpheme.is_oov(),
    )


class Analyser:
    def __init__(self) -> None:
        self._tokenizer = Dictionary().tokenizer(SplitMode.A)

    def _analyse(self, text: str) -> Iterator[Analysis | None]:
        """`None` stands for a mark or a foreign word."""
        for morpheme in self._tokenizer.tokenize(text[:_LONGEST_TEXT]):
            yield _analysis(morpheme) if _JAPANESE.fullmatch(morpheme.surface()) else None

    def _with_endings(self, text: str) -> Iterator[Analysis]:
        """The words, and runs of grammar such as なんだが, which would otherwise pass for rare words."""
        analyses = list(self._analyse(text))
        yield from filter(None, analyses)
        for grammatical, group in groupby(
            analyses, lambda a: a and (a.role == "grammar" or a.lemma in _AUXILIARIES)
        ):
            if grammatical and len(run := [a.surface for a in group if a]) > 1:
                for ending in {"".join(run), "".join(run[:2]), "".join(run[-2:])}:
                    if _HIRAGANA.fullmatch(ending):
                        yield Analysis(ending, ending, ending, "grammar", "", None, known=False)

    def in_texts(self, texts: Iterable[tuple[str, str]], min_authors: int) -> Counter[Analysis]:
        """Count the words of (text, author). One that the dictionary lacks needs `min_authors` authors."""
        counts: Counter[Analysis] = Counter()
        authors: dict[Analysis, set[str]] = {}
        for text, author in texts:
            for analysis in self._with_endings(text):
                counts[analysis] += 1
                if not analysis.known:
                    authors.setdefault(analysis, set()).add(author)
        for analysis, users in authors.items():
            if len(users) < min_authors:
                del counts[analysis]
        return counts

    def word(self, surface: str) -> Analysis | None:
        """The analysis of a word out of context, if the dictionary has it as one word."""
        for text in (surface + _ENDINGS.get(surface[-1], ""), surface):
            first = next(self._analyse(text), None)
            if first and first.surface == surface and first.known:
                return first
        return None

    def sound(self, text: str) -> str:
        """The folded reading of a phrase. Latin letters are left as they are."""
        morphemes = self._tokenizer.tokenize(text)
        return "".join(
            fold([m.reading_form() if _KANJI.search(m.surface()) else m.surface() for m in morphemes])
        )
