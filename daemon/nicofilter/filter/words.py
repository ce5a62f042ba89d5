"""Matches many word rules at once, in the spellings that can only mean the same word."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from nicofilter.filter.batch import Batch, slices
from nicofilter.filter.patterns import Matches
from nicofilter.filter.substrings import Substrings
from nicofilter.text import fold, fold_width

_LETTERS_OF_A_LONG_WORD = 4
_SPELLED_OUT = re.compile(r" (?<=(?<![^\s\0])[^\s\0] )(?:\s*[^\s\0](?![^\s\0]))+")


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
        self._spellings = Substrings(list(words))

    def matches(self, texts: Sequence[str]) -> Matches:
        return [(word, row) for index, row in self._spellings.find(texts) for word in self.words[index]]


class Words:
    """Substrings, in any width and letter case.

    A long word also matches in every respelling. A short one keeps its kana, or バカ would hide ばかり.
    """

    def __init__(self, words: Sequence[str]) -> None:
        plain = fold_width(words)
        self._any = _Search(zip(words, plain, strict=True))
        # A word that folding shortens, such as wwwwww, is about the very run or gap that went.
        self._long = _Search(
            (word, folded)
            for word, spelled, folded in zip(words, plain, fold(words), strict=True)
            if len(folded) == len(spelled) and len(set(folded)) >= _LETTERS_OF_A_LONG_WORD
        )

    def _as_written(self, texts: Sequence[str]) -> Matches:
        plain = fold_width(texts)
        closed = _closed(plain)
        gapped = [row for row, text in enumerate(plain) if text != closed[row]]
        in_gapped = self._any.matches([closed[row] for row in gapped])
        return self._any.matches(plain) + [(word, gapped[n]) for word, n in in_gapped]

    def matches(self, batch: Batch) -> Matches:
        """The rows are those of `batch.texts`."""
        found: Matches = []
        for some in slices(len(batch.texts)):
            found += ((word, some.start + row) for word, row in self._as_written(batch.texts[some]))
        if self._long.words:
            folded_rows = np.empty(len(batch.texts), np.intp)
            folded_rows[batch.text_rows] = batch.rows
            found += self._long.matches([batch.folded[row] for row in folded_rows.tolist()])
        return found
