"""Hides what has nothing to do with the page."""

from nicofilter.filter.batch import Batch, Scored


def judge(batch: Batch) -> Scored:
    """The scores are probabilities of being off-topic."""
    scores = batch.readings.off_topic[batch.rows]
    if not (strength := batch.settings.off_topic):
        return Scored(batch.nothing(), scores)
    return Scored(scores > batch.model.manifest.thresholds.off_topic[strength - 1], scores)
