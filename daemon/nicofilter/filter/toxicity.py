"""Hides what this reader would rate as toxic."""

from nicofilter.filter.batch import Batch, Scored


def judge(batch: Batch) -> Scored:
    """The scores are ratings from 1 to 5."""
    ratings = batch.readings.ratings()[batch.rows]
    if not (strength := batch.settings.toxicity):
        return Scored(batch.nothing(), ratings)
    threshold = batch.model.manifest.thresholds.toxic[strength - 1]
    return Scored(batch.readings.toxic[batch.rows] > threshold, ratings)
