"""The `simulate` stage: trains the bundle's reader network on simulated readers."""

from typing import Annotated

import msgspec
import numpy as np
import pandas as pd
import torch
from sklearn.metrics import roc_auc_score
from torch import Tensor

from nicofilter.errors import NicofilterError
from nicofilter.filter.toxicity import shifted
from nicofilter.model.manifest import DEFAULT_STRENGTH, Thresholds
from nicofilter.model.reader import pair_features
from nicofilter.model.readings import Floats, Readings
from nicofilter_trainer.corpus.table import read_corpus
from nicofilter_trainer.export import THRESHOLDS
from nicofilter_trainer.loop import Training, fit
from nicofilter_trainer.network import CommentNet
from nicofilter_trainer.nuisance.examples import read_examples
from nicofilter_trainer.reader.live import ReaderNet, surprise
from nicofilter_trainer.reader.reach import Exposed, minded
from nicofilter_trainer.reader.simulated import Pool, Simulation
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step

_CLICKS, _READERS_A_TASTE = 10, 10
_SIGNS = np.ones(_CLICKS, np.float32)
_MOST_UNLABELLED = 20_000


class Settings(StageSettings):
    network: str
    thresholds: str | None = None
    """The step that calibrated it. Without one, the reach is set for a threshold of a half."""
    examples: str = "examples"
    corpus: str = "corpus"
    sources: list[str] = []
    """Where the corpus's comments stand in for a labelled random sample, only these sources."""
    split: str = "dev"
    """The held-out split, of the corpus and of the examples."""
    budget: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.003
    """The share of other comments that ten clicks on one taste may newly hide, for every reader."""
    training: Training = msgspec.field(
        default_factory=lambda: Training(steps=1500, batch_size=16, learning_rate=5e-3, weight_decay=0.05)
    )
    """A batch is so many readers."""


def _pool(step: Step, settings: Settings, model: CommentNet, split: str) -> Pool | None:
    examples = read_examples(step.input(settings.examples), split).dropna(subset=["tags", "toxicity"])
    if examples.empty:
        return None
    pool = Pool(examples, model.read(examples["folded"].tolist()))
    return pool if np.isin(pool.names, model.kinds).any() else None


def _random_sample(step: Step, settings: Settings) -> pd.DataFrame:
    """Held-out comments as they come, with their `tags`. Unlabelled ones all count as other comments."""
    examples = read_examples(step.input(settings.examples), settings.split)
    if len(uniform := examples[examples["stratum"] == "uniform"]):
        return uniform
    held = read_corpus(step.input(settings.corpus), ["folded"], settings.split, settings.sources).to_pandas()
    if held.empty:
        raise NicofilterError(f"{settings.corpus} has no {settings.split} text. Set {step.name}.split.")
    return held[:: len(held) // _MOST_UNLABELLED + 1].assign(tags="")


def _threshold(step: Step, settings: Settings) -> float:
    if not settings.thresholds:
        return 0.5
    if not (path := step.input(settings.thresholds) / THRESHOLDS).is_file():
        raise NicofilterError(f"The step {settings.thresholds} makes no thresholds. Name a calibrate step.")
    return msgspec.json.decode(path.read_bytes(), type=Thresholds).toxic[DEFAULT_STRENGTH - 1]


def _trained(step: Step, pool: Pool, ordinary: Readings, training: Training) -> ReaderNet:
    rng = np.random.default_rng(step.seed)
    simulation = Simulation(pool, ordinary, rng)
    sample = pool.features(pool.any((5000,), rng), pool.any((5000,), rng))
    torch.manual_seed(step.seed)
    net = ReaderNet(sample.shape[1], simulation.traits.shape[1])
    net.standardise(sample)

    def loss(seed: int, progress: float) -> Tensor:
        episode = simulation.episode(training.local_batch_size, np.random.default_rng(seed))
        device = net.mean.device
        found = net.beliefs([torch.from_numpy(array).to(device) for array in episode.inputs])
        total = surprise(found.comments, torch.eye(3, device=device)[episode.comments]).mean()
        for share, truth in (found.habit, episode.habit), (found.company, episode.company):
            wanted = torch.eye(2, device=device)[truth.astype(int)]
            total = total + surprise(torch.stack([1 - share, share], -1), wanted).mean()
        return total

    fit(step, net, lambda rng: rng.integers(2**62, size=1000).tolist(), loss, training)
    return net.cpu()


def _ten_clicks(pool: Pool, blank: Readings) -> tuple[np.ndarray, Floats]:
    """Readers who each hid ten comments of one taste: (tastes, readers, clicks) rows, and their features."""
    tastes = np.arange(len(pool.names)).repeat(_READERS_A_TASTE * _CLICKS)
    rows = pool.of(tastes.reshape(-1, _READERS_A_TASTE, _CLICKS), np.random.default_rng(0))
    return rows, pair_features(pool.readings.take(rows.ravel()), blank).reshape(*rows.shape, -1)


def _shares_of_others(
    net: ReaderNet, exposed: Exposed, tags: pd.DataFrame, taste: str, clicks: Floats
) -> Floats:
    """How far each reader's clicks raise the exposed comments, with 0 for those of the taste itself."""
    shares = minded(net, exposed.features, clicks, _SIGNS)
    return shares * ~tags[taste].to_numpy(bool)[exposed.near] if taste in tags else shares


def _gains(
    net: ReaderNet, pool: Pool, blank: Readings, exposed: Exposed, tags: pd.DataFrame
) -> list[dict[str, object]]:
    features, reach = pair_features(pool.readings, blank), net.reach.item()
    table: list[dict[str, object]] = []
    for name, members, rows, clicks in zip(pool.names, pool.tags.T, *_ten_clicks(pool, blank), strict=True):
        shares = minded(net, features, clicks, _SIGNS)
        unclicked = ~(np.arange(len(members)) == rows[..., None]).any(1)
        wanted = members & unclicked
        before, after = (
            shifted(pool.readings.toxic, rise * shares) > exposed.threshold for rise in (0, reach)
        )
        others = exposed.newly_hidden(_shares_of_others(net, exposed, tags, name, clicks), reach)
        table.append(
            {
                "taste": name,
                "comments": int(members.sum()),
                "AUC": float(roc_auc_score(wanted[unclicked], shares[unclicked])),
                "hidden before": float(before[wanted].mean()),
                "hidden after": float(after[wanted].mean()),
                "others newly hidden": float(others.mean()),
                "for the worst reader": float(others.max()),
            }
        )
    return table


def run(step: Step, settings: Settings) -> None:
    model = CommentNet.load(step.input(settings.network))
    if not (pool := _pool(step, settings, model, "train")):
        raise NicofilterError(f"The step {settings.examples} has too few comments with a kind of nuisance.")
    sample = _random_sample(step, settings)
    ordinary, blank = model.read(sample["folded"].tolist()), model.read([""])
    exposed, tags = Exposed(ordinary, blank, _threshold(step, settings)), sample["tags"].str.get_dummies(" ")
    net = _trained(step, pool, ordinary, settings.training)

    readers = zip(pool.names, _ten_clicks(pool, blank)[1], strict=True)
    shares = np.concatenate([_shares_of_others(net, exposed, tags, *each) for each in readers])
    net.reach.fill_(exposed.furthest(shares, settings.budget))
    net.save(step.folder / "bundle")
    worst = exposed.newly_hidden(shares, net.reach.item()).max()
    step.report.text(
        f"Trained on simulated readers with {len(pool.names)} tastes. Clicks raise log-odds by at most "
        f"{net.reach:.2f}. For any of {len(shares)} readers with ten clicks, that newly hides other comments "
        f"to at most {worst:.2%} of {exposed.count} held-out ones."
    )
    if held_out := _pool(step, settings, model, settings.split):
        gains = _gains(net, held_out, blank, exposed, tags)
        step.report.table(f"After ten clicks on {settings.split} comments of one taste", gains)
