"""The space in which comments of one kind lie together.

The network's vectors and heads know the kinds that it was trained on. Skip-gram vectors know the rest.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nicofilter.model.bundle import Model
from nicofilter.model.readings import Floats, Readings

SPACE = "similar.npz"
_LENGTH_POWER = 0.6
_LEAST_WEIGHT = 0.5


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
        sizes = np.fromiter(map(len, texts), np.int64, len(texts))
        firsts = np.arange(len(texts)) * len(weights)
        keys = firsts.repeat(sizes) + np.fromiter(chain.from_iterable(texts), np.int64, sizes.sum())
        # Piece 0 has no weight. It goes into every bag, so that none is empty.
        keys = np.sort(np.concatenate([keys, firsts]))
        keys = keys[np.diff(keys, prepend=-1) > 0]
        pieces, starts = keys % len(weights), keys.searchsorted(firsts)
        mass = np.add.reduceat(weights[pieces] ** 2, starts)
        return cls(pieces, starts, (mass + _LEAST_WEIGHT) ** -_LENGTH_POWER)

    def pool(self, table: Floats) -> Floats:
        return np.add.reduceat(table.take(self.pieces, 0), self.starts) * self.scales[:, None]


class Axes(NamedTuple):
    """Some directions, in the form that scores a thread without placing each of its comments."""

    network: Floats
    pieces: Floats
    offsets: Floats

    def scores(self, readings: Readings, bags: Bags) -> Floats:
        return network_features(readings) @ self.network + bags.pool(self.pieces) - self.offsets


class Space(NamedTuple):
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

    def _table(self, rows: NDArray[np.int64] | slice) -> Floats:
        return self.directions[rows] * (self.weights[rows, None] * self.piece_scale)

    def places(self, readings: Readings, pieces: Sequence[Sequence[int]]) -> Floats:
        bags = Bags.of(pieces, self.weights)
        pooled = bags._replace(pieces=np.arange(len(bags.pieces))).pool(self._table(bags.pieces))
        return np.hstack([network_features(readings) @ self.projection, pooled]) - self.mean

    def axes(self, directions: Floats) -> Axes:
        """Scores along these directions come out in standard deviations of ordinary comments."""
        scaled = directions.T / np.sqrt((directions @ self.covariance * directions).sum(1))
        first, rest = np.split(scaled, [self.projection.shape[1]])
        pieces = (self.directions.astype(np.float32) @ rest) * (self.weights[:, None] * self.piece_scale)
        return Axes(self.projection @ first, pieces, self.mean @ scaled)


@lru_cache(2)
def space_of(model: Model) -> tuple[Model, Space] | None:
    """A space with the model that it was made for. A bundle that has none borrows the default bundle."""
    chosen = model if SPACE in model.manifest.files else Model()
    if SPACE not in chosen.manifest.files:
        return None
    with np.load(chosen.folder / SPACE) as arrays:
        return chosen, Space(**arrays)
