"""How far clicks may raise a comment before ordinary ones start to go."""

import numpy as np
import torch

from nicofilter.filter.toxicity import shifted
from nicofilter.model.reader import MOST_RAISE, pair_features
from nicofilter.model.readings import Floats, Readings
from nicofilter_trainer.reader.live import MINDED, ReaderNet

_STEPS = 50


@torch.no_grad()
def minded(net: ReaderNet, comments: Floats, clicks: Floats, signs: Floats) -> Floats:
    return net.judge_comments(*map(torch.from_numpy, (comments, clicks, signs)))[..., MINDED].numpy()


class Exposed:
    """Comments that the model shows, with no title. Only those within reach of the threshold are scored."""

    def __init__(self, readings: Readings, blank: Readings, threshold: float) -> None:
        self.count = len(readings.toxic)
        self.threshold = threshold
        self.near = near = (readings.toxic <= threshold) & (shifted(readings.toxic, MOST_RAISE) > threshold)
        self.toxic = readings.toxic[near]
        self.features = pair_features(readings.take(np.flatnonzero(near)), blank)

    def newly_hidden(self, shares: Floats, reach: float) -> Floats:
        """The share of all the comments that goes, for each reader. `shares` is `minded` of `features`."""
        return (shifted(self.toxic, reach * shares) > self.threshold).sum(-1) / self.count

    def furthest(self, shares: Floats, budget: float) -> float:
        """The largest reach that keeps every reader within the budget."""
        reaches = np.linspace(MOST_RAISE, 0, _STEPS + 1).tolist()
        return next(reach for reach in reaches if self.newly_hidden(shares, reach).max() <= budget)
