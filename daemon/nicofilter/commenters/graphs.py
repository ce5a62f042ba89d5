"""Vectors that lie close for commenters who follow the same accounts, or turn up on the same videos.

They come from propagating random vectors, as LightGCN does with learnt ones, so they need no training.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nicofilter.model.readings import Floats

WIDTH = 32
_ROUNDS = 2
_HALF_TRUSTED_EDGES = 4
_VIDEOS = np.random.default_rng(0).standard_normal((4096, WIDTH), np.float32)


def trusted(vectors: NDArray[np.floating], edges: NDArray[np.intp]) -> Floats:
    """Unit vectors, shortened for commenters with few edges."""
    lengths = np.linalg.norm(vectors, axis=1).clip(1e-9) * (edges + _HALF_TRUSTED_EDGES) / edges.clip(1)
    return (vectors / lengths[:, None]).astype(np.float32)


def video_vectors(owners: NDArray[np.intp], visits: NDArray[np.int64], authors: int) -> Floats:
    """`owners` is sorted."""
    edges = np.bincount(owners, minlength=authors)
    table = np.zeros((edges.max(initial=0), authors, WIDTH), np.float32)
    table[np.arange(len(owners)) - owners.searchsorted(owners), owners] = _VIDEOS[visits % len(_VIDEOS)]
    return trusted(table.sum(0), edges)


class FollowVectors(NamedTuple):
    rows: dict[str, int]
    vectors: Floats


def follow_vectors(follows: Iterable[tuple[str, Sequence[str]]]) -> FollowVectors:
    """From each account with the accounts that it follows."""
    rows: dict[str, int] = {}
    columns: dict[str, int] = {}
    followed = [np.empty(0, np.intp)]
    for account, targets in follows:
        rows[account] = len(rows)
        followed.append(np.array([columns.setdefault(target, len(columns)) for target in targets], np.intp))
    if not rows:
        return FollowVectors(rows, np.empty((0, WIDTH), np.float32))
    edges = np.array([len(targets) for targets in followed[1:]])
    starts, ends = np.arange(len(rows)).repeat(edges), np.concatenate(followed)
    weights = (edges[starts] * np.bincount(ends)[ends]) ** -0.5
    # Every propagation tends to this direction, which tells only how many accounts each one follows.
    popularity = np.sqrt(edges / edges.sum())
    vectors = np.random.default_rng(0).standard_normal((WIDTH, len(rows)))
    for column in vectors:
        for _ in range(_ROUNDS):
            column[:] = np.bincount(starts, weights * np.bincount(ends, weights * column[starts])[ends])
        column -= popularity * (column @ popularity)
    return FollowVectors(rows, trusted(vectors.T, edges))
