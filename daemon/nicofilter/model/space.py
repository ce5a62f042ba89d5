"""The space in which comments of one kind lie together.

The network's vectors and heads know the kinds that it was trained on. Skip-gram vectors know the rest.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nicofilter.model.bundle import Model
from nicofilter.model.readings import Floats, Readings

SPACE = "similar.npz"
_LENGTH_POWER = 0.6
_LEAST_WEIGHT = 0.5
_MOST_PIECES = 256
_SLICE = 500
_SHRINKAGE = 30
_LEAST_SHRINKAGE = 1.5


def network_features(readings: Readings) -> Floats:
    """The sentence vectors, then the root of each head's probability."""
    bets = readings.genres * (1 - readings.abstain)[:, None]
    heads = np.column_stack([readings.toxic, readings.severe, readings.off_topic, readings.kinds, bets])
    return np.hstack([readings.vectors, np.sqrt(heads.clip(0))])


class Bags(NamedTuple):
    """The distinct pieces of each text, end to end."""

    pieces: NDArray[np.int64]
    starts: NDArray[np.intp]
    scales: Floats

    @classmethod
    def of(cls, texts: Sequence[Sequence[int]], weights: Floats) -> "Bags":
        texts = [text if len(text) <= _MOST_PIECES else text[:_MOST_PIECES] for text in texts]
        sizes = np.fromiter(map(len, texts), np.int64, len(texts))
        firsts = np.arange(len(texts)) * len(weights)
        keys = firsts.repeat(sizes) + np.fromiter(chain.from_iterable(texts), np.int64, sizes.sum())
        # Piece 0 has no weight. It goes into every bag, so that none is empty.
        keys = np.sort(np.concatenate([keys, firsts]))
        keys = keys[np.diff(keys, prepend=-1) > 0]
        pieces, starts = keys % len(weights), keys.searchsorted(firsts)
        mass = np.add.reduceat(weights[pieces] ** 2, starts)
        return cls(pieces, starts, np.power(mass + _LEAST_WEIGHT, -_LENGTH_POWER, dtype=np.float32))

    def pool(self, values: Floats) -> Floats:
        """`values` has a row for each of `pieces`."""
        return np.add.reduceat(values, self.starts) * self.scales[:, None]


class Axes(NamedTuple):
    """Some directions, in the form that scores a thread without placing each of its comments."""

    network: Floats
    pieces: Floats
    offsets: Floats

    def scores(self, readings: Readings, bags: Bags) -> Floats:
        pooled = bags.pool(self.pieces.take(bags.pieces, 0))
        return network_features(readings) @ self.network + pooled - self.offsets


@dataclass(frozen=True)
class Space:
    """The arrays of a bundle's `similar.npz`. A place is centred on the ordinary comment."""

    projection: Floats
    """From `network_features` to the first part of a place."""
    directions: NDArray[np.int8]
    """Each piece's part in the rest of a place, at a length of 127."""
    weights: Floats
    """Near 0 for common pieces, and near 1 for rare ones."""
    piece_scale: Floats
    mean: Floats
    covariance: Floats

    @cached_property
    def _spread(self) -> tuple[Floats, Floats]:
        return np.linalg.eigh(self.covariance)

    def _pooled(self, bags: Bags) -> Floats:
        return bags.pool(self.directions[bags.pieces] * (self.weights[bags.pieces, None] * self.piece_scale))

    def places(self, readings: Readings, pieces: Sequence[Sequence[int]]) -> Floats:
        slices = (pieces[start : start + _SLICE] for start in range(0, len(pieces), _SLICE))
        pooled = np.vstack([self._pooled(Bags.of(texts, self.weights)) for texts in slices])
        return np.hstack([network_features(readings) @ self.projection, pooled]) - self.mean

    def separating(self, centres: Floats, counts: Sequence[int]) -> Floats:
        """The directions that best tell each group of places from ordinary comments: Fisher's discriminant.

        It trusts a small group's centre less. Along each, ordinary comments have a standard deviation of 1.
        """
        variances, basis = self._spread
        shrinkage = (_SHRINKAGE / np.array(counts, np.float32)).clip(_LEAST_SHRINKAGE) * variances.mean()
        directions = centres @ basis / (variances + shrinkage[:, None])
        return directions / np.sqrt(directions**2 @ variances)[:, None] @ basis.T

    def axes(self, directions: Floats) -> Axes:
        first, rest = np.split(directions.T, [self.projection.shape[1]])
        # In parts, since the whole table as floats is 18 MB.
        pieces = np.vstack([part.astype(np.float32) @ rest for part in np.array_split(self.directions, 32)])
        pieces *= self.weights[:, None] * self.piece_scale
        return Axes(self.projection @ first, pieces, directions @ self.mean)


@lru_cache(2)
def space_of(model: Model) -> tuple[Model, Space] | None:
    """A space with the model that it was made for. A bundle that has none borrows the default bundle."""
    chosen = model if SPACE in model.manifest.files else Model()
    if SPACE not in chosen.manifest.files:
        return None
    with np.load(chosen.folder / SPACE) as arrays:
        return chosen, Space(**arrays)
