"""Matches many word rules at once, in the spellings that can only mean the same word."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from ahocorasick_rs import AhoCorasick, Implementation

from nicofilter.filter.batch import Batch, in_slices
from nicofilter.filter.patterns import Matches
from nicofilter.text import fold, fold_letters

_LETTERS_OF_A_LONG_WORD = 4
_HIRAGANA_ASIDE = np.arange(0x3097, dtype=np.uint32)
_HIRAGANA_ASIDE[ord("ぁ") :] += 0xC000
_SPELLED_OUT = re.compile(r" (?<=(?<![^\s\0])[^\s\0] )(?:\s*[^\s\0](?![^\s\0]))+")


def _plain(texts: Sequence[str]) -> list[str]:
    """`fold_letters`, with hiragana moved to private-use code points so that katakana stays apart."""
    joined = unicodedata.normalize("NFC", "\0".join([text.replace("\0", " ") for text in texts]))
    points = np.frombuffer(joined.encode("utf-32-le", "replace"), np.uint32)
    moved = np.where(points < len(_HIRAGANA_ASIDE), _HIRAGANA_ASIDE.take(points, mode="clip"), points)
    return fold_letters(moved.tobytes().decode("utf-32-le").split("\0"))[: len(texts)]


def _closed(plain: Sequence[str]) -> list[str]:
    """バ カ is バカ, and サバ カレー is not: only the gaps between lone letters are closed."""
    return _SPELLED_OUT.sub(lambda letters: "".join(letters[0].split()), "\0".join(plain)).split("\0")


class _Search:
    def __init__(self, spelled: Iterable[tuple[str, str]]) -> None:
        """Takes pairs of a word and its spelling."""
        words: dict[str, list[str]] = {}
        for word, spelling in spelled:
            words.setdefault(spelling, []).append(word)
        self.words = list(words.values())
        self._automaton = AhoCorasick(list(words), implementation=Implementation.ContiguousNFA)

    def matches(self, texts: Iterable[tuple[int, str]]) -> Iterator[tuple[str, int]]:
        find = self._automaton.find_matches_as_indexes
        for row, text in texts:
            if found := find(text, True):
                for index in {index for index, _, _ in found}:
                    yield from ((word, row) for word in self.words[index])


class Words:
    """Substrings, in any width and letter case.

    A long word also matches in every respelling. A short one keeps its kana, or バカ would hide ばかり.
    """

    def __init__(self, words: Sequence[str]) -> None:
        plain = _plain(words)
        self._any = _Search(zip(words, plain, strict=True))
        # A word that folding shortens, such as wwwwww, is about the very run or gap that went.
        self._long = _Search(
            (word, folded)
            for word, spelled, folded in zip(words, plain, fold(words), strict=True)
            if len(folded) == len(spelled) and len(set(folded)) >= _LETTERS_OF_A_LONG_WORD
        )

    def matches(self, batch: Batch) -> Matches:
        """The rows are those of `batch.texts`."""
        plain = in_slices(_plain, batch.texts)
        closed = [(row, text) for row, text in enumerate(_closed(plain)) if text != plain[row]]
        found = [*self._any.matches(enumerate(plain)), *self._any.matches(closed)]
        if self._long.words:
            folded_rows = np.empty(len(batch.texts), np.intp)
            folded_rows[batch.text_rows] = batch.rows
            found += self._long.matches(enumerate(map(batch.folded.__getitem__, folded_rows.tolist())))
        return found
