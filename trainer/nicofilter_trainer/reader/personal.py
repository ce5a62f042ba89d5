"""`nicofilter train personal`: fine-tunes the reader network on the viewer's own clicks."""

import copy
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from tqdm import trange

from nicofilter.errors import NicofilterError
from nicofilter.filter.taste import MOST_CLICKS, click_features, sign
from nicofilter.model.bundle import Model
from nicofilter.model.manifest import DEFAULT_STRENGTH
from nicofilter.model.reader import READER, READER_WEIGHTS, pair_features
from nicofilter.model.tokenizer import SENTENCEPIECE, SentencePieceTokenizer
from nicofilter.profile import Click
from nicofilter.text import fold
from nicofilter_trainer.corpus.written import read_written
from nicofilter_trainer.reader.live import MINDED, TOLERATED, ReaderNet, surprise
from nicofilter_trainer.reader.reach import Exposed, minded

LEAST_CLICKS = 20
_MOST_CLICKS = 2000
_HELD_BACK = 0.3
_BACKGROUND = 3000
_MOST_PIECES = 4
_STEPS, _BATCH, _RATE = 200, 64, 2e-3
_ANCHOR = 3
_BUDGET = 0.003
_STANDARD_ERRORS = 1.65
_LEAST_RANK = 0.6
"""Chance is a half."""


class Outcome(NamedTuple):
    learnt_from: int
    held_back: int
    before: float
    """The share of other comments that a held-back click is ranked past, in its own direction."""
    after: float
    network: bytes | None
    """The ONNX file, if it is better."""


class _Clicks(NamedTuple):
    features: Tensor
    signs: Tensor

    def take(self, rows: slice | Tensor) -> "_Clicks":
        return _Clicks(self.features[rows], self.signs[rows])


def _usable(clicks: Sequence[Click]) -> list[Click]:
    """The latest click on each text, oldest first. A repeated text would be in both parts of the split."""
    latest: dict[str, Click] = {}
    for text, click in zip(fold([click.text for click in clicks]), clicks, strict=True):
        latest.pop(text, None)
        latest[text] = click
    return [click for click in latest.values() if click.width != "narrow"][-_MOST_CLICKS:]


def _background(model: Model) -> tuple[list[str], list[bool]]:
    """Folded texts that stand for what the viewer didn't click, and which of them are harmless.

    Beside model-written comments alone, any real one stands out, and clicks with no pattern would seem
    to have one. So half are strung together from the vocabulary, which was learnt from real comments.
    """
    rng = np.random.default_rng(0)
    written = list(read_written())
    texts = [
        (written[row].text, not written[row].toxicity) for row in rng.permutation(len(written))[:_BACKGROUND]
    ]
    if SENTENCEPIECE in model.manifest.files:
        tokenizer = SentencePieceTokenizer((model.folder / SENTENCEPIECE).read_bytes())
        # Pieces are numbered from the commonest down.
        pieces = (tokenizer.size * rng.random((_BACKGROUND, _MOST_PIECES)) ** 3).astype(int).tolist()
        lengths = rng.integers(1, _MOST_PIECES + 1, _BACKGROUND)
        texts += [(tokenizer.processor.decode(ids[:n]), True) for ids, n in zip(pieces, lengths, strict=True)]
    return fold([text for text, _ in texts]), [harmless for _, harmless in texts]


def _tuned(shipped: ReaderNet, clicks: _Clicks, background: Tensor) -> ReaderNet:
    """Predict half of the clicks from the other half, while other comments keep their old answers."""
    net = copy.deepcopy(shipped).train()
    optimiser = torch.optim.Adam([*net.pair.parameters(), *net.comment_attention.parameters()], _RATE)
    half = len(clicks.signs) // 2
    for _ in trange(_STEPS, desc="personal", mininterval=1, leave=False):
        order = torch.randperm(len(clicks.signs))
        asked, memory = clicks.take(order[:half][:_BATCH]), clicks.take(order[half:][:MOST_CLICKS])
        others = background[torch.randint(len(background), (4 * _BATCH,))]
        with torch.no_grad():
            old = shipped.judge_comments(others, *memory)
        wanted = torch.eye(3)[torch.where(asked.signs > 0, MINDED, TOLERATED)]
        loss = surprise(net.judge_comments(asked.features, *memory), wanted).mean()
        (loss + _ANCHOR * surprise(net.judge_comments(others, *memory), old).mean()).backward()
        optimiser.step()
        optimiser.zero_grad()
    return net.eval()


@torch.no_grad()
def _ranks(net: ReaderNet, memory: _Clicks, held: _Clicks, background: Tensor) -> Tensor:
    """Ranks, since merely raising every comment would flatter any measure of the clicks alone."""
    own, others = (
        beliefs[:, MINDED] - beliefs[:, TOLERATED]
        for beliefs in (net.judge_comments(rows, *memory) for rows in (held.features, background))
    )
    return ((own[:, None] - others) * held.signs[:, None] > 0).float().mean(1)


def fine_tune(model: Model, clicks: Sequence[Click]) -> Outcome:
    """Learn from the older clicks, and test on the latest."""
    if READER_WEIGHTS not in model.manifest.files:
        raise NicofilterError(f"The bundle in {model.folder} has no reader network to tune.")
    if len(usable := _usable(clicks)) < LEAST_CLICKS:
        raise NicofilterError(
            f"Tuning needs clicks on {LEAST_CLICKS} different comments, and you have {len(usable)}. "
            "Clicks already work without it."
        )
    torch.manual_seed(0)
    everything = _Clicks(
        torch.from_numpy(click_features(model, usable)),
        torch.tensor([float(sign(click)) for click in usable]),
    )
    cut = round(len(usable) * (1 - _HELD_BACK))
    older, held = everything.take(slice(cut)), everything.take(slice(cut, None))
    folded, harmless = _background(model)
    readings, blank = model.read(folded), model.read([""])
    background = torch.from_numpy(pair_features(readings, blank))

    shipped = ReaderNet.load(model.folder)
    net = _tuned(shipped, older, background[::2])
    memory = older.take(slice(-MOST_CLICKS, None))
    before, after = (_ranks(each, memory, held, background[1::2]) for each in (shipped, net))
    outcome = Outcome(cut, len(before), before.mean().item(), after.mean().item(), None)
    noise = _STANDARD_ERRORS * (after - before).std().item() / len(before) ** 0.5
    if outcome.after <= max(outcome.before + noise, _LEAST_RANK):
        return outcome

    threshold = model.manifest.thresholds.toxic[DEFAULT_STRENGTH - 1]
    exposed = Exposed(readings.take(np.flatnonzero(harmless)), blank, threshold)
    latest = [part.numpy() for part in everything.take(slice(-MOST_CLICKS, None))]
    old, new = (minded(each, exposed.features, *latest) for each in (shipped, net))
    budget = max(_BUDGET, exposed.newly_hidden(old, shipped.reach.item()).item())
    net.reach.clamp_(max=exposed.furthest(new, budget))
    with TemporaryDirectory() as folder:
        net.save(Path(folder))
        return outcome._replace(network=Path(folder, READER).read_bytes())
