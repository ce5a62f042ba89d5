"""The model-labelled comments in `labels/`. A label holds a hash of its text, never the text."""

import hashlib
from pathlib import Path

import pandas as pd

LABELS = Path(__file__).parents[1] / "labels"
COLUMNS = ["key", "stratum", "toxicity", "off_topic", "tags"]
SAMPLES = ("dev", "test")
"""These two files are stratified samples of the held-out series. Every other file is for training."""


def key_of(text: str) -> str:
    return hashlib.sha256(text.strip().encode("utf-8", "replace")).hexdigest()[:16]


def read_labels() -> pd.DataFrame:
    """`COLUMNS` and `split`. Where two training files label one text, the later one in name order holds."""
    tables = [
        pd.read_csv(path, sep="\t", dtype={"key": str, "tags": str}, keep_default_na=False).assign(
            split=path.stem if path.stem in SAMPLES else "train"
        )
        for path in sorted(LABELS.glob("*.tsv"))
    ]
    labels = pd.concat(tables, ignore_index=True)
    return labels[(labels["split"] != "train") | ~labels.duplicated(["key", "split"], keep="last")]
