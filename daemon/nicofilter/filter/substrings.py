"""Looks for many substrings in many texts."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from ahocorasick_rs import AhoCorasick, Implementation

_CHARACTERS_A_CALL = 10_000
"""A call for each text is slow, and one for all could list millions of matches."""


class Substrings:
    def __init__(self, wanted: Iterable[str]) -> None:
        self._automaton = AhoCorasick(wanted, implementation=Implementation.ContiguousNFA)

    def find(self, texts: Sequence[str]) -> Iterator[tuple[int, int]]:
        """The index of a substring and of a text that has it, each pair once. No text may hold a NUL."""
        starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
        firsts = np.flatnonzero(np.diff(starts[:-1] // _CHARACTERS_A_CALL, prepend=-1)).tolist()
        for first, last in pairwise([*firsts, len(texts)]):
            if found := self._automaton.find_matches_as_indexes("\0".join(texts[first:last]), True):
                indexes, places, _ = zip(*found, strict=True)
                rows = starts.searchsorted(starts[first] + places, "right") - 1
                yield from set(zip(indexes, rows.tolist(), strict=True))
