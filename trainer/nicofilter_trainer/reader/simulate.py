"""The `simulate` stage: trains the bundle's reader network on simulated readers."""

from typing import Annotated

import msgspec
import numpy as np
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
from nicofilter_trainer.loop import Count, Training, fit
from nicofilter_trainer.network import CommentNet
from nicofilter_trainer.nuisance.examples import read_examples
from nicofilter_trainer.reader.live import ReaderNet, surprise
from nicofilter_trainer.reader.reach import Exposed, minded
from nicofilter_trainer.reader.simulated import Pool, Simulation
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step

_CLICKS, _READERS_A_TASTE = 10, 10


class Settings(StageSettings):
    network: str
    thresholds: str | None = None
    """The step that calibrated it. Without one, the reach is set for a threshold of a half."""
    examples: str = "examples"
    corpus: str = "corpus"
    sources: list[str] = []
    """The sources of ordinary comments."""
    split: str = "dev"
    """The held-out split, of the corpus and of the examples."""
    ordinary: Count = 40_000
    budget: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.003
    """The share of ordinary comments that ten clicks may newly hide, for every simulated reader."""
    training: Training = msgspec.field(
        default_factory=lambda: Training(steps=2000, batch_size=16, learning_rate=5e-3, weight_decay=0.05)
    )
    """A batch is so many readers."""


def _pool(step: Step, settings: Settings, model: CommentNet, split: str) -> Pool | None:
    examples = read_examples(step.input(settings.examples), split).dropna(subset=["tags", "toxicity"])
    if examples.empty:
        return None
    pool = Pool(examples, model.read(examples["folded"].tolist()))
    return pool if np.isin(pool.names, model.kinds).any() else None


def _ordinary(step: Step, settings: Settings, model: CommentNet) -> Readings:
    folded = read_corpus(step.input(settings.corpus), ["folded"], settings.split, settings.sources)["folded"]
    if not len(folded):
        raise NicofilterError(
            f"The step {settings.corpus} has no {settings.split} text. Set {step.name}.split."
        )
    return model.read(
        folded.take(
            np.random.default_rng(step.seed).permutation(len(folded))[: settings.ordinary]
        ).to_pylist()
    )


def _threshold(step: Step, settings: Settings) -> float:
    if not settings.thresholds:
        return 0.5
    if not (path := step.input(settings.thresholds) / THRESHOLDS).is_file():
        raise NicofilterError(f"The step {settings.thresholds} makes no thresholds. Name a calibrate step.")
    return msgspec.json.decode(path.read_bytes(), type=Thresholds).toxic[DEFAULT_STRENGTH - 1]


def train_reader(step: Step, pool: Pool, ordinary: Readings, training: Training) -> ReaderNet:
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


def _ten_clicks(pool: Pool, blank: Readings, rng: np.random.Generator) -> tuple[np.ndarray, Floats]:
    """Readers who each hid ten comments of one taste: (tastes, readers, clicks) rows, and their features."""
    tastes = np.arange(len(pool.names)).repeat(_READERS_A_TASTE * _CLICKS)
    rows = pool.of(tastes.reshape(-1, _READERS_A_TASTE, _CLICKS), rng)
    return rows, pair_features(pool.readings.take(rows.ravel()), blank).reshape(*rows.shape, -1)


def _gains(
    net: ReaderNet, pool: Pool, blank: Readings, exposed: Exposed, seed: int
) -> list[dict[str, object]]:
    features, signs = pair_features(pool.readings, blank), np.ones(_CLICKS, np.float32)
    table: list[dict[str, object]] = []
    for name, members, rows, clicks in zip(
        pool.names, pool.tags.T, *_ten_clicks(pool, blank, np.random.default_rng(seed + 1)), strict=True
    ):
        shares = minded(net, features, clicks, signs)
        unclicked = ~(np.arange(len(members)) == rows[..., None]).any(1)
        hidden = shifted(pool.readings.toxic, net.reach.item() * shares) > exposed.threshold
        others = exposed.newly_hidden(minded(net, exposed.features, clicks, signs), net.reach.item())
        table.append(
            {
                "taste": name,
                "comments": int(members.sum()),
                "AUC": float(roc_auc_score((members & unclicked)[unclicked], shares[unclicked])),
                "hidden before": float((pool.readings.toxic[members] > exposed.threshold).mean()),
                "hidden after": float(hidden[members & unclicked].mean()),
                "ordinary newly hidden": float(others.mean()),
                "worst reader": float(others.max()),
            }
        )
    return table


def run(step: Step, settings: Settings) -> None:
    model = CommentNet.load(step.input(settings.network))
    if not (pool := _pool(step, settings, model, "train")):
        raise NicofilterError(f"The step {settings.examples} has too few comments with a kind of nuisance.")
    ordinary, blank = _ordinary(step, settings, model), model.read([""])
    exposed = Exposed(ordinary, blank, _threshold(step, settings))
    net = train_reader(step, pool, ordinary, settings.training)

    rng = np.random.default_rng(step.seed)
    signs = np.ones(_CLICKS, np.float32)
    shares = np.concatenate(
        [minded(net, exposed.features, clicks, signs) for clicks in _ten_clicks(pool, blank, rng)[1]]
    )
    net.reach.fill_(exposed.furthest(shares, settings.budget))
    net.save(step.folder / "bundle")
    worst = exposed.newly_hidden(shares, net.reach.item()).max()
    step.report.text(
        f"Trained on simulated readers with {len(pool.names)} tastes. Clicks raise log-odds by at most "
        f"{net.reach:.1f}, which newly hides at most {worst:.2%} "
        f"of {exposed.count} held-out comments for any of {len(shares)} readers with ten clicks."
    )
    if held_out := _pool(step, settings, model, settings.split):
        gains = _gains(net, held_out, blank, exposed, step.seed)
        step.report.table(f"After ten clicks on {settings.split} comments of one taste", gains)
