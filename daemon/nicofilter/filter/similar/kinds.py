"""Widens several clicks on one kind of comment to the whole kind."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nicofilter.filter.batch import Mask, Rows, slices
from nicofilter.filter.similar.clusters import clusters, unit
from nicofilter.filter.similar.paraphrases import Wording
from nicofilter.model.readings import Floats, Readings
from nicofilter.model.space import Bags, Space
from nicofilter.profile import Click

_MOST_CLICKS = 1000
_MOST_KINDS = 16
_MOST_LONE_KINDS = 8
# Along a kind's direction, about 0.6% of other comments lie this many standard deviations out.
_THRESHOLD = 3.5
# How much further out a kind begins, by how many different things were clicked.
_CAUTION = {1: 1.25, 2: 1.25}
_WIDE = 0.8
_CROWDING = 0.25
_KEEP_REACH = {"normal": 1.0, "wide": 1.3}


class Lesson(NamedTuple):
    """A click, with all that was read from its text."""

    click: Click
    wording: Wording
    place: Floats
    """Its direction in the model's `Space`."""


class Kind(NamedTuple):
    members: list[Lesson]
    places: Floats
    complains: bool
    """Whether its clicks find fault, so that praise of the same thing is not of its kind."""

    @classmethod
    def of(cls, members: list[Lesson]) -> "Kind":
        tones = [member.wording.meaning.tone() for member in members]
        return cls(members, np.array([member.place for member in members]), sum(tones) < -len(tones) / 4)

    def things(self) -> int:
        """How many different things its clicks say."""
        return len({frozenset(m.wording.meaning.terms) or m.wording.folded for m in self.members})

    def caution(self) -> float:
        """One thing makes a kind only if the viewer asks for wide."""
        things = self.things()
        if any(member.click.width == "wide" for member in self.members):
            return _CAUTION.get(things, 1) * _WIDE
        return _CAUTION.get(things, 1) if things > 1 else np.inf


class Found(NamedTuple):
    row: int
    click: Click
    complains: bool


def _latest(lessons: Sequence[Lesson], action: str) -> list[Lesson]:
    """A narrow click is about its own words only."""
    return [x for x in lessons if x.click.action == action and x.click.width != "narrow"][-_MOST_CLICKS:]


def _crowding(space: Space, directions: Floats) -> float:
    """Each kind hides a few comments wrongly, so among many each must be surer. Overlaps count once."""
    overlaps = (directions @ space.covariance @ directions.T).clip(0) ** 2
    return 1 + _CROWDING * np.log(max((1 / overlaps.sum(1)).sum(), 1))


class Kinds:
    def __init__(self, space: Space, lessons: Sequence[Lesson]) -> None:
        self._space = space
        hidden = _latest(lessons, "hide_similar")
        groups = clusters(np.array([x.place for x in hidden]), _MOST_KINDS) if hidden else []
        grouped = {index for group in groups for index in group.tolist()}
        lone = [[x] for index, x in enumerate(hidden) if x.click.width == "wide" and index not in grouped]
        members = [[hidden[index] for index in group] for group in groups] + lone[-_MOST_LONE_KINDS:]
        self.kinds = [kind for kind in map(Kind.of, members) if kind.caution() < np.inf]
        if not self.kinds:
            return
        self._centres = unit(np.array([kind.places.sum(0) for kind in self.kinds]))
        separating = space.separating(self._centres, [len(kind.members) for kind in self.kinds])
        self._axes = space.axes(separating)
        crowding = _crowding(space, separating[[kind.things() > 2 for kind in self.kinds]])
        self._thresholds = np.array([kind.caution() for kind in self.kinds]) * _THRESHOLD * crowding
        kept = [x.place * _KEEP_REACH[x.click.width] for x in _latest(lessons, "keep")]
        self._kept = np.array(kept, np.float32).reshape(-1, len(space.mean))

    def _unkept(self, places: Floats, passed: Mask) -> Mask:
        """A comment that is more like a kept one than like a kind is not of that kind."""
        return passed & (places @ self._centres.T > (places @ self._kept.T).max(1, initial=0)[:, None])

    def find(self, readings: Readings, pieces: Sequence[Sequence[int]]) -> Iterator[Found]:
        """Each row that is of a kind, with the kind's nearest click. It comes once for each of its kinds."""
        for some in slices(len(pieces)):
            for found in self._find(readings.take(some), pieces[some]):
                yield found._replace(row=some.start + found.row)

    def _find(self, readings: Readings, pieces: Sequence[Sequence[int]]) -> Iterator[Found]:
        passed = self._axes.scores(readings, Bags.of(pieces, self._space.weights)) > self._thresholds
        rows: Rows = np.flatnonzero(passed.any(1))
        if not len(rows):
            return
        places = self._space.places(readings.take(rows), [pieces[row] for row in rows.tolist()])
        for kind, chosen in zip(self.kinds, self._unkept(places, passed[rows]).T, strict=True):
            nearest = (places[chosen] @ kind.places.T).argmax(1)
            for row, member in zip(rows[chosen].tolist(), nearest.tolist(), strict=True):
                yield Found(row, kind.members[member].click, kind.complains)
