"""Simulated readers, who each mind or tolerate a few kinds of comment, and simulated commenters."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from nicofilter.commenters import graphs
from nicofilter.commenters.directory import commenter_vectors
from nicofilter.commenters.history import LATEST, traits
from nicofilter.filter.taste import MOST_AUTHORS, MOST_CLICKS
from nicofilter.model.reader import ReaderInputs, pair_features
from nicofilter.model.readings import Floats, Readings
from nicofilter_trainer.network import GENRES, KINDS
from nicofilter_trainer.pieces import Rows
from nicofilter_trainer.reader.live import MINDED, NEITHER, TOLERATED

_LEAST_EXAMPLES = 12
_ASKED, _AUTHORS = 48, 16
_MOST_MINDED, _MOST_TOLERATED = 3, 2
_MEMORIES, _MEMORY_SHARES = (4, 12, 32, MOST_CLICKS), (0.3, 0.4, 0.24, 0.06)
_STRAY_CLICKS = 0.15
_ON_OWN_SUBJECT = 0.25
_COMMENTERS, _HABITUAL, _COMMUNITIES = 6000, 0.3, 5


class Pool:
    """Labelled comments with their readings. A taste is a kind of nuisance, or a subject."""

    def __init__(self, examples: pd.DataFrame, readings: Readings) -> None:
        tags = examples["tags"].str.get_dummies(" ")
        self.names = [name for name in tags if name in KINDS + GENRES and tags[name].sum() >= _LEAST_EXAMPLES]
        self.tags = tags[self.names].to_numpy(bool)
        self.subjects = self.tags & np.isin(self.names, GENRES)
        self.toxic = examples["toxicity"].to_numpy() > 0
        self.readings = readings
        self._counts = self.tags.sum(0)
        self._members = self.tags.T.nonzero()[1]

    def any(self, shape: tuple[int, ...], rng: np.random.Generator) -> Rows:
        return rng.integers(len(self.tags), size=shape)

    def of(self, tastes: Rows, rng: np.random.Generator) -> Rows:
        """A comment for each of `tastes`."""
        return self._members[self._counts.cumsum()[tastes] - 1 - rng.integers(self._counts[tastes])]

    def features(self, rows: Rows, titles: Rows) -> Floats:
        """Other comments stand in for the posts above them."""
        flat = pair_features(self.readings.take(rows.ravel()), self.readings.take(titles.ravel()))
        return flat.reshape(*rows.shape, -1)


class Episode(NamedTuple):
    """A batch of readers, and what is true of them."""

    inputs: ReaderInputs
    comments: Rows
    habit: np.ndarray
    company: np.ndarray


def _slots(readers: int, most: int, rng: np.random.Generator) -> np.ndarray:
    """Each reader fills the first one to `most` slots."""
    return np.arange(most) < rng.integers(1, most + 1, (readers, 1))


class Simulation:
    def __init__(self, pool: Pool, ordinary: Readings, rng: np.random.Generator) -> None:
        """A commenter's past is `ordinary` comments and, if they have a habit, some of its kind."""
        self.pool = pool
        nuisances = np.flatnonzero(np.isin(pool.names, KINDS))
        self.habits = np.where(rng.random(_COMMENTERS) < _HABITUAL, rng.choice(nuisances, _COMMENTERS), -1)
        counts = (LATEST + 1.0) ** rng.random(_COMMENTERS) * (rng.random(_COMMENTERS) > 0.15)
        self.counts = counts.astype(np.intp)
        shape = _COMMENTERS, LATEST
        lapses = rng.random(shape) < rng.uniform(0.05, 0.5, (_COMMENTERS, 1)) * (self.habits >= 0)[:, None]
        past = np.where(
            lapses[..., None],
            traits(pool.readings)[pool.of(self.habits[:, None].repeat(LATEST, 1), rng)],
            traits(ordinary)[rng.integers(len(ordinary.toxic), size=shape)],
        )
        written = np.arange(LATEST) < self.counts[:, None]
        self.traits = (past * written[..., None]).sum(1) / self.counts.clip(1)[:, None]

    def episode(self, readers: int, rng: np.random.Generator) -> Episode:
        pool = self.pool
        tastes = rng.random((readers, len(pool.names))).argsort(1)[:, : _MOST_MINDED + _MOST_TOLERATED]
        minded = rng.integers(1, _MOST_MINDED + 1, (readers, 1))
        held = (minded + rng.integers(_MOST_TOLERATED + 1, size=(readers, 1))).clip(max=tastes.shape[1])

        memory = rng.choice(_MEMORIES, p=_MEMORY_SHARES)
        places = rng.integers(held, size=(readers, memory))
        clicked = np.take_along_axis(tastes, places, 1)
        signs = np.where(places < minded, 1, -1) * _slots(readers, memory, rng)
        stray = rng.random(signs.shape) < _STRAY_CLICKS
        clicks = np.where(stray, pool.any(signs.shape, rng), pool.of(clicked, rng))
        shown = np.zeros((readers, len(pool.names)), int)
        real = (signs != 0) & ~stray
        shown[real.nonzero()[0], clicked[real]] = signs[real]

        shape = readers, _ASKED
        own = np.take_along_axis(tastes, rng.integers(held, size=shape), 1)
        others = rng.integers(len(pool.names), size=shape)
        asked = np.choose(
            rng.integers(3, size=shape), [pool.of(own, rng), pool.of(others, rng), pool.any(shape, rng)]
        )
        alike = pool.subjects[asked].any(-1) & (rng.random(shape) < _ON_OWN_SUBJECT)
        titles = np.where(alike, pool.of(pool.subjects[asked].argmax(-1), rng), pool.any(shape, rng))
        # Whoever opens a post on a subject doesn't mind civil talk of that subject under it.
        excused = pool.subjects[titles] & ~pool.toxic[asked][..., None]
        minds = (pool.tags[asked] & ~excused & (shown > 0)[:, None]).any(-1)
        tolerates = (pool.tags[asked] & (shown < 0)[:, None]).any(-1)
        truth = np.select([minds, tolerates], [MINDED, TOLERATED], NEITHER)

        people, habit, company = self._people(tastes[:, :1], rng)
        arrays = (
            pool.features(asked, titles),
            pool.features(clicks, pool.any(signs.shape, rng)),
            signs,
            *people,
        )
        return Episode(ReaderInputs(*(array.astype(np.float32) for array in arrays)), truth, habit, company)

    def _people(
        self, minded: Rows, rng: np.random.Generator
    ) -> tuple[tuple[np.ndarray, ...], np.ndarray, np.ndarray]:
        """Half of the readers mind community 0, and the authors whom they hid then mostly belong to it."""
        readers, slots = len(minded), rng.choice((2, 8, MOST_AUTHORS))
        shape = readers, _AUTHORS + slots
        hid = np.arange(shape[1]) >= _AUTHORS
        candidates = rng.integers(_COMMENTERS, size=(*shape, 20))
        offender = (self.habits[candidates] == minded[..., None]).argmax(-1) * hid
        who = np.take_along_axis(candidates, offender[..., None], -1)[..., 0]
        partisan = rng.random((readers, 1)) < 0.5
        drawn = partisan & hid & (rng.random(shape) < 0.8)
        community = np.where(drawn, 0, rng.integers(_COMMUNITIES, size=shape))

        centres = rng.normal(size=(readers, _COMMUNITIES, graphs.WIDTH)) * rng.uniform(
            0.5, 3, (readers, 1, 1)
        )
        noisy = np.take_along_axis(centres, community[..., None], 1) + rng.normal(size=(*shape, graphs.WIDTH))
        edges = (300 ** rng.random(shape) * (rng.random(shape) > 0.2)).astype(int).ravel()
        graph = graphs.trusted(noisy.reshape(-1, graphs.WIDTH), edges)
        vectors = commenter_vectors(self.traits[who.ravel()], self.counts[who.ravel()], graph).reshape(
            *shape, -1
        )

        filled = _slots(readers, slots, rng)[:, None]
        again = rng.random((readers, _AUTHORS)) < 0.1
        which = rng.integers(filled.sum(-1), size=again.shape)
        authors, disliked = vectors[:, :_AUTHORS], vectors[:, _AUTHORS:]
        authors = np.where(again[..., None], np.take_along_axis(disliked, which[..., None], 1), authors)
        who = np.where(again, np.take_along_axis(who[:, _AUTHORS:], which, 1), who[:, :_AUTHORS])
        same = np.where(filled, again[..., None] & (which[..., None] == np.arange(slots)), -1)
        company = again | (partisan & (community[:, :_AUTHORS] == 0)) | (self.habits[who] == minded)
        return (authors, disliked, same), self.habits[who] >= 0, company
