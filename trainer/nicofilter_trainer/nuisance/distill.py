"""The `distill` stage: a network learns its teachers' scores over far more text than has labels."""

from typing import Annotated

import msgspec
import numpy as np
import torch
from torch import Tensor

from nicofilter_trainer.nuisance.examples import MENTION, read_examples
from nicofilter_trainer.nuisance.lessons import Lessons, materials, teach
from nicofilter_trainer.nuisance.teachers import consensus
from nicofilter_trainer.step import Step


class Settings(Lessons, kw_only=True):
    teachers: list[str]
    """The steps whose networks teach. Their logits are averaged."""
    label_weight: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.5
    """How much a label counts against the teachers, where there is one."""


def _blend(taught: Tensor, labels: Tensor, weight: Tensor) -> None:
    rows = taught[: len(labels)]
    rows += weight * (labels - rows).nan_to_num()


def run(step: Step, settings: Settings) -> None:
    net, known, others = materials(step, settings)
    taught = consensus(step, settings.teachers, known.folded + others)
    # The teachers share the bias that neutral mentions are there to undo, so those labels count in full.
    strata = read_examples(step.input(settings.examples), "train")["stratum"]
    weight = torch.full((len(known.folded), 1), settings.label_weight)
    weight[np.flatnonzero(strata == MENTION)] = 1
    _blend(taught.nuisance, known.nuisance, weight)
    _blend(taught.genres, known.genres, weight)
    teach(step, net, taught, len(known.folded), settings)
