"""Sorts clicks into kinds, so that politics and cooking are never averaged into one."""

import numpy as np

from nicofilter.filter.batch import Rows
from nicofilter.model.readings import Floats

_NEIGHBOURS = 0.08
_BELONGS = 0.09
_REFINEMENTS = 2


def unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


def _grown(places: Floats, members: Rows, free: Rows) -> Rows:
    """The free clicks that point the way of the members, not counting their own pull."""
    total = places[members].sum(0)
    inside = np.isin(free, members)
    along = (places @ total)[free]
    rest = np.sqrt((total @ total + inside * (1 - 2 * along)).clip(1e-6))
    # The mean of many clicks has less noise in it, so a click of the same kind lies closer to it.
    enough = _BELONGS * min(len(members) / 2, 6) ** 0.3
    return free[(along - inside) / rest > enough]


def clusters(places: Floats, most: int) -> list[Rows]:
    """Groups of two or more unit vectors, the densest first."""
    pulls = (places @ places.T - _NEIGHBOURS).clip(0)
    np.fill_diagonal(pulls, 0)
    density = pulls.sum(1)
    free = np.arange(len(places))
    found: list[Rows] = []
    while len(found) < most and len(free) > 1:
        seed = free[density[free].argmax()]
        pair = members = np.array([seed, free[pulls[seed, free].argmax()]])
        if not pulls[seed, pair[1]]:
            break
        for _ in range(_REFINEMENTS):
            members = np.union1d(pair, _grown(places, members, free))
        found.append(members)
        free = np.setdiff1d(free, members, assume_unique=True)
        density -= pulls[members].sum(0)
    return found
