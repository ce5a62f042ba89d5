"""Ranking measures on a stratified sample of held-out comments."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

from nicofilter_trainer.network import CommentNet
from nicofilter_trainer.nuisance.examples import read_examples
from nicofilter_trainer.step import Step

_STRATA = {"uniform": 0.30, "author": 0.28, "keyword": 0.21, "quarrel": 0.21}
_FALSE_HIDES = 0.01


def ordinary(sample: pd.DataFrame) -> np.ndarray:
    """The harmless, on-topic comments among those that were drawn at random."""
    return (
        (sample["stratum"] == "uniform") & (sample["toxicity"] == 0) & (sample["off_topic"] == 0)
    ).to_numpy()


def weights(sample: pd.DataFrame) -> np.ndarray:
    """Give each stratum its fixed share, however many of its comments were labelled."""
    strata = sample["stratum"]
    return (strata.map(_STRATA) / strata.map(strata.value_counts())).to_numpy(float)


def ranking(sample: pd.DataFrame, toxic: np.ndarray, off_topic: np.ndarray) -> dict[str, float]:
    """Recall at 1% false hides of ordinary comments, and average precision."""
    figures, weight = {}, weights(sample)
    for name, scores, column in (("Toxic", toxic, "toxicity"), ("Off-topic", off_topic, "off_topic")):
        wanted = (sample[column] > 0).to_numpy()
        caught = scores > np.quantile(scores[ordinary(sample)], 1 - _FALSE_HIDES)
        figures[f"{name}: recall"] = float(np.average(caught[wanted], weights=weight[wanted]))
        figures[f"{name}: AP"] = float(average_precision_score(wanted, scores, sample_weight=weight))
    return figures


def report_dev(step: Step, examples: Path, net: CommentNet) -> None:
    if len(dev := read_examples(examples, "dev")):
        readings = net.read(dev["folded"].tolist())
        step.report.table("On the dev series", [ranking(dev, readings.toxic, readings.off_topic)])
