"""A pretraining corpus of any size: tokenised on disk, and dealt into batches as they are needed."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from nicofilter.model.tokenizer import Tokenizer
from nicofilter_trainer.pieces import BATCHES_A_POOL, Pieces, Rows


def tokenise_to_disk(
    texts: Iterable[Sequence[str]], tokenizer: Tokenizer, pad_id: int, max_tokens: int, folder: Path
) -> Pieces:
    folder.mkdir(exist_ok=True)
    written = 0
    with (folder / "flat").open("wb") as flat, (folder / "starts").open("wb") as starts:
        for batch in texts:
            pieces = Pieces.of(tokenizer.encode(batch), pad_id, max_tokens)
            pieces.flat.tofile(flat)
            (pieces.starts[:-1] + written).tofile(starts)
            written += len(pieces.flat)
        np.array([written], np.int64).tofile(starts)
        # An empty file can't be mapped.
        np.array([pad_id], np.int32).tofile(flat)
    return Pieces(
        np.memmap(folder / "flat", np.int32, "r"), np.memmap(folder / "starts", np.int64, "r"), pad_id
    )


class Epoch(Sequence[Rows]):
    """Every text once, in batches of similar length, without a list of all the texts.

    Pool `p` holds every text whose number is `p` modulo the number of pools, so it spans the corpus.
    """

    def __init__(self, pieces: Pieces, batch_size: int, rng: np.random.Generator) -> None:
        self._pieces = pieces
        self._batch_size = batch_size
        self._pools = rng.permutation(-(-len(pieces) // (batch_size * BATCHES_A_POOL)))
        self._each = min(-(-len(pieces) // (batch_size * max(len(self._pools), 1))), BATCHES_A_POOL)
        self._seed = int(rng.integers(2**32))
        self._pool = -1
        self._batches: list[Rows] = []

    def __len__(self) -> int:
        return len(self._pools) * self._each

    def __getitem__(self, place: int) -> Rows:  # type: ignore[override]
        pool, within = divmod(place, self._each)
        if pool != self._pool:
            rows = np.arange(self._pools[pool], len(self._pieces), len(self._pools))
            self._batches = self._pieces.batches(
                self._batch_size, np.random.default_rng([self._seed, pool]), rows
            )
            self._pool = pool
        # A pool can be one batch short of the others.
        return self._batches[within % len(self._batches)]
