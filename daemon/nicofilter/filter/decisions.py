"""Collects the judges' answers, and turns them into verdicts."""

import numpy as np

from nicofilter.core import Reason, Verdict
from nicofilter.filter.batch import NO_CAUSE, Batch, Causes, Mask
from nicofilter.model.readings import Floats


def _rounded(values: Floats) -> list:
    return values.astype(np.float64).round(4).tolist()


class Decisions:
    """The first word on a comment stands: once spared or hidden, it is no longer `open`."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self.open = ~batch.nothing()
        self.hidden = batch.nothing()
        self._reasons = np.full(len(batch), None, object)
        self._causes = batch.no_causes()

    def spare(self, which: Mask | list[int]) -> None:
        self.open[which] = False

    def hide(self, reason: Reason, which: Mask) -> None:
        which = which & self.open
        self.open[which] = False
        self.hidden[which] = True
        self._reasons[which] = reason

    def blame(self, reason: Reason, causes: Causes) -> None:
        """Hide each comment that has a cause."""
        which = (causes != NO_CAUSE) & self.open
        self.hide(reason, which)
        self._causes[which] = causes[which]

    def settle_together(self, layers: list[int]) -> None:
        """Keep all of them if any was spared or none was hidden. Otherwise hide them all."""
        hidden = [layer for layer in layers if self.hidden[layer]]
        if hidden and (self.open | self.hidden)[layers].all():
            first = min(hidden, key=lambda layer: str(self._batch.comments[layer].id))
            outcome = True, self._reasons[first], self._causes[first]
        else:
            outcome = False, None, NO_CAUSE
        self.hidden[layers], self._reasons[layers], self._causes[layers] = outcome
        self.open[layers] = False

    def verdicts(self, which: Mask) -> list[Verdict]:
        comments = self._batch.comments
        columns = np.flatnonzero(which), self._reasons[which], self._causes[which]
        return [
            Verdict(comments[index].id, reason is not None, reason, None if cause == NO_CAUSE else cause)
            for index, reason, cause in zip(*(column.tolist() for column in columns), strict=True)
        ]


def add_detail(verdicts: list[Verdict], batch: Batch, toxicity: Floats, off_topic: Floats) -> None:
    names = batch.model.manifest.genres
    genres = [dict(zip(names, row, strict=True)) for row in _rounded(batch.readings.genres)]
    columns = (
        _rounded(toxicity),
        _rounded(off_topic),
        _rounded(batch.readings.abstain[batch.rows]),
        batch.rows.tolist(),
    )
    for verdict, rating, away, abstain, row in zip(verdicts, *columns, strict=True):
        verdict.toxicity, verdict.off_topic, verdict.abstain, verdict.genres = (
            rating,
            away,
            abstain,
            genres[row],
        )
