"""A bundle's lexicon: splits folded text into words, and says what each one means and how it sounds."""

import gzip
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
import sentencepiece

from nicofilter.model.bundle import DEFAULT_BUNDLE, Model

SEGMENTER = "words.model"
WORDS = "words.json.gz"

Role = Literal["content", "booster", "light", "refusal", "negation", "grammar", "filler"]
"""A booster is content except before an adjective. A light word, such as a pronoun, may go unsaid.
A refusal (やめろ) forbids what came before it. A negation stands before what it negates, as in English.
"""
Form = Literal["", "A", "S", "E", "U", "N", "T"]
"""Not inflected; an adjective; or a verb as in 帰ら and 見, 帰れ and 見ろ, 帰る, 帰ん, and 帰っ."""

LATIN = re.compile("[a-z0-9][a-z0-9']*")
"""The segmenter knows these runs only whole, in the form that `bracketed` gives them."""


class Word(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    concept: str
    """What its spellings, inflections, synonyms and antonyms share."""
    sound: str
    role: Role = "content"
    form: Form = ""
    sign: int = 0
    """1 or -1 in a pair of antonyms, and otherwise 0."""


def bracketed(folded: str) -> str:
    # Folding has removed every control character, and full-width forms.
    return LATIN.sub(lambda run: f"（{run[0]}）", folded)


class _Words(dict[str, Word]):
    def __missing__(self, piece: str) -> Word:
        sound = piece.replace("（", "").replace("）", "")
        return Word(sound, sound, "content" if any(map(str.isalnum, sound)) else "filler")


class Lexicon:
    def __init__(self, folder: Path) -> None:
        self._segmenter = sentencepiece.SentencePieceProcessor(model_proto=(folder / SEGMENTER).read_bytes())
        encoded = gzip.decompress((folder / WORDS).read_bytes())
        self.words = _Words(msgspec.json.decode(encoded, type=dict[str, Word]))

    def split(self, folded: Sequence[str]) -> list[list[Word]]:
        pieces = self._segmenter.encode(list(map(bracketed, folded)), out_type=str, num_threads=1)
        return [list(map(self.words.__getitem__, text)) for text in pieces]


_load = cache(Lexicon)


def lexicon_of(model: Model) -> Lexicon:
    """A lexicon doesn't depend on the network, so a bundle without one borrows the default bundle's."""
    return _load(model.folder if WORDS in model.manifest.files else DEFAULT_BUNDLE)
