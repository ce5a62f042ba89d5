"""Weak genre labels, from word lists and from texts on one subject."""

from pathlib import Path

import pandas as pd

from nicofilter_trainer.recipe import StageSettings

_FEWEST_CHANNELS = 4
_FEWEST_USES = 15
_TYPICAL_SHARE = 0.6


class Lexicon(StageSettings):
    path: str
    """JSON Lines with `text` and `label`, or TUBELEX's table of word counts by category (.tsv)."""
    genres: dict[str, str]
    """Our genre for each of its labels or categories. The rest are left out."""
    most: int = 3000
    """The most texts to take of each genre."""


def _typical_words(path: Path) -> pd.DataFrame:
    """The words that one category uses far more than the others, allowing for the categories' sizes."""
    table = pd.read_csv(path, sep="\t", quoting=3, keep_default_na=False)
    counts = table.filter(like="count:").rename(columns=lambda name: name.removeprefix("count:"))
    rates = counts / counts.sum()
    typical = (
        (rates.max(axis=1) > _TYPICAL_SHARE * rates.sum(axis=1))
        & (table["channels"] >= _FEWEST_CHANNELS)
        & (table["count"] >= _FEWEST_USES)
    )
    return pd.DataFrame({"text": table["word"], "label": rates.idxmax(axis=1)})[typical]


def read_lexicon(path: Path, lexicon: Lexicon) -> pd.DataFrame:
    """`text`, and its genre as `tags`."""
    table = _typical_words(path) if ".tsv" in path.suffixes else pd.read_json(path, lines=True, dtype=False)
    table = table.assign(tags=table["label"].map(lexicon.genres)).dropna(subset="tags")
    table = table[table["text"].str.len() > 1].sample(frac=1, random_state=0)
    return table.groupby("tags").head(lexicon.most)[["text", "tags"]]
