"""Hides what is like the comments that the viewer clicked."""

from collections.abc import Sequence

import numpy as np

from nicofilter.filter.batch import NO_CAUSE, Batch, Causes
from nicofilter.model.bundle import Model
from nicofilter.profile import Click
from nicofilter.text import fold


class Similar:
    """Built once for each change to the clicks, which come oldest first. Threads share it.

    A previewed click is the last one, and its id is `UNSAVED`.
    """

    def __init__(self, model: Model, clicks: Sequence[Click]) -> None:
        self._model = model
        self._clicks = list(zip(fold([click.text for click in clicks]), clicks, strict=True))

    def updated(self, clicks: Sequence[Click]) -> "Similar":
        """The judge for another list of clicks. This one stays as it is."""
        return Similar(self._model, clicks)

    def judge(self, batch: Batch) -> Causes:
        causes = {
            text: click.id if click.action == "hide_similar" else NO_CAUSE
            for text, click in self._clicks
            if click.applies(batch.page)
        }
        return np.array([causes.get(text, NO_CAUSE) for text in batch.folded], np.int64)[batch.rows]
