"""The `reader` stage: trains the second paper's variants on real ratings, and compares them."""

from typing import Annotated, Literal

import msgspec
import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn import functional

from nicofilter.errors import NicofilterError
from nicofilter_trainer.commenter.graph import Commenters
from nicofilter_trainer.commenter.measures import plot_commenters
from nicofilter_trainer.loop import Count, Training, fit
from nicofilter_trainer.pieces import Rows
from nicofilter_trainer.reader.encoders import Bert, BertPairs, FrozenPairs
from nicofilter_trainer.reader.pairs import distinct_pairs, read_vectors
from nicofilter_trainer.reader.paper import NOTHING, Facts, RatingNet
from nicofilter_trainer.reader.past import past_vectors
from nicofilter_trainer.reader.ratings import DISLIKED, read_ratings
from nicofilter_trainer.reader.rounds import Round, groups, memories, rounds
from nicofilter_trainer.reader.scores import measures, precision_at
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step

Share = Annotated[float, msgspec.Meta(ge=0, lt=1)]
_PLOTTED = 50


class Variant(StageSettings):
    commenters: str | None = None
    """`past` for their past comments, or a commenter or fold-in step. Without it, this is Simple."""
    remembers: Annotated[int, msgspec.Meta(ge=0)] = 10
    """How many of a reader's ratings the network attends to."""
    disliked_only: bool = True


class Settings(StageSettings):
    variants: Annotated[dict[str, Variant], msgspec.Meta(min_length=1)]
    ratings: str = "ratings"
    pairs: str = "pairs"
    fine_tune: Bert | None = None
    """Train two copies of this encoder, as the paper does, instead of reading the frozen `pairs`."""
    least_disliked: int = 0
    """Leave out the readers with fewer dislikes in their feedback."""
    most_ratings: Count | None = None
    """Take a random sample of this size from each part but the feedback."""
    past_comments: Count = 30
    width: Count = 64
    dropout: Share = 0.1
    forget: Share = 0
    """The share of the remembered ratings that each training step drops."""
    predicts: Literal["median", "mean"] = "median"
    """The median gives the least MAE. Where dislikes are rare it is always 1, and only the mean can rank."""
    group: Count = 16
    """How many ratings of one reader go into a batch together."""
    precision_at: Annotated[tuple[Count, ...], msgspec.Meta(min_length=1)] = (1, 3, 5, 10)
    training: Training = msgspec.field(default_factory=Training)


def _chosen(ratings: pd.DataFrame, settings: Settings, seed: int) -> Rows:
    """The rows that take part. The others are still their authors' past comments."""
    feedback = ratings["part"] == "feedback"
    dislikes = (ratings["rating"] >= DISLIKED) & (feedback if feedback.any() else True)
    wanted = dislikes.groupby(ratings["reader"]).transform("sum") >= settings.least_disliked
    if settings.most_ratings:
        places = ratings[wanted].sample(frac=1, random_state=seed).groupby("part").cumcount()
        wanted &= feedback | (places.reindex(ratings.index) < settings.most_ratings)
    if set(ratings["part"][wanted]) != set(ratings["part"]):
        raise NicofilterError(
            f"Too few readers have {settings.least_disliked} dislikes. Lower least_disliked."
        )
    return np.flatnonzero(wanted)


class _Experiment:
    def __init__(self, step: Step, settings: Settings) -> None:
        self.step, self.settings = step, settings
        self.everything = read_ratings(step.input(settings.ratings))
        self.vectors = read_vectors(step.input(settings.pairs))
        if len(self.vectors) != self.everything["pair"].max() + 1:
            raise NicofilterError(f"The step {settings.pairs} encoded other ratings than {settings.ratings}.")
        self.rows = _chosen(self.everything, settings, step.seed)
        self.ratings = self.everything.iloc[self.rows].reset_index(drop=True)
        self.readers = pd.factorize(self.ratings["reader"])[0]

    def authors(self, source: str) -> Tensor:
        """Each row's commenter vector, scaled so that one learning rate suits every source."""
        if source == "past":
            vectors = past_vectors(
                self.everything, self.rows, self.vectors, self.settings.past_comments
            ).float()
        else:
            vectors = torch.from_numpy(Commenters.load(self.step.input(source)).of(self.ratings["author"]))
        if not vectors.any():
            raise NicofilterError(
                f"No commenter has a vector from {source}. Check the author and time columns."
            )
        return (vectors - vectors.mean(0)) / vectors.std(0).square().mean().sqrt()

    def _encoder(self) -> nn.Module:
        bert = self.settings.fine_tune
        return BertPairs(bert, *distinct_pairs(self.everything)) if bert else FrozenPairs(self.vectors)

    def predict(self, name: str, authors: Tensor | None, round_: Round) -> pd.DataFrame:
        """Train one variant, and return the round's tested ratings with `split` and `predicted`."""
        settings, variant, readers = self.settings, self.settings.variants[name], self.readers
        given = self.ratings["rating"].to_numpy(np.float32, copy=True)
        facts = Facts(self.ratings["pair"].to_numpy(), torch.from_numpy(given), authors)
        torch.manual_seed(self.step.seed)
        net = RatingNet((self._encoder(), self._encoder()), facts, settings.width, settings.dropout)
        memory = memories(readers, given, round_.known, variant.remembers, variant.disliked_only)
        size = max(settings.training.local_batch_size // settings.group, 1)

        def split(lines: Rows) -> list[Rows]:
            return [lines[start : start + size] for start in range(0, len(lines), size)]

        def batches(rng: np.random.Generator) -> list[Rows]:
            return split(rng.permutation(groups(readers, rng.permutation(round_.train), settings.group)))

        def logits(lines: Rows, forget: float = 0) -> Tensor:
            return net(lines, memory[readers[lines[:, 0]]], forget)[torch.from_numpy(lines != NOTHING)]

        def loss(lines: Rows, progress: float) -> Tensor:
            wanted = (facts.ratings[lines[lines != NOTHING]].to(net.device) - 1) / 4
            if settings.predicts == "mean":
                return functional.binary_cross_entropy_with_logits(logits(lines, settings.forget), wanted)
            return functional.l1_loss(logits(lines, settings.forget), wanted)

        fit(self.step, net, batches, loss, settings.training, title=f"Training loss of {name}")
        tested = []
        for label, rows in round_.tested.items():
            lines = groups(readers, rows, settings.group)
            with torch.no_grad():
                found = torch.cat([logits(some) for some in split(lines)]).cpu()
            shares = found.sigmoid() if settings.predicts == "mean" else found.clamp(0, 1)
            tested.append(
                self.ratings.iloc[lines[lines != NOTHING]].assign(
                    split=label, predicted=1 + 4 * shares.numpy()
                )
            )
        return pd.concat(tested)

    def constant(self, round_: Round) -> pd.DataFrame:
        usual = self.ratings["rating"].iloc[round_.train].agg(self.settings.predicts)
        return pd.concat(
            self.ratings.iloc[rows].assign(split=label, predicted=usual)
            for label, rows in round_.tested.items()
        )

    def plot(self, name: str, authors: Tensor) -> None:
        """The authors of the comments that divide readers most and least or, with one reader, by rating."""
        comments = self.ratings.drop_duplicates(["pair", "author"])
        if self.readers.max():
            order = comments["pair"].map(self.ratings.groupby("pair")["rating"].std()).dropna()
            labels = "readers agree", "readers disagree"
        else:
            order, labels = comments["rating"], ("rated lowest", "rated highest")
        rows = order.sample(frac=1, random_state=0).sort_values(kind="stable").index.to_numpy()
        if count := min(_PLOTTED, len(rows) // 2):
            shown = authors[np.r_[rows[:count], rows[-count:]]].numpy()
            plot_commenters(self.step.report, f"Commenters of {name}", shown, np.repeat(labels, count))


def run(step: Step, settings: Settings) -> None:
    experiment = _Experiment(step, settings)
    plan = list(rounds(experiment.ratings["part"]))
    results = {"A constant": pd.concat(map(experiment.constant, plan))}
    for name, variant in settings.variants.items():
        authors = experiment.authors(variant.commenters) if variant.commenters else None
        results[name] = pd.concat([experiment.predict(name, authors, round_) for round_ in plan])
        if authors is not None:
            experiment.plot(name, authors)
    ks = settings.precision_at
    for label in "dev", "test":
        tested = {name: found[found["split"] == label] for name, found in results.items()}
        table = [
            {"variant": name, "ratings": len(found), **measures(found, ks)} for name, found in tested.items()
        ]
        step.report.table(f"Results on {label}", table)
    with step.report.plot("Precision@k on test") as axes:
        for name, found in tested.items():
            axes.plot(ks, precision_at(found, ks), marker="o", label=name)
        axes.set(xlabel="k", ylabel="precision")
        axes.legend()
