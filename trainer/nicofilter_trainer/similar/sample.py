"""A random sample of a corpus's distinct training texts."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd

from nicofilter.errors import NicofilterError
from nicofilter_trainer.corpus.table import scan_corpus


def sample_texts(corpus: Path, sizes: Mapping[str, int]) -> Iterator[tuple[str, str]]:
    """(text, author), for each source's texts with the smallest hashes. A text with no author is its own."""
    samples: dict[str, pd.DataFrame] = {}
    for batch in scan_corpus(corpus, ["source", "text", "author"], "train", list(sizes)):
        for source, rows in batch.to_pandas().groupby("source"):
            hashed = rows.assign(hash=pd.util.hash_array(rows["text"].to_numpy(object), categorize=False))
            both = pd.concat([samples.get(source), hashed]).drop_duplicates("hash")
            samples[source] = both.nsmallest(sizes[source], "hash")
    if missing := sizes.keys() - samples.keys():
        raise NicofilterError(f"The corpus has no training text from {', '.join(sorted(missing))}.")
    for rows in samples.values():
        yield from zip(rows["text"], rows["author"].fillna(rows["text"]), strict=True)
