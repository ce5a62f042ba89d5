"""Tokenised texts in one flat array, and batches of them that need little padding."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from numpy.typing import NDArray

Rows = NDArray[np.intp]

BATCHES_A_POOL = 50


@dataclass
class Pieces:
    """Text `i` is `flat[starts[i] : starts[i + 1]]`. Both arrays may be memory-mapped."""

    flat: NDArray[np.int32]
    starts: NDArray[np.int64]
    pad_id: int

    @classmethod
    def of(cls, pieces: Sequence[Sequence[int]], pad_id: int, max_tokens: int) -> "Pieces":
        """An empty text becomes one padding piece, as it does in the daemon."""
        kept = [ids[:max_tokens] or [pad_id] for ids in pieces]
        starts = np.cumsum([0, *map(len, kept)], dtype=np.int64)
        return cls(np.fromiter(chain.from_iterable(kept), np.int32, starts[-1]), starts, pad_id)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def lengths(self, rows: Rows) -> NDArray[np.int64]:
        return self.starts[rows + 1] - self.starts[rows]

    def ids(self, rows: Rows, device: torch.device | str = "cpu") -> torch.Tensor:
        """The texts in `rows`, padded to the longest."""
        lengths = self.lengths(rows)
        real = np.arange(lengths.max()) < lengths[:, None]
        ids = np.full(real.shape, self.pad_id, np.int64)
        ids[real] = self.flat[(self.starts[rows, None] + np.arange(real.shape[1]))[real]]
        return torch.from_numpy(ids).to(device)

    def batches(self, size: int, rng: np.random.Generator, rows: Rows | None = None) -> list[Rows]:
        """Deal `rows` (all by default, repeats allowed) into shuffled batches of similar length."""
        shuffled = rng.permutation(np.arange(len(self)) if rows is None else rows)
        dealt = []
        for first in range(0, len(shuffled), size * BATCHES_A_POOL):
            pool = shuffled[first : first + size * BATCHES_A_POOL]
            pool = pool[self.lengths(pool).argsort(kind="stable")]
            dealt += [pool[start : start + size] for start in range(0, len(pool), size)]
        return [dealt[place] for place in rng.permutation(len(dealt))]
