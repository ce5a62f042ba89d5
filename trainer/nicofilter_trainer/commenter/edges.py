"""Where a graph's edges come from."""

from datetime import datetime

import msgspec
import pandas as pd

from nicofilter.errors import NicofilterError
from nicofilter_trainer.commenter.tables import Name, Table, read_frame
from nicofilter_trainer.corpus.files import DAMAGE, open_bytes
from nicofilter_trainer.step import Step


class _Edge(msgspec.Struct):
    account: Name
    target: Name
    time: datetime | None = None


class Edges(Table):
    adjacency: bool = False
    """Each line is an account and then its targets, between spaces, as in LightGCN's data sets."""


def read_edges(step: Step, edges: Edges) -> pd.DataFrame:
    """The distinct pairs of `account` and `target`."""
    if not edges.adjacency:
        return read_frame(step, edges, _Edge)[["account", "target"]].drop_duplicates()
    try:
        with open_bytes(step.data_path(edges.path)) as file:
            lines = [line.split() for line in file.read().decode(edges.encoding).splitlines()]
    except (*DAMAGE, UnicodeError, LookupError) as error:
        raise NicofilterError(
            f"Could not read {edges.path} ({error}). Check it, and its encoding."
        ) from error
    if not (pairs := [(line[0], target) for line in lines for target in line[1:]]):
        raise NicofilterError(f"No line of {edges.path} has an account and a target, with a space between.")
    return pd.DataFrame(pairs, columns=["account", "target"], dtype="string").drop_duplicates()
