"""Groups tokenised texts into padded batches."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]

_BATCH_TOKENS = 2048
_MOST_PADDING = 1.3


def batches(pieces: Sequence[Sequence[int]], pad_id: int, max_tokens: int) -> Iterator[tuple[Ids, Ids]]:
    """Yield (rows, ids): texts of similar length, padded to one width of at least 1."""
    sizes = np.fromiter(map(len, pieces), np.int64, len(pieces))
    flat = np.fromiter(chain(*pieces, [pad_id]), np.int64, sizes.sum() + 1)
    starts = sizes.cumsum() - sizes
    sizes = np.minimum(sizes, max_tokens)
    order = sizes.argsort(kind="stable")
    ordered = sizes[order]
    first = 0
    while first < len(order):
        widest = int(ordered[first] * _MOST_PADDING) + 1
        last = min(int(ordered.searchsorted(widest, "right")), first + _BATCH_TOKENS // widest + 1)
        rows = order[first:last]
        columns = np.arange(max(ordered[last - 1], 1))
        yield rows, flat[np.where(columns < sizes[rows, None], starts[rows, None] + columns, -1)]
        first = last
