"""Hides what has nothing to do with the page."""

import numpy as np

from nicofilter.filter.batch import Batch, Mask, Scored
from nicofilter.filter.subjects import bets, subjects
from nicofilter.model.readings import Floats

_LONGEST_REACTION = 8
# Noise is off-topic whatever its subject. Chatter is too, except where people come to chat.
_NOISE = ("ad", "flood")
_CHATTER = ("meta", "rollcall")
_CHAT_SITES = {"nicolive", "x", "bluesky", "yahoo"}
# How out of place a subject is on a narrow page. Nods to games, anime and music are everywhere.
_STRAYNESS = {"politics": 1.0, "sports": 0.9, "train": 0.9, "game": 0.5, "cooking": 0.5, "animal": 0.5}


def _any_kind(batch: Batch, kinds: tuple[str, ...]) -> Floats:
    wanted = np.isin(batch.model.manifest.kinds, kinds).astype(np.float32)
    return batch.readings.kinds @ wanted


def _has_content(batch: Batch) -> Mask:
    return np.fromiter(map(len, batch.folded), np.intp, len(batch.folded)) > _LONGEST_REACTION


def _off_topic(batch: Batch) -> Floats:
    readings, genres = batch.readings, batch.model.manifest.genres
    page = subjects(batch)
    # The head learnt on anime pages, so it has already allowed for that subject.
    closeness = readings.genres @ (page.welcome * [genre != "anime" for genre in genres])
    stray = readings.off_topic * (1 - closeness)
    anywhere = _any_kind(batch, _NOISE + _CHATTER)
    if batch.page.site in _CHAT_SITES:
        stray = np.minimum(stray, bets(readings) @ (1 - page.welcome))
        anywhere = _any_kind(batch, _NOISE)
    if page.narrow:
        strayness = (1 - page.welcome) * [_STRAYNESS.get(genre, 0) for genre in genres]
        stray = np.maximum(stray, bets(readings) @ strayness * _has_content(batch))
    scores = np.maximum(stray, np.minimum(readings.off_topic, anywhere)) * batch.known
    return scores.astype(np.float32)


def _least_confident(batch: Batch, coverage: float) -> Mask:
    """The first paper's rule: keep the share `coverage` of the comments that are more than reactions."""
    judged = (batch.known & _has_content(batch))[batch.rows]
    abstain = batch.readings.abstain[batch.rows]
    if not judged.any():
        return judged
    return judged & (abstain > np.quantile(abstain[judged], coverage, method="higher"))


def judge(batch: Batch) -> Scored:
    """The scores are probabilities of being off-topic."""
    scores = _off_topic(batch)[batch.rows]
    if not (strength := batch.settings.off_topic):
        return Scored(batch.nothing(), scores)
    if batch.settings.coverage is not None:
        return Scored(_least_confident(batch, batch.settings.coverage), scores)
    return Scored(scores > batch.model.manifest.thresholds.off_topic[strength - 1], scores)
