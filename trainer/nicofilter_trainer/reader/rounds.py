"""Which ratings a network learns from, which it remembers of each reader, and which it is tested on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from nicofilter_trainer.pieces import Rows
from nicofilter_trainer.reader.paper import NOTHING
from nicofilter_trainer.reader.ratings import DISLIKED, PERIODS


class Round(NamedTuple):
    known: Rows
    train: Rows
    tested: dict[str, Rows]
    """By `dev` and `test`."""


def rounds(parts: pd.Series) -> Iterator[Round]:
    """One round for a split by time, and otherwise one for each fold."""
    if parts.iloc[0] in PERIODS:
        feedback, train, dev, test = (np.flatnonzero(parts == period) for period in PERIODS)
        yield Round(feedback, train, {"dev": dev, "test": test})
        return
    for fold in sorted(parts.unique()):
        others = np.flatnonzero(parts != fold)
        yield Round(others, others, {"dev" if fold == "0" else "test": np.flatnonzero(parts == fold)})


def _table(lines: Rows, places: Rows, rows: Rows, shape: tuple[int, int]) -> Rows:
    table = np.full(shape, NOTHING)
    table[lines, places] = rows
    return table


def _places(readers: Rows) -> Rows:
    """How many earlier entries have the same reader."""
    return pd.Series(readers).groupby(readers).cumcount().to_numpy()


def memories(readers: Rows, ratings: np.ndarray, known: Rows, most: int, disliked_only: bool) -> Rows:
    """A line for each reader, with their latest `most` of the `known` rows."""
    rows = (known[ratings[known] >= DISLIKED] if disliked_only else known)[::-1]
    places = _places(readers[rows])
    rows, places = rows[places < most], places[places < most]
    return _table(readers[rows], places, rows, (readers.max() + 1, places.max(initial=0) + 1))


def groups(readers: Rows, rows: Rows, size: int) -> Rows:
    """Deal `rows` into lines of one reader each, so that a reader's memory is encoded once a line."""
    turns, places = np.divmod(_places(readers[rows]), size)
    distinct, lines = np.unique(turns * (readers.max() + 1) + readers[rows], return_inverse=True)
    return _table(lines, places, rows, (len(distinct), size))
