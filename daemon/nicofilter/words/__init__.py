"""The lexicon: splits folded text into words, and says what each one means and how it sounds."""

import math
import re
import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import numpy as np
import sentencepiece
from numpy.typing import NDArray

from nicofilter.model.tokenizer import encode_all

SEGMENTER = "words.model"
WORDS = "words.npz"
_WORDS_REMEMBERED = 10_000

Role = Literal["content", "booster", "light", "refusal", "negation", "grammar", "filler"]
"""A booster is content except before an adjective. A light word, such as a pronoun, may go unsaid.
A refusal (やめろ) forbids what came before it. A negation stands before what it negates, as in English.
"""
Form = Literal["", "A", "S", "E", "U", "N", "T"]
"""Not inflected; an adjective; or a verb as in 帰ら and 見, 帰れ and 見ろ, 帰る, 帰ん, and 帰っ."""
ROLES: tuple[Role, ...] = get_args(Role)
FORMS: tuple[Form, ...] = get_args(Form)

STAND_INS = [chr(point) for point in range(0xE000, 0xF900)]
"""Pieces that stand for numbers and foreign words, by their hashes."""
_FOREIGN = re.compile("[a-zß-ɏ][a-zß-ɏ']*|[0-9]+|[а-џ]{2,}|[\u0590-\u0e7f]{2,}|[가-힣]+")
_DRAWL_OR_SUFFIX = re.compile(r"(?<=[a-z]{3})(?:s+|i+n+g+|e+d+)$|([a-z])(?=\1)")


class Word(NamedTuple):
    concept: str
    """What its spellings, inflections, synonyms and antonyms share. A listed one starts with =."""
    sound: str
    role: Role = "content"
    form: Form = ""
    sign: int = 0
    """1 or -1 in a pair of antonyms, and otherwise 0."""


class Columns(NamedTuple):
    """The arrays of `words.npz`: the fields of each piece's `Word`, which as objects would take 40 MB."""

    concepts: NDArray[np.int32]
    listed: NDArray[np.str_]
    """The names of the first concepts. The rest go by their numbers."""
    sounds: NDArray[np.uint32]
    """Code points, end to end."""
    sound_starts: NDArray[np.int32]
    roles: NDArray[np.int8]
    forms: NDArray[np.int8]
    signs: NDArray[np.int8]

    def word(self, piece: int) -> Word:
        concept = self.concepts[piece]
        return Word(
            str(self.listed[concept] if concept < len(self.listed) else concept),
            self.sounds[self.sound_starts[piece] : self.sound_starts[piece + 1]]
            .tobytes()
            .decode("utf-32-le"),
            ROLES[self.roles[piece]],
            FORMS[self.forms[piece]],
            int(self.signs[piece]),
        )

    def sound_sums(self, letters: NDArray[np.int64]) -> NDArray[np.int64]:
        """For each piece, the sum of a value for each code point of its sound."""
        return np.diff(np.append(0, letters.take(self.sounds, mode="clip").cumsum())[self.sound_starts])


class Lexicon:
    def __init__(self, folder: Path) -> None:
        self._segmenter = sentencepiece.SentencePieceProcessor(model_proto=(folder / SEGMENTER).read_bytes())
        with np.load(folder / WORDS) as arrays:
            self.columns = Columns(**arrays)
        self.word = lru_cache(_WORDS_REMEMBERED)(self.columns.word)
        self._sounds = self.columns.sound_sums(np.random.default_rng(0).integers(1 << 32, size=0x10000))

    def _marked(self, run: re.Match[str]) -> str:
        """One piece for a number or a foreign word: itself in brackets if it is listed, or a stand-in."""
        if self._segmenter.piece_to_id(bracketed := f"（{run[0]}）"):
            return bracketed
        return STAND_INS[zlib.crc32(_DRAWL_OR_SUFFIX.sub("", run[0]).encode()) % len(STAND_INS)]

    def split(self, folded: Sequence[str]) -> list[list[int]]:
        """The pieces of each text."""
        texts = _FOREIGN.sub(self._marked, "\0".join(folded)).split("\0")
        return encode_all(self._segmenter, texts)[: len(folded)]

    def spellings(self, piece: int) -> dict[str, float]:
        """Every way to write a word that means or sounds the same, and how common each is."""
        concepts, segmenter = self.columns.concepts, self._segmenter
        alike = np.flatnonzero((concepts == concepts[piece]) | (self._sounds == self._sounds[piece])).tolist()
        return {segmenter.id_to_piece(n): math.exp(segmenter.get_score(n)) for n in alike}


@cache
def shipped_lexicon() -> Lexicon:
    return Lexicon(Path(__file__).parent)
