"""Commenters' past comments, as the model's scores. No text is kept, and ids only as hashes.

Each remark has one sorted key: the author, then the visit to a page, then one of eight slots that the
text chooses. So a comment seen twice counts once, and an author's latest remarks lie side by side.
"""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from nicofilter.model.readings import Floats, Readings

Keys = NDArray[np.int64]
LATEST = 32
"""How many of an author's remarks describe them."""
_SLOT_BITS, _VISIT_BITS = 3, 24
_AUTHOR_SHIFT = _SLOT_BITS + _VISIT_BITS
_LEVELS = 255
_MOST_RECENT = 30_000


def digest(*names: str) -> int:
    return int.from_bytes(blake2b("\0".join(names).encode(), digest_size=8).digest()) >> 1


def author_keys(site: str, authors: Iterable[str]) -> Keys:
    return np.array([digest(site, author) for author in authors], np.int64) >> _AUTHOR_SHIFT << _AUTHOR_SHIFT


def traits(readings: Readings) -> Floats:
    """What history keeps of a comment. They are probabilities, so they outlast a model's weights."""
    return np.column_stack([readings.toxic, readings.severe, readings.off_topic, readings.kinds])


class Remarks(NamedTuple):
    keys: Keys
    """Sorted and distinct."""
    traits: NDArray[np.uint8]

    @classmethod
    def of(cls, authors: Keys, visit: int, folded: Sequence[str], readings: Readings) -> "Remarks":
        """Where an author's texts share a slot, their hashes choose, so that order doesn't matter."""
        hashes = np.array([crc32(text.encode()) for text in folded], np.int64)
        order = hashes.argsort()
        keys = authors | visit << _SLOT_BITS | hashes % (1 << _SLOT_BITS)
        keys, firsts = np.unique(keys[order], return_index=True)
        return cls(keys, (traits(readings)[order[firsts]] * _LEVELS).round().astype(np.uint8))

    def take(self, rows: np.ndarray | slice) -> "Remarks":
        return Remarks(self.keys[rows], self.traits[rows])

    def holds(self, keys: Keys) -> NDArray[np.bool_]:
        return self.keys.searchsorted(keys) < self.keys.searchsorted(keys, "right")

    def merged(self, other: "Remarks") -> "Remarks":
        places = self.keys.searchsorted(other.keys)
        return Remarks(
            np.insert(self.keys, places, other.keys), np.insert(self.traits, places, other.traits, 0)
        )

    def latest(self, authors: Keys, horizon: int) -> tuple[NDArray[np.intp], "Remarks"]:
        """Up to `LATEST` remarks of each author from visits before `horizon`, and whose each one is."""
        ends = self.keys.searchsorted(authors | horizon << _SLOT_BITS)
        owners, back = np.nonzero(np.arange(LATEST) < (ends - self.keys.searchsorted(authors))[:, None])
        return owners, self.take(ends[owners] - 1 - back)


class Visit(NamedTuple):
    id: int
    horizon: int
    """The page is judged by the visits before this one: those known when it was first seen."""


class Past(NamedTuple):
    """Some authors' latest remarks."""

    traits: Floats
    """(authors, traits) Their mean."""
    counts: NDArray[np.intp]
    owners: NDArray[np.intp]
    visits: Keys
    """With `owners`, the edges of the author-video graph."""


class History(NamedTuple):
    """It never changes, so threads share it. New remarks wait in `recent`, so that adding copies little."""

    settled: Remarks
    recent: Remarks
    visits: dict[int, Visit]
    """By the digest of the page."""

    @classmethod
    def empty(cls, kinds: Sequence[str]) -> "History":
        return cls.of(Remarks(np.empty(0, np.int64), np.empty((0, 3 + len(kinds)), np.uint8)), {})

    @classmethod
    def of(cls, remarks: Remarks, visits: dict[int, Visit]) -> "History":
        return cls(remarks, remarks.take(slice(0)), visits)

    @property
    def size(self) -> int:
        return len(self.settled.keys) + len(self.recent.keys)

    def unseen(self, remarks: Remarks) -> Remarks:
        return remarks.take(~(self.settled.holds(remarks.keys) | self.recent.holds(remarks.keys)))

    def added(self, page: int, visit: Visit, unseen: Remarks) -> "History":
        visits = self.visits if page in self.visits else self.visits | {page: visit}
        recent = self.recent.merged(unseen)
        if len(recent.keys) > _MOST_RECENT:
            return History.of(self.settled.merged(recent), visits)
        return History(self.settled, recent, visits)

    def past(self, authors: Keys, horizon: int) -> Past:
        (owners, settled), (recent_owners, recent) = (
            run.latest(authors, horizon) for run in (self.settled, self.recent)
        )
        owners, keys = np.concatenate([owners, recent_owners]), np.concatenate([settled.keys, recent.keys])
        visits_and_slots = keys % (1 << _AUTHOR_SHIFT)
        order = ((owners << _AUTHOR_SHIFT) - visits_and_slots).argsort(kind="stable")
        places = np.arange(len(order)) - owners[order].searchsorted(owners[order])
        order, places = order[places < LATEST], places[places < LATEST]
        owners, visits = owners[order], visits_and_slots[order] >> _SLOT_BITS

        table = np.zeros((LATEST, len(authors), self.settled.traits.shape[1]), np.uint8)
        table[places, owners] = np.concatenate([settled.traits, recent.traits])[order]
        counts = np.bincount(owners, minlength=len(authors))
        means = table.sum(0, np.float32) / (_LEVELS * counts.clip(1)[:, None]).astype(np.float32)
        distinct = (places == 0) | (visits != np.roll(visits, 1))
        return Past(means, counts, owners[distinct], visits[distinct])
