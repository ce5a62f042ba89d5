"""The Past Comments variant's commenter vector."""

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional

from nicofilter_trainer.pieces import Rows

_ROWS_AT_ONCE = 20_000


def past_vectors(ratings: pd.DataFrame, rows: Rows, vectors: np.ndarray, most: int) -> Tensor:
    """For `rows`, the mean vector of the author's latest comments from strictly earlier, and their number."""
    written = ratings.dropna(subset=["author", "time"]).drop_duplicates(["author", "pair"])
    authors = pd.Index(written["author"].unique())
    moments, times = pd.factorize(ratings["time"], sort=True)
    first_keys = authors.get_indexer(ratings["author"]).astype(np.int64) * (len(times) + 1)
    keys = first_keys + moments.clip(0)
    order = written.index.to_numpy()[keys[written.index].argsort(kind="stable")]
    sorted_keys, pairs = keys[order], ratings["pair"].to_numpy()[order]

    table = torch.from_numpy(vectors)
    means = []
    for some in np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1):
        ends = sorted_keys.searchsorted(keys[some])
        counts = np.minimum(ends - sorted_keys.searchsorted(first_keys[some]), most)
        places = (ends[:, None] - 1 - np.arange(most))[np.arange(most) < counts[:, None]]
        starts, sizes = torch.from_numpy(counts.cumsum() - counts), torch.from_numpy(counts)[:, None]
        sums = functional.embedding_bag(torch.from_numpy(pairs[places]), table, starts, mode="sum")
        means.append(torch.cat([sums / sizes.clamp(min=1), sizes.log1p().to(sums.dtype)], 1))
    return torch.cat(means)
