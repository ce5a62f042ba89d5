"""The lexicon: splits folded text into words, and says what each one means and how it sounds."""

import gzip
import math
import re
import zlib
from collections.abc import Container, Sequence
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np
import sentencepiece
from numpy.typing import NDArray

SEGMENTER = "words.model"
WORDS = "words.json.gz"

Role = Literal["content", "booster", "light", "refusal", "negation", "grammar", "filler"]
"""A booster is content except before an adjective. A light word, such as a pronoun, may go unsaid.
A refusal (やめろ) forbids what came before it. A negation stands before what it negates, as in English.
"""
Form = Literal["", "A", "S", "E", "U", "N", "T"]
"""Not inflected; an adjective; or a verb as in 帰ら and 見, 帰れ and 見ろ, 帰る, 帰ん, and 帰っ."""

STAND_INS = [chr(point) for point in range(0xE000, 0xF900)]
"""Pieces that stand for numbers and foreign words, by their hashes."""
_FOREIGN = re.compile("[a-zß-ɏ][a-zß-ɏ']*|[0-9]+|[а-џ]{2,}|[\u0590-\u0e7f]{2,}|[가-힣]+")
_DRAWL_OR_SUFFIX = re.compile(r"(?<=[a-z]{3})(?:s+|i+n+g+|e+d+)$|([a-z])(?=\1)")


class Word(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    concept: str
    """What its spellings, inflections, synonyms and antonyms share."""
    sound: str
    role: Role = "content"
    form: Form = ""
    sign: int = 0
    """1 or -1 in a pair of antonyms, and otherwise 0."""


def marked(folded: str, spellings: Container[str]) -> str:
    """Make one piece of each number and foreign word: itself in brackets if it is listed, or a stand-in."""

    def mark(run: re.Match[str]) -> str:
        if (bracketed := f"（{run[0]}）") in spellings:
            return bracketed
        return STAND_INS[zlib.crc32(_DRAWL_OR_SUFFIX.sub("", run[0]).encode()) % len(STAND_INS)]

    return _FOREIGN.sub(mark, folded)


def _numbered(values: list[str]) -> NDArray[np.int64]:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values])


class Lexicon:
    """`words` and the arrays have an entry for each piece of the segmenter."""

    def __init__(self, folder: Path) -> None:
        self._segmenter = sentencepiece.SentencePieceProcessor(model_proto=(folder / SEGMENTER).read_bytes())
        entries = msgspec.json.decode(gzip.decompress((folder / WORDS).read_bytes()), type=dict[str, Word])
        self._spellings = list(entries)
        self._bracketed = {spelling for spelling in entries if spelling[0] == "（"}
        self.words = list(entries.values())
        self.concepts = _numbered([word.concept for word in self.words])
        self._sounds = np.array([hash(word.sound) for word in self.words])

    def split(self, folded: Sequence[str]) -> list[list[int]]:
        """The pieces of each text."""
        texts = marked("\0".join(folded), self._bracketed).split("\0")
        return self._segmenter.encode(texts, num_threads=1)[: len(folded)]

    def spellings(self, piece: int) -> dict[str, float]:
        """Every way to write a word that means or sounds the same, and how common each is."""
        alike = np.flatnonzero(
            (self.concepts == self.concepts[piece]) | (self._sounds == self._sounds[piece])
        )
        return {self._spellings[n]: math.exp(self._segmenter.get_score(n)) for n in alike.tolist()}


@cache
def shipped_lexicon() -> Lexicon:
    return Lexicon(Path(__file__).parent)
