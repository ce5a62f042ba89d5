"""The `topic` stage: learns genres from pseudo-labels, by cross-entropy and then by Deep Gamblers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np
import pyarrow.compute as pc
import torch
from torch import Tensor, nn
from torch.nn import functional

from nicofilter.errors import NicofilterError
from nicofilter_trainer.corpus.table import scan_corpus
from nicofilter_trainer.loop import Count, Training, fit
from nicofilter_trainer.network import GENRES, CommentNet, gamblers_loss
from nicofilter_trainer.pieces import Rows
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step

PAPER_GENRES = GENRES[:6]


class Settings(StageSettings):
    network: str = "pretrain"
    corpus: str = "corpus"
    sources: list[str] = []
    genres: tuple[str, ...] = GENRES
    per_genre: Count | None = None
    """Learn from at most this many texts of each genre."""
    cross_entropy: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.25
    """The share of the steps that comes before Deep Gamblers. 1 trains a rival that never abstains."""
    payoff: float = 3.5
    """The paper's `o`. A larger one abstains less."""
    frozen: Literal["nothing", "embeddings", "encoder"] = "nothing"
    """With the encoder frozen, the head is a linear probe."""
    head_learning_rate: float | None = None
    training: Training = msgspec.field(default_factory=Training)

    def __post_init__(self) -> None:
        if not set(self.genres) <= set(GENRES):
            raise ValueError(f"genres must be among {', '.join(GENRES)}")
        if not 1 < self.payoff < len(self.genres):
            raise ValueError(f"payoff must lie between 1 and the number of genres, {len(self.genres)}")


def read_labelled(
    corpus: Path, column: str, split: str, sources: Sequence[str], genres: Sequence[str]
) -> tuple[list[str], Rows]:
    """The texts that have one of `genres`, and its place in that list."""
    texts: list[str] = []
    labels: list[int] = []
    for batch in scan_corpus(corpus, [column, "genre"], split, sources):
        batch = batch.filter(pc.field("genre").isin(genres))
        texts += batch[column].to_pylist()
        labels += map(genres.index, batch["genre"].to_pylist())
    if not texts:
        raise NicofilterError(
            f"The step {corpus.name} has no {split} text of the genres {', '.join(genres)}. "
            "Give its sources a genre column, or videos."
        )
    return texts, np.array(labels)


def _with_genres(net: CommentNet, genres: tuple[str, ...]) -> CommentNet:
    if net.genres == genres:
        return net
    changed = CommentNet(net.encoder, genres, net.kinds)
    changed.heads.nuisance = net.heads.nuisance
    return changed


def run(step: Step, settings: Settings) -> None:
    net = _with_genres(CommentNet.load(step.input(settings.network)), settings.genres)
    texts, labels = read_labelled(
        step.input(settings.corpus), net.encoder.column, "train", settings.sources, settings.genres
    )
    shuffled = np.random.default_rng(step.seed).permutation(len(texts))
    samples = [shuffled[labels[shuffled] == label][: settings.per_genre] for label in range(len(net.genres))]
    step.report.table("Texts", [dict(zip(net.genres, map(len, samples), strict=True))])
    kept = np.concatenate(samples)
    texts, targets = [texts[row] for row in kept], torch.from_numpy(labels[kept])
    pieces = net.tokenise(texts)
    vectors = net.logits(texts).vectors if settings.frozen == "encoder" else None

    def loss(rows: Rows, progress: float) -> Tensor:
        logits = (
            net(pieces.ids(rows, net.device)) if vectors is None else net.heads(vectors[rows].to(net.device))
        )
        wanted = targets[rows].to(net.device)
        if progress < settings.cross_entropy:
            return functional.cross_entropy(logits.genres[:, :-1], wanted)
        return gamblers_loss(logits.genres, wanted, settings.payoff).mean()

    training = settings.training
    groups = [
        {"params": net.heads.genres.parameters(), "lr": settings.head_learning_rate or training.learning_rate}
    ]
    for table in net.encoder.modules():
        if isinstance(table, nn.Embedding):
            # The optimiser here is dense, whatever the encoder was built for.
            table.sparse = False
            table.requires_grad_(settings.frozen == "nothing")
    if vectors is None:
        groups.append({"params": net.encoder.parameters()})
    fit(step, net, lambda rng: pieces.batches(training.local_batch_size, rng), loss, training, groups)
    net.save(step.folder)
