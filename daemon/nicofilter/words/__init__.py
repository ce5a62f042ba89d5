"""The lexicon: splits folded text into words, and says what each one means and how it sounds."""

import gzip
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np
import sentencepiece

SEGMENTER = "words.model"
WORDS = "words.json.gz"

Role = Literal["content", "booster", "light", "refusal", "negation", "grammar", "filler"]
"""A booster is content except before an adjective. A light word, such as a pronoun, may go unsaid.
A refusal (やめろ) forbids what came before it. A negation stands before what it negates, as in English.
"""
Form = Literal["", "A", "S", "E", "U", "N", "T"]
"""Not inflected; an adjective; or a verb as in 帰ら and 見, 帰れ and 見ろ, 帰る, 帰ん, and 帰っ."""

_LATIN = re.compile("[a-z][a-z']*|[0-9]+")
_NOT_SOUNDED = re.compile(r"[\W_\u02b0-\u03ff]|([a-z])(?=\1)|(?<=[a-z]{3})s\b")


class Word(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    concept: str
    """What its spellings, inflections, synonyms and antonyms share."""
    sound: str
    role: Role = "content"
    form: Form = ""
    sign: int = 0
    """1 or -1 in a pair of antonyms, and otherwise 0."""


def bracketed(folded: str) -> str:
    """Mark off Latin words and numbers, so that they are never split. Folded text has no such brackets."""
    return _LATIN.sub(lambda run: f"（{run[0]}）", folded)


class _Words(dict[str, Word]):
    def __missing__(self, piece: str) -> Word:
        """An unknown word stands for itself, less its doubled letters and its plural s."""
        sound = _NOT_SOUNDED.sub("", piece)
        return Word(sound, sound, "content" if sound else "filler")


class Lexicon:
    def __init__(self, folder: Path) -> None:
        self._segmenter = sentencepiece.SentencePieceProcessor(model_proto=(folder / SEGMENTER).read_bytes())
        encoded = gzip.decompress((folder / WORDS).read_bytes())
        self._words = _Words(msgspec.json.decode(encoded, type=dict[str, Word]))
        self._spellings = np.array(list(self._words), object)
        self._concepts = np.array([hash(word.concept) for word in self._words.values()])
        self._sounds = np.array([hash(word.sound) for word in self._words.values()])

    def split(self, folded: Sequence[str]) -> list[list[Word]]:
        pieces = self._segmenter.encode(list(map(bracketed, folded)), out_type=str, num_threads=1)
        return [list(map(self._words.__getitem__, text)) for text in pieces]

    def spellings(self, word: Word) -> list[str]:
        """Every way to write a word that means or sounds the same."""
        alike = (self._concepts == hash(word.concept)) | (self._sounds == hash(word.sound))
        return [spelling.strip("（）") for spelling in self._spellings[alike]]


@cache
def shipped_lexicon() -> Lexicon:
    return Lexicon(Path(__file__).parent)
