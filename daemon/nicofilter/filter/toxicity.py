"""Hides what this reader would rate as toxic.

The model gives an average reader's odds. The reader network then moves them, within fixed bounds.
"""

import copy
import logging
from functools import lru_cache, partial

import numpy as np

from nicofilter.commenters import Commenters
from nicofilter.filter.batch import Batch, Mask, Rows, Scored, distinct
from nicofilter.filter.taste import Bearing, Taste
from nicofilter.model import reader
from nicofilter.model.bundle import Model
from nicofilter.model.reader import MOST_LOWER, MOST_RAISE, MOST_TIP, Leanings, Reader, ReaderInputs
from nicofilter.model.readings import Floats, Readings
from nicofilter.profile import Profile
from nicofilter.text import fold

_TITLES_REMEMBERED = 32
_RATING_GAIN = 4
"""The network's rises are cut down to what may safely hide. A rating hides nothing, so it shows more."""

log = logging.getLogger(__name__)


def shifted(chances: Floats, shifts: Floats | float) -> Floats:
    """Add to the log-odds. A shift of 0 changes nothing, not even by rounding."""
    gain = np.expm1(shifts)
    return (chances * (1 + gain) / (1 + chances * gain)).clip(0, 1)


def _network(model: Model, profile: Profile) -> Reader | None:
    if reader.READER not in model.manifest.files:
        return None
    if personal := profile.personal.get(reader.fingerprint(model.manifest)):
        try:
            return Reader(personal)
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            log.warning("Your personal model did not load. Run `nicofilter train personal` again. %s", error)
    return Reader((model.folder / reader.READER).read_bytes())


def _read_title(model: Model, title: str) -> Readings:
    return model.read(fold([title]))


def _with_blank(rows: Floats) -> Floats:
    """ONNX Runtime refuses some empty inputs."""
    return np.concatenate([rows, np.zeros((1, *rows.shape[1:]), np.float32)])


class Toxicity:
    """Built once for each change to the clicks. Threads share it."""

    def __init__(self, model: Model, profile: Profile, commenters: Commenters) -> None:
        self._model = model
        self._profile = profile
        self._commenters = commenters
        self._network = _network(model, profile)
        self._taste = Taste(model, profile.clicks if self._network else (), {})
        self._title = lru_cache(_TITLES_REMEMBERED)(partial(_read_title, model))

    def updated(self, profile: Profile) -> "Toxicity":
        new = copy.copy(self)
        new._profile = profile
        if profile.personal is not self._profile.personal:
            new._network = _network(self._model, profile)
        if self._network and profile.clicks is not self._profile.clicks:
            new._taste = Taste(self._model, profile.clicks, self._taste.read)
        return new

    def judge(self, batch: Batch, detail: bool) -> Scored:
        """The scores are 1-5 ratings. Without `detail`, they are personal only where that can matter."""
        toxic, severe = batch.readings.toxic[batch.rows], batch.readings.severe[batch.rows]
        known = batch.known[batch.rows]
        strength = batch.settings.toxicity
        threshold = np.float32(self._model.manifest.thresholds.toxic[strength - 1] if strength else 1)
        hide = toxic > threshold
        if self._network:
            near = (shifted(toxic, MOST_RAISE) > threshold) & (shifted(toxic, -MOST_LOWER) <= threshold)
            asked = np.flatnonzero(known & (near | detail))
            for_rating, for_hiding = self._shifts(batch, asked, toxic[asked], self._network)
            hide[asked] = shifted(toxic[asked], for_hiding) > threshold
            for chances in toxic, severe:
                chances[asked] = shifted(chances[asked], for_rating)
        return Scored(hide & known, 1 + 2 * (toxic + severe))

    def _shifts(self, batch: Batch, asked: Rows, toxic: Floats, network: Reader) -> tuple[Floats, Floats]:
        """How far the `asked` comments' ratings move, and how much of that may hide them."""
        horizon = self._commenters.horizon(batch.page)
        bearing = self._taste.on(batch.page)
        if not len(asked) or not (horizon or bearing.signs.any()):
            return np.zeros_like(toxic), np.zeros_like(toxic)
        doubtful = shifted(toxic, MOST_TIP) > self._model.manifest.thresholds.toxic[-1]
        content, habit, company = self._leanings(batch, asked, doubtful, bearing, horizon, network)
        lowered = content.clip(max=0)
        # The author never adds to what the clicks raise, so the two can't together reach a harmless comment.
        for_rating, for_hiding = (
            lowered + np.maximum.reduce([gain * content, habit, company]) for gain in (_RATING_GAIN, 1)
        )
        # One click is about that comment. It takes a second to show a taste.
        return for_rating, for_hiding if (bearing.signs > 0).sum() > 1 else lowered + habit

    def _leanings(
        self, batch: Batch, asked: Rows, doubtful: Mask, bearing: Bearing, horizon: int, network: Reader
    ) -> Leanings:
        """One entry for each of `asked`. Only the `doubtful` ones' authors are looked up."""
        texts, text_rows = np.unique(batch.rows[asked], return_inverse=True)
        authors, author_rows = distinct([batch.comments[i].author or "" for i in asked[doubtful].tolist()])
        vectors = self._commenters.vectors(batch.page.site, [*authors, *bearing.disliked], horizon)
        same = np.zeros((len(authors) + 1, len(bearing.disliked) + 1), np.float32)
        same[:, -1] = -1
        same[:-1, :-1] = np.equal.outer(np.array(authors, object), np.array(bearing.disliked, object))
        found = network(
            ReaderInputs(
                reader.pair_features(batch.readings.take(texts), self._title(batch.page.title or "")),
                _with_blank(self._taste.features),
                _with_blank(bearing.signs),
                _with_blank(vectors[: len(authors)]),
                _with_blank(vectors[len(authors) :]),
                same,
            )
        )
        tips = np.zeros((2, len(asked)), np.float32)
        named = np.array([*map(bool, authors), False])
        tips[:, doubtful] = (np.array([found.habit, found.company]) * named)[:, author_rows]
        return Leanings(found.content[text_rows].clip(-MOST_LOWER, MOST_RAISE), *tips.clip(0, MOST_TIP))
