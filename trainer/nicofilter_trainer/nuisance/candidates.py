"""The `candidates` stage: sheets of the unlabelled comments that would teach the most.

It draws in several ways, since a model's own suspects hold only what it already knows.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from nicofilter_trainer.corpus.table import read_corpus
from nicofilter_trainer.loop import Count
from nicofilter_trainer.nuisance.examples import WRITTEN, read_examples
from nicofilter_trainer.nuisance.labels import key_of
from nicofilter_trainer.nuisance.targets import OFF_TOPIC, TOXIC
from nicofilter_trainer.nuisance.teachers import consensus
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step

_SHARES = {"toxic": 0.4, "author": 0.25, "off": 0.15, "blocked": 0.1, "uniform": 0.1}
_SHEET_LINES = 1250
_LONGEST_LINE = 150


class Settings(StageSettings):
    teachers: list[str]
    corpus: str = "corpus"
    examples: str = "examples"
    sources: list[str] = []
    count: Count = 10_000


def _write_sheet(path: Path, rows: pd.DataFrame) -> None:
    """The .txt is read by the labeller. The .keys beside it ties each line to its text's hash."""
    lines, keys = [], []
    for series, group in rows.groupby(rows["series"].fillna(rows["source"] + " (no video)")):
        lines += [f"## {series}", *(" ".join(text.split())[:_LONGEST_LINE] for text in group["text"])]
        keys += ["", *(group["text"].map(key_of) + " " + group["stratum"])]
    path.with_suffix(".txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    path.with_suffix(".keys").write_text("\n".join(keys) + "\n", encoding="utf-8")


def run(step: Step, settings: Settings) -> None:
    columns = ["text", "folded", "source", "series", "author", "score"]
    pool = read_corpus(step.input(settings.corpus), columns, "train", settings.sources).to_pandas()
    pool = pool.drop_duplicates("folded").reset_index(drop=True)
    scores = consensus(step, settings.teachers, pool["folded"].tolist()).nuisance.numpy()
    toxic = pd.Series(scores[:, TOXIC])
    by_author = toxic.groupby(pool["author"])
    record = (by_author.transform("sum") - toxic + 0.06) / (by_author.transform("size") + 2)
    promise = {
        "toxic": toxic,
        "author": toxic * record,
        "off": pd.Series(scores[:, OFF_TOPIC]),
        "blocked": toxic * -pool["score"].clip(lower=-5000),
        "uniform": pd.Series(np.random.default_rng(step.seed).random(len(pool))),
    }
    examples = read_examples(step.input(settings.examples), "train")
    open_rows = ~pool["folded"].isin(examples["folded"][examples["source"] != WRITTEN])
    for stratum, share in _SHARES.items():
        drawn = promise[stratum][open_rows].dropna().nlargest(round(settings.count * share)).index
        pool.loc[drawn, "stratum"] = stratum
        open_rows[drawn] = False
    chosen = pool.dropna(subset="stratum").sample(frac=1, random_state=step.seed)
    for number, start in enumerate(range(0, len(chosen), _SHEET_LINES)):
        _write_sheet(step.folder / f"sheet-{number:03}", chosen.iloc[start : start + _SHEET_LINES])
    step.report.table(f"Sheets in {step.folder}", [chosen["stratum"].value_counts().to_dict()])
