"""The table that a corpus step writes, and that later steps read."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

CORPUS = "corpus.parquet"
SCHEMA = pa.schema(
    [
        *[(name, pa.string()) for name in ("text", "author", "video", "series", "genre")],
        *[(name, pa.int64()) for name in ("at_ms", "score")],
        *[(name, pa.string()) for name in ("folded", "source", "split")],
    ]
)
"""The fields of `Row`, then the folded text, the source's name, and train, dev or test."""
BATCH_ROWS = 50_000


def scan_corpus(
    folder: Path, columns: Sequence[str], split: str | None = None, sources: Sequence[str] = ()
) -> Iterator[pa.RecordBatch]:
    """Stream a step's corpus in its own order: one split or all, and some sources or all."""
    needed = {*columns, *["split"] * bool(split), *["source"] * bool(sources)}
    with pq.ParquetFile(folder / CORPUS) as file:
        for batch in file.iter_batches(BATCH_ROWS, columns=sorted(needed)):
            if split:
                batch = batch.filter(pc.field("split") == split)
            if sources:
                batch = batch.filter(pc.field("source").isin(sources))
            if len(batch):
                yield batch.select(columns)


def read_corpus(
    folder: Path, columns: Sequence[str], split: str | None = None, sources: Sequence[str] = ()
) -> pa.Table:
    """What `scan_corpus` streams, in memory."""
    batches = list(scan_corpus(folder, columns, split, sources))
    return pa.Table.from_batches(batches) if batches else SCHEMA.empty_table().select(columns)
