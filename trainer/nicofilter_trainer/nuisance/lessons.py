"""Trains every head of a network towards `Targets`. The `nuisance` and `distill` stages share it."""

from collections.abc import Mapping
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn import functional

from nicofilter.model.modules import Logits
from nicofilter_trainer.corpus.table import read_corpus
from nicofilter_trainer.loop import Training, fit
from nicofilter_trainer.network import CommentNet, gamblers_loss
from nicofilter_trainer.nuisance.examples import read_examples
from nicofilter_trainer.nuisance.metrics import report_dev
from nicofilter_trainer.nuisance.targets import FIRST_KIND, Targets, labelled, paragraphs, stacked
from nicofilter_trainer.pieces import Rows
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step

_UNKNOWN_PIECE = 1
_STOCK_PHRASE_POWER = 0.7
_HEAD_WEIGHTS = (1.0, 0.3, 0.7)
_KIND_WEIGHT = 0.25
_GENRE_WEIGHT = 0.5
_GAMBLERS_WEIGHT = 0.3


class Lessons(StageSettings):
    network: str = "encoder"
    """The step whose network is trained further."""
    corpus: str = "corpus"
    examples: str = "examples"
    unlabelled: dict[str, int] = {}
    """How many unlabelled texts to sample from each source."""
    unlabelled_an_epoch: int = 0
    paragraphs: int = 0
    """How many long texts to make by joining labelled ones."""
    payoff: float = 3.5
    """The Deep Gamblers `o`. A larger one abstains less."""
    piece_dropout: float = 0.0
    """The share of pieces that a fast network sees as unknown."""
    training: Training = msgspec.field(default_factory=Training)


def unlabelled(corpus: Path, counts: Mapping[str, int], examples: pd.DataFrame, seed: int) -> list[str]:
    """A sample of each source without its known nuisances. A stock phrase, costly to hide, comes often."""
    nuisances = examples["folded"][(examples["toxicity"] > 0) | (examples["off_topic"] > 0)]
    texts = []
    for source, count in counts.items():
        uses = (
            read_corpus(corpus, ["folded"], "train", [source])["folded"].to_pandas().value_counts(sort=False)
        )
        uses = uses[~uses.index.isin(nuisances)]
        copies = (uses**_STOCK_PHRASE_POWER).astype(int) - uses.index.isin(examples["folded"])
        texts += uses.index.to_series().repeat(copies).sample(frac=1, random_state=seed).head(count).tolist()
    return texts


def materials(step: Step, lessons: Lessons) -> tuple[CommentNet, Targets, list[str]]:
    """The network, the labelled texts, and the unlabelled ones."""
    net = CommentNet.load(step.input(lessons.network))
    examples = read_examples(step.input(lessons.examples), "train")
    known = labelled(examples, net)
    known = stacked(known, paragraphs(known, lessons.paragraphs, np.random.default_rng(step.seed)))
    return net, known, unlabelled(step.input(lessons.corpus), lessons.unlabelled, examples, step.seed)


def _nuisance_logits(logits: Logits) -> Tensor:
    return torch.column_stack([logits.toxic, logits.severe, logits.off_topic, logits.kinds])


def _loss(logits: Logits, nuisance: Tensor, genres: Tensor, payoff: float) -> Tensor:
    weights = nuisance.new_tensor([*_HEAD_WEIGHTS, *[_KIND_WEIGHT] * (nuisance.shape[1] - FIRST_KIND)])
    heads = functional.binary_cross_entropy_with_logits(
        _nuisance_logits(logits), nuisance.nan_to_num(), weights * ~nuisance.isnan(), reduction="sum"
    )
    genres = genres.nan_to_num()
    # Only the part of a target above its floor names a subject. Deep Gamblers learns to abstain on the rest.
    subject = genres - genres.amin(1, keepdim=True)
    named = functional.cross_entropy(logits.genres[:, :-1], subject, reduction="sum")
    gambled = gamblers_loss(logits.genres, genres, payoff).sum()
    return (heads + _GENRE_WEIGHT * named + _GAMBLERS_WEIGHT * gambled) / len(nuisance)


def _groups(net: CommentNet) -> list[dict[str, object]]:
    sparse = [layer.weight for layer in net.modules() if isinstance(layer, nn.Embedding) and layer.sparse]
    dense = [weight for weight in net.parameters() if all(weight is not other for other in sparse)]
    return [{"params": dense}, *([{"params": sparse, "sparse": True}] if sparse else [])]


def teach(step: Step, net: CommentNet, targets: Targets, always: int, lessons: Lessons) -> None:
    """Train and save `net`. Each epoch has the first `always` rows, and a new sample of the others."""
    pieces = net.tokenise(targets.folded)
    others = np.arange(always, len(pieces))

    def epoch(rng: np.random.Generator) -> list[Rows]:
        rows = np.r_[:always, rng.permutation(others)[: lessons.unlabelled_an_epoch]]
        return pieces.batches(lessons.training.local_batch_size, rng, rows)

    def loss(rows: Rows, progress: float) -> Tensor:
        ids = pieces.ids(rows, net.device)
        dropped = (torch.rand_like(ids, dtype=torch.float) < lessons.piece_dropout) & (ids != pieces.pad_id)
        logits = net(ids.masked_fill(dropped, _UNKNOWN_PIECE))
        nuisance, genres = targets.nuisance[rows].to(net.device), targets.genres[rows].to(net.device)
        return _loss(logits, nuisance, genres, lessons.payoff)

    fit(step, net, epoch, loss, lessons.training, _groups(net))
    net.save(step.folder)
    report_dev(step, step.input(lessons.examples), net)
