"""A graph of accounts and their targets, and the vectors that were learnt from one.

A target is an account that they follow, or a video that they commented on.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from safetensors.numpy import load_file, save_file
from scipy import sparse

from nicofilter.errors import NicofilterError
from nicofilter.model.readings import Floats

_VECTORS = "commenters.safetensors"


def incidence(edges: pd.DataFrame, accounts: pd.Index, targets: pd.Index) -> sparse.csr_matrix:
    """The 0/1 matrix of the edges whose two ends are listed."""
    rows, columns = accounts.get_indexer(edges["account"]), targets.get_indexer(edges["target"])
    listed = (rows >= 0) & (columns >= 0)
    ones = np.ones(listed.sum(), np.float32)
    return sparse.csr_matrix((ones, (rows[listed], columns[listed])), (len(accounts), len(targets))).sign()


def degrees(matrix: sparse.csr_matrix) -> Floats:
    """Each row's number of edges as a column, with 1 for none so that it can divide."""
    return np.diff(matrix.indptr).clip(1).astype(np.float32)[:, None]


class Factors(NamedTuple):
    """What BPR or LightGCN learns."""

    accounts: Floats
    targets: Floats
    """An account's product with these ranks the targets."""
    shares: Floats
    """What each target adds to the vector of a newcomer."""
    power: float
    """The newcomer's sum is divided by their number of targets to this power."""


class Commenters(NamedTuple):
    accounts: pd.Index
    targets: pd.Index
    factors: Factors

    def of(self, accounts: pd.Series) -> Floats:
        """An unknown account's vector is 0."""
        rows = self.accounts.get_indexer(accounts)
        return self.factors.accounts[rows] * (rows >= 0)[:, None]

    def folded_in(self, edges: pd.DataFrame) -> "Commenters":
        """Add the accounts that training did not see. No vector that exists changes."""
        new = pd.Index(edges["account"].unique()).difference(self.accounts)
        matrix = incidence(edges, new, self.targets)
        vectors = matrix @ self.factors.shares / degrees(matrix) ** self.factors.power
        factors = self.factors._replace(accounts=np.concatenate([self.factors.accounts, vectors]))
        return Commenters(self.accounts.append(new), self.targets, factors)

    def save(self, folder: Path) -> None:
        arrays = {
            name: np.ascontiguousarray(value, np.float32) for name, value in self.factors._asdict().items()
        }
        save_file(arrays, folder / _VECTORS)
        for name, ids in ("accounts", self.accounts), ("targets", self.targets):
            pd.DataFrame({"id": ids}).to_parquet(folder / f"{name}.parquet")

    @classmethod
    def load(cls, folder: Path) -> "Commenters":
        if not (folder / _VECTORS).is_file():
            raise NicofilterError(
                f"The step {folder.name} makes no commenter vectors. Name a commenter step."
            )
        accounts, targets = (
            pd.Index(pd.read_parquet(folder / f"{name}.parquet")["id"]) for name in ("accounts", "targets")
        )
        saved = load_file(folder / _VECTORS)
        factors = Factors(saved["accounts"], saved["targets"], saved["shares"], saved["power"].item())
        return cls(accounts, targets, factors)
