"""The one training loop, on Accelerate: mixed precision, several processes, checkpoints and resuming."""

import math
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np
import torch
from accelerate import Accelerator
from torch import Tensor, nn
from torch.utils.data import DataLoader
from tqdm import tqdm

from nicofilter.errors import NicofilterError
from nicofilter_trainer.processes import new_accelerator
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step

Batch = TypeVar("Batch")
Count = Annotated[int, msgspec.Meta(ge=1)]
_CURVE_POINTS = 200


class Training(StageSettings):
    """A step's `training` table."""

    epochs: Annotated[float, msgspec.Meta(gt=0)] = 1
    steps: Count | None = None
    """Optimiser steps in all. When given, `epochs` is ignored."""
    batch_size: Count = 32
    """Texts in a step, over all processes."""
    learning_rate: float = 1e-3
    weight_decay: float = 0.01
    warmup: Annotated[float, msgspec.Meta(ge=0, lt=1)] = 0.05
    """The share of the steps over which the rate rises."""
    decay: bool = True
    """Whether the rate then falls to 0 in a straight line, or stays."""
    clip: float = 1.0
    """The largest gradient norm, or 0 for no clipping."""
    checkpoint_every: Count = 1000

    def rate(self, done: int, total: int) -> float:
        """The share of the peak learning rate, after `done` steps."""
        falling = (1 - done / total) / (1 - self.warmup) if self.decay else 1
        return min((done + 1) / (self.warmup * total + 1), falling)

    @property
    def local_batch_size(self) -> int:
        """One process's share, so that a recipe means the same on one GPU and on many."""
        return math.ceil(self.batch_size / int(os.environ.get("WORLD_SIZE", "1")))


class _Objective(nn.Module):
    """Puts the whole loss inside `forward`, which is what Accelerate wraps."""

    def __init__(self, model: nn.Module, loss: Callable[[Any, float], Tensor]) -> None:
        super().__init__()
        self.model = model
        self.forward = loss


class _Progress:
    """The part of a checkpoint that is ours."""

    def __init__(self) -> None:
        self.done = 0
        self.curve: list[tuple[int, float]] = []

    def state_dict(self) -> dict[str, Any]:
        return vars(self)

    def load_state_dict(self, state: dict[str, Any]) -> None:
        vars(self).update(state)


def _optimisers(groups: Sequence[dict[str, Any]], training: Training) -> list[torch.optim.Optimizer]:
    rate = training.learning_rate
    optimisers: list[torch.optim.Optimizer] = []
    if dense := [group for group in groups if not group.get("sparse")]:
        optimisers.append(torch.optim.AdamW(dense, rate, weight_decay=training.weight_decay, fused=True))
    if sparse := [group for group in groups if group.get("sparse")]:
        optimisers.append(torch.optim.SparseAdam(sparse, rate))
    for group in groups:
        group["peak"] = group["lr"]
    return optimisers


def _default_groups(model: nn.Module) -> list[dict[str, Any]]:
    """Decay matrices, and leave biases and norms alone."""
    learnt = [parameter for parameter in model.parameters() if parameter.requires_grad]
    return [
        {"params": [parameter for parameter in learnt if parameter.ndim > 1]},
        {"params": [parameter for parameter in learnt if parameter.ndim <= 1], "weight_decay": 0.0},
    ]


def _stream(
    accelerator: Accelerator, epoch: Callable[[int], Sequence[Batch]], first: Sequence[Batch], skip: int
) -> Iterator[Batch]:
    """This process's batches, epoch after epoch, after the `skip` that it has already seen."""
    for number in count():
        batches = epoch(number) if number else first
        # A generator of its own keeps the loader off the global one, so a resumed run repeats exactly.
        places: DataLoader[int] = DataLoader(range(len(batches)), generator=torch.Generator())  # type: ignore[arg-type]
        loader = accelerator.prepare_data_loader(places, device_placement=False)
        if skip < len(loader):
            yield from (batches[int(place)] for place in accelerator.skip_first_batches(loader, skip))
        skip = max(skip - len(loader), 0)


def _saved(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9]*"), key=lambda path: int(path.name))


def _save(accelerator: Accelerator, folder: Path, done: int) -> None:
    """Write under a draft name first, so that a kill never leaves half a checkpoint as the newest."""
    accelerator.save_state(str(folder / "draft"), safe_serialization=False)
    accelerator.wait_for_everyone()
    if accelerator.is_main_process:
        (folder / "draft").rename(folder / str(done))
        for older in _saved(folder)[:-1]:
            shutil.rmtree(older)
    accelerator.wait_for_everyone()


def fit(
    step: Step,
    model: nn.Module,
    batches: Callable[[np.random.Generator], Sequence[Batch]],
    loss: Callable[[Batch, float], Tensor],
    training: Training,
    groups: Sequence[dict[str, Any]] | None = None,
    title: str = "Training loss",
) -> None:
    """Train `model` in place, and leave it on its device in evaluation mode.

    `batches(rng)` plans one epoch, usually as arrays of row numbers. `loss(batch, progress)` is given
    the share of the steps that is done. `groups` are torch parameter groups; `"sparse": True` marks
    one whose gradients are sparse. A stage may call this many times, and each call resumes by itself.
    """
    step.fits += 1
    folder = step.checkpoints / f"fit-{step.fits}"

    def epoch(number: int) -> Sequence[Batch]:
        return batches(np.random.default_rng([step.seed, step.fits, number]))

    if not len(first := epoch(0)):
        raise NicofilterError(f"The step {step.name} has nothing to train on. Check its corpus.")
    accelerator = new_accelerator()
    total = training.steps or math.ceil(training.epochs * math.ceil(len(first) / accelerator.num_processes))
    objective = accelerator.prepare(_Objective(model.train(), loss))
    groups = [{**group, "params": list(group["params"])} for group in groups or _default_groups(model)]
    optimisers = [accelerator.prepare(optimiser) for optimiser in _optimisers(groups, training)]
    dense = [parameter for group in groups if not group.get("sparse") for parameter in group["params"]]
    progress = _Progress()
    accelerator.register_for_checkpointing(progress)
    if accelerator.num_processes > 1:
        torch.manual_seed(step.seed + accelerator.process_index)
    if saved := _saved(folder):
        accelerator.load_state(str(saved[-1]))
        step.report.text(f"Resumed at step {progress.done} of {total}.")

    stream = _stream(accelerator, epoch, first, progress.done)
    hidden = not accelerator.is_main_process
    recent: list[Tensor] = []
    bar = tqdm(
        range(progress.done, total), step.name, total, initial=progress.done, disable=hidden, mininterval=1
    )
    for done in bar:
        rate = training.rate(done, total)
        value = objective(next(stream), done / total)
        accelerator.backward(value)
        if training.clip and dense:
            accelerator.clip_grad_norm_(dense, training.clip)
        for optimiser in optimisers:
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * rate
            optimiser.step()
            optimiser.zero_grad()
        progress.done = done + 1
        recent.append(value.detach())
        due = progress.done % training.checkpoint_every == 0
        if due or progress.done == total or len(recent) >= total / _CURVE_POINTS:
            if not math.isfinite(mean := torch.stack(recent).mean().item()):
                raise NicofilterError(f"The loss of {step.name} is {mean}. Lower its learning_rate.")
            progress.curve.append((progress.done, mean))
            bar.set_postfix(loss=f"{mean:.4f}", refresh=False)
            recent.clear()
        if due:
            _save(accelerator, folder, progress.done)
    model.eval()
    with step.report.plot(title) as axes:
        axes.plot(*zip(*progress.curve, strict=True))
        axes.set(xlabel="step", ylabel="loss")
