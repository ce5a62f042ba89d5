"""Several trained networks, read as one."""

from collections.abc import Sequence

import numpy as np
import torch

from nicofilter.errors import NicofilterError
from nicofilter.model.readings import Readings
from nicofilter_trainer.network import CommentNet
from nicofilter_trainer.nuisance.targets import Targets
from nicofilter_trainer.processes import new_accelerator
from nicofilter_trainer.step import Step

_AT_ONCE = 100_000


def _opinion(readings: Readings) -> tuple[torch.Tensor, torch.Tensor]:
    """In the layout of `Targets`: the nuisance logits, and the genres with the reservation spread evenly."""
    level_2 = readings.severe / readings.toxic.clip(1e-12)
    nuisance = np.column_stack([readings.toxic, level_2, readings.off_topic, readings.kinds])
    abstain = readings.abstain[:, None]
    genres = readings.genres * (1 - abstain) + abstain / readings.genres.shape[1]
    return torch.from_numpy(nuisance).logit(1e-6), torch.from_numpy(genres)


def consensus(step: Step, teachers: Sequence[str], folded: list[str]) -> Targets:
    nets = [CommentNet.load(step.input(name)).to(new_accelerator().device) for name in teachers]
    if len({(net.genres, net.kinds) for net in nets}) != 1:
        raise NicofilterError(f"The step {step.name} needs one teacher or more, all with the same genres.")
    parts = []
    for start in range(0, len(folded), _AT_ONCE):
        opinions = [_opinion(net.read(folded[start : start + _AT_ONCE])) for net in nets]
        parts.append([torch.stack(said).mean(0) for said in zip(*opinions, strict=True)])
    nuisance, genres = map(torch.cat, zip(*parts, strict=True))
    return Targets(folded, nuisance.sigmoid(), genres)
