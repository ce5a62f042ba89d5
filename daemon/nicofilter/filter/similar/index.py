"""Pairs a thread's comments with the few clicks that they could be like, however many clicks there are.

Each text has some keys, which are sums of hashes, and two texts can be alike only if they share one.
"""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nicofilter.filter.batch import Mask
from nicofilter.filter.similar.likeness import LONG, UNVOICED
from nicofilter.filter.similar.meaning import JUDGEMENTS
from nicofilter.text import code_points
from nicofilter.words import ROLES, shipped_lexicon

_Numbers = NDArray[np.int64]

_MOST_TO_A_KEY = 16
_UNSTEADY_SOUNDS = "ーっあいうえおw?"
_OTHER, _LIGHT, _CONTENT, _BOOSTER = range(4)
_RANKS = {"light": _LIGHT, "refusal": _LIGHT, "content": _CONTENT, "booster": _BOOSTER}


class _Hashes(NamedTuple):
    sounds: _Numbers
    """By piece, like `labels`."""
    labels: _Numbers
    """Four times its concept's number, plus its rank."""
    concepts: _Numbers
    """By concept, like `judgements`."""
    judgements: Mask


class _Keys(NamedTuple):
    texts: _Numbers
    keys: _Numbers

    @classmethod
    def of(cls, *parts: tuple[_Numbers, _Numbers]) -> "_Keys":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def _sums(groups: _Numbers, values: _Numbers, count: int) -> _Numbers:
    sums = np.zeros(count, np.int64)
    np.add.at(sums, groups, values)
    return sums


def _distinct(numbers: _Numbers) -> _Numbers:
    numbers = np.sort(numbers)
    return numbers[np.diff(numbers, prepend=-1) > 0]


@cache
def piece_hashes() -> _Hashes:
    columns, rng = shipped_lexicon().columns, np.random.default_rng(0)
    letters = rng.integers(1 << 40, size=0x10000)
    letters[code_points(_UNSTEADY_SOUNDS)] = 0
    letters[list(UNVOICED)] = letters[list(UNVOICED.values())]
    ranks = np.array([_RANKS.get(role, _OTHER) for role in ROLES])
    judgements = np.zeros(columns.concepts.max() + 1, bool)
    judgements[: len(columns.listed)] = np.isin(columns.listed, list(JUDGEMENTS))
    labels = columns.concepts << 2 | ranks[columns.roles]
    return _Hashes(
        columns.sound_sums(letters), labels, rng.integers(1 << 48, size=len(judgements)), judgements
    )


def _keys(texts: Sequence[Sequence[int]]) -> tuple[_Keys, _Keys]:
    """The keys of the whole texts, and their keys with one word left out."""
    hashes, every = piece_hashes(), np.arange(len(texts))
    pieces = np.fromiter(chain.from_iterable(texts), np.int64)
    owners = every.repeat(list(map(len, texts)))
    sounds = _sums(owners, hashes.sounds[pieces], len(texts))

    labelled = _distinct(owners << 32 | hashes.labels[pieces])
    owners, concepts, ranks = labelled >> 32, (labelled & 0xFFFFFFFF) >> 2, labelled & 3
    counts = np.bincount(owners[ranks >= _CONTENT], minlength=len(texts))
    counted = (ranks >= _CONTENT) | ((ranks == _LIGHT) & (counts[owners] == 0))
    owners, concepts, ranks = owners[counted], concepts[counted], ranks[counted]
    terms = hashes.concepts[concepts]
    totals = _sums(owners, terms, len(texts))

    judged = hashes.judgements[concepts] & (counts[owners] > 1)
    # A long text is also known by its first two concepts, and by its last two, whatever the others are.
    long = np.flatnonzero(counts >= LONG)
    ends = owners.searchsorted(long), owners.searchsorted(long, "right") - 2
    whole = _Keys.of(
        (every, sounds),
        (every[totals > 0], totals[totals > 0]),
        (owners[judged], terms[judged] - totals[owners[judged]]),
        *((long, terms[end] + terms[end + 1] + 1) for end in ends),
    )
    spare = (counts[owners] > 2) | judged | ((ranks == _BOOSTER) & (counts[owners] > 1))
    return whole, _Keys(owners[spare], totals[owners[spare]] - terms[spare])


class _Table:
    def __init__(self, keys: _Keys) -> None:
        order = np.lexsort(keys)
        self._clicks, self._keys = keys.texts[order], keys.keys[order]

    def pairs(self, wanted: _Keys) -> _Numbers:
        """Each text with the latest clicks that share a key with it, packed into one number."""
        shared = np.isin(wanted.keys & 0xFFFFF, self._keys & 0xFFFFF, kind="table")
        texts, keys = wanted.texts[shared], wanted.keys[shared]
        stops = self._keys.searchsorted(keys, "right")
        sizes = np.minimum(stops - self._keys.searchsorted(keys), _MOST_TO_A_KEY)
        places = (stops - sizes.cumsum()).repeat(sizes) + np.arange(sizes.sum())
        return texts.repeat(sizes) << 32 | self._clicks[places]


class Index:
    def __init__(self, clicks: Sequence[Sequence[int]]) -> None:
        """Texts come as the lexicon's pieces."""
        whole, shorter = _keys(clicks)
        self._whole, self._shorter = _Table(whole), _Table(shorter)

    def candidates(self, texts: Sequence[Sequence[int]]) -> list[tuple[int, int]]:
        """(text, click), in order."""
        if not texts:
            return []
        whole, shorter = _keys(texts)
        pairs = _distinct(
            np.hstack([self._whole.pairs(_Keys.of(whole, shorter)), self._shorter.pairs(whole)])
        )
        return list(zip((pairs >> 32).tolist(), (pairs & 0xFFFFFFFF).tolist(), strict=True))
