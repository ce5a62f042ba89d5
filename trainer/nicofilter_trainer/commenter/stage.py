"""The `commenter` stage: learns a vector for each account of a graph, by BPR or LightGCN."""

import math
from typing import Annotated, Literal

import msgspec
import numpy as np
import pandas as pd

from nicofilter.errors import NicofilterError
from nicofilter_trainer.commenter.bpr import learn_bpr
from nicofilter_trainer.commenter.edges import Edges, read_edges
from nicofilter_trainer.commenter.graph import Commenters, incidence
from nicofilter_trainer.commenter.lightgcn import learn_lightgcn
from nicofilter_trainer.commenter.measures import plot_commenters, ranking, separation
from nicofilter_trainer.commenter.tables import Name, Table, read_frame
from nicofilter_trainer.loop import Count, Training
from nicofilter_trainer.reader.survey import simulated_survey
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step

_EDGES = "edges.parquet"


class _Member(msgspec.Struct):
    account: Name
    community: Name


class Settings(StageSettings):
    method: Literal["bpr", "lightgcn"]
    edges: Edges | str | None = None
    """A table, or an earlier step that read one. Without it, the built-in sample."""
    width: Annotated[int, msgspec.Meta(ge=2)] = 64
    layers: Count = 3
    """LightGCN's rounds of propagation."""
    penalty: float = 1e-4
    training: Training = msgspec.field(default_factory=Training)
    """BPR uses its `epochs` and `learning_rate` only."""
    held_out: Annotated[float, msgspec.Meta(ge=0, lt=1)] = 0
    """The share of the accounts to leave out of training, and to fold in afterwards."""
    test: Edges | None = None
    """Unseen edges, to measure ranking on."""
    communities: Table | None = None
    """Accounts with their `community`, to measure separation on."""


def _edges(step: Step, source: Edges | str | None) -> pd.DataFrame:
    if not isinstance(source, str):
        return read_edges(step, source) if source else simulated_survey().follows
    if not (path := step.input(source) / _EDGES).is_file():
        raise NicofilterError(f"The step {source} reads no edges. Name a commenter step.")
    return pd.read_parquet(path)


def _report_communities(step: Step, table: Table, commenters: Commenters, held: pd.Index) -> None:
    listed = read_frame(step, table, _Member)
    members = listed[listed["account"].isin(commenters.accounts)]
    vectors, folded = commenters.of(members["account"]), members["account"].isin(held).to_numpy()
    names = members["community"].to_numpy(str)
    step.report.table("Communities", separation(vectors, names, folded))
    step.report.text(f"{len(listed) - len(members)} listed accounts follow nobody, and have no vector.")
    groups = np.where(folded, np.char.add(names, ", folded in"), names)
    plot_commenters(step.report, "Accounts by community", vectors, groups)


def run(step: Step, settings: Settings) -> None:
    edges = _edges(step, settings.edges)
    edges.to_parquet(step.folder / _EDGES)
    everyone = pd.Index(edges["account"].unique())
    held = everyone[np.random.default_rng(step.seed).random(len(everyone)) < settings.held_out]
    # Whoever follows a held-out account must not teach the model about it either.
    seen = edges[~edges["account"].isin(held) & ~edges["target"].isin(held)]
    if seen.empty:
        raise NicofilterError(f"The step {step.name} holds out every edge. Lower held_out.")
    accounts, targets = pd.Index(seen["account"].unique()), pd.Index(seen["target"].unique())
    matrix = incidence(seen, accounts, targets)
    step.report.table(
        "Graph",
        [{"accounts": len(accounts), "targets": len(targets), "edges": matrix.nnz, "held out": len(held)}],
    )
    training = settings.training
    if settings.method == "bpr":
        epochs = math.ceil(training.epochs)
        factors = learn_bpr(
            matrix, settings.width, epochs, training.learning_rate, settings.penalty, step.seed
        )
    else:
        factors = learn_lightgcn(step, matrix, settings.width, settings.layers, settings.penalty, training)
    commenters = Commenters(accounts, targets, factors).folded_in(edges)
    commenters.save(step.folder)
    if settings.test:
        if not (test := incidence(read_edges(step, settings.test), accounts, targets)).nnz:
            raise NicofilterError(f"No edge of {settings.test.path} has both its ends in the graph.")
        step.report.table("Ranking", [ranking(factors, matrix, test)])
    if settings.communities:
        _report_communities(step, settings.communities, commenters, held)
