"""A linear model of character n-grams, whose scores are averaged with the network's.

It sees across the boundaries of pieces, and it errs on other comments than the network does.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nicofilter.model.readings import Floats, Readings
from nicofilter.text import code_points

NGRAMS = "ngrams.npz"
BITS = 22
_LONGEST = 4
_FULL_LENGTH = 20
_AT_ONCE = 2 ** (32 - BITS)

Numbers = NDArray[np.uint32]


def hashed_grams(folded: Sequence[str]) -> tuple[Numbers, Numbers]:
    """The row and the 32-bit hash of every n-gram. A text's start and end count as characters."""
    points = code_points("\2" + "\3\2".join(folded) + "\3")
    owners = np.cumsum(points == 2, dtype=np.uint32) - 1
    running, rows, hashes = np.zeros_like(points), [], []
    for extra in range(min(_LONGEST, len(points))):
        count = len(points) - extra
        running = (running[:count] ^ (running[:count] >> 15) ^ points[extra:]) * np.uint32(0x9E3779B1)
        within = owners[:count] == owners[extra:]
        rows.append(owners[:count][within])
        hashes.append(running[within])
    return np.concatenate(rows), np.concatenate(hashes)


def features(folded: Sequence[str]) -> tuple[NDArray[np.intp], Numbers, Floats]:
    """Text `i` has `buckets[starts[i] : starts[i + 1]]`, each once, and each worth `worth[i]`."""
    counts, buckets = [], []
    for start in range(0, len(folded), _AT_ONCE):
        rows, hashes = hashed_grams(folded[start : start + _AT_ONCE])
        keys = np.sort(rows << BITS | hashes >> (32 - BITS))
        keys = keys[np.r_[True, keys[1:] != keys[:-1]]]
        firsts = keys.searchsorted(np.arange(rows.max() + 1, dtype=np.uint32) << BITS)
        counts.append(np.diff(firsts, append=len(keys)))
        buckets.append(keys & (2**BITS - 1))
    sizes = np.concatenate(counts)
    return np.r_[0, sizes.cumsum()], np.concatenate(buckets), (sizes + 10).astype(np.float32) ** -0.35


class Ngrams(NamedTuple):
    """Every array has a last axis of two: toxic, then off-topic."""

    weights: NDArray[np.int8]
    scales: Floats
    biases: Floats
    shares: Floats
    """How much of the blended logit is this model's."""
    brevity: Floats
    """How far a short text's logit falls. It is more often a reaction, and says too little to be sure."""
    severity: Floats
    """How far the logit rises for what looks like level 2, which is the worst to miss."""

    @classmethod
    def load(cls, folder: Path) -> "Ngrams | None":
        if not (folder / NGRAMS).is_file():
            return None
        with np.load(folder / NGRAMS) as saved:
            return cls(*(saved[name] for name in cls._fields))

    def save(self, folder: Path) -> None:
        np.savez_compressed(folder / NGRAMS, **self._asdict())

    def logits(self, folded: Sequence[str]) -> Floats:
        starts = range(0, len(folded), _AT_ONCE)
        return np.concatenate([self._logits(folded[start : start + _AT_ONCE]) for start in starts])

    def _logits(self, folded: Sequence[str]) -> Floats:
        starts, buckets, worth = features(folded)
        sums = np.add.reduceat(self.weights.take(buckets, 0), starts[:-1], dtype=np.int32)
        return sums.astype(np.float32) * worth[:, None] * self.scales + self.biases

    def blend(self, folded: Sequence[str], readings: Readings, ours: Floats | None = None) -> Readings:
        """`ours` is the result of `logits`, where that is at hand."""
        if not folded:
            return readings
        theirs = np.column_stack([readings.toxic, readings.off_topic]).clip(1e-6, 1 - 1e-6)
        level_2 = (readings.severe / theirs[:, 0]).clip(max=1)
        lengths = np.fromiter(map(len, folded), np.float32, len(folded)).clip(max=_FULL_LENGTH)
        logits = (
            self.shares * (self.logits(folded) if ours is None else ours)
            + (1 - self.shares) * np.log(theirs / (1 - theirs))
            + self.brevity * np.log((lengths[:, None] + 1) / (_FULL_LENGTH + 1))
            + self.severity * level_2[:, None]
        )
        toxic, off_topic = 1 / (1 + np.exp(-logits.T.clip(-30, 30)))
        return readings._replace(toxic=toxic, severe=toxic * level_2, off_topic=off_topic)
