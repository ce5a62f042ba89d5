"""The `examples` stage: joins labels to their texts, and adds model-written and weakly labelled ones."""

from pathlib import Path

import pandas as pd

from nicofilter.text import fold
from nicofilter_trainer.corpus.table import CORPUS, read_corpus, scan_corpus
from nicofilter_trainer.corpus.written import read_written
from nicofilter_trainer.network import GENRES
from nicofilter_trainer.nuisance.labels import key_of, read_labels
from nicofilter_trainer.nuisance.lexicons import Lexicon, read_lexicon
from nicofilter_trainer.nuisance.mentions import neutral_mentions
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step

WRITTEN = "written"
LEXICON = "lexicon"
MENTION = "mention"
_COLUMNS = ["text", "folded", "source", "split", "series", "stratum", "toxicity", "off_topic", "tags"]


class Settings(StageSettings):
    corpus: str = "corpus"
    labelled: list[str] = []
    """JSON Lines files under `--data`, with `text`, `toxicity` and `off_topic`. They are only trained on."""
    lexicons: list[Lexicon] = []
    mentions: dict[str, int] = {}
    """How many neutral mentions of groups to make from each source of polite text."""


def read_examples(folder: Path, split: str) -> pd.DataFrame:
    """`_COLUMNS` and `genre`. `tags` is space-separated. What nobody labelled is null."""
    return pd.read_parquet(folder / CORPUS, filters=[("split", "==", split)])


def _joined(corpus: Path, labels: pd.DataFrame) -> pd.DataFrame:
    """Each label with the first text of its own split that has its hash."""
    keys = set(labels["key"])
    found = []
    for batch in scan_corpus(corpus, ["text", "folded", "source", "split", "series"]):
        rows = batch.to_pandas().assign(key=list(map(key_of, batch["text"].to_pylist())))
        found.append(rows[[key in keys for key in rows["key"].tolist()]].drop_duplicates(["key", "split"]))
    return labels.merge(pd.concat(found).drop_duplicates(["key", "split"]), on=["key", "split"])


def _given(path: Path) -> pd.DataFrame:
    given = pd.read_json(path, lines=True, encoding="utf-8-sig", dtype={"text": str})
    return given[["toxicity", "off_topic"]].assign(key=given["text"].map(key_of), split="train")


def _written() -> pd.DataFrame:
    written = pd.DataFrame(read_written())
    return written.assign(
        tags=written["tags"].str.join(" "), source=WRITTEN, stratum=written["file"].str.split("-").str[0]
    )


def _subject(tags: str) -> str | None:
    return next((tag for tag in tags.split() if tag in GENRES), None)


def run(step: Step, settings: Settings) -> None:
    labels = pd.concat([read_labels(), *(_given(step.data_path(path)) for path in settings.labelled)])
    corpus = step.input(settings.corpus)
    real = _joined(corpus, labels)
    lexicons = [
        read_lexicon(step.data_path(lexicon.path), lexicon).assign(source=LEXICON)
        for lexicon in settings.lexicons
    ]
    mentions = [
        neutral_mentions(
            read_corpus(corpus, ["text"], "train", [source])["text"].to_pylist(), count, step.seed
        )
        for source, count in settings.mentions.items()
    ]
    made = [table.assign(source=WRITTEN, stratum=MENTION) for table in mentions]
    added = pd.concat([_written(), *made, *lexicons], ignore_index=True).assign(split="train")
    added["folded"] = fold(added["text"].tolist())
    if not (real["split"] == "dev").any():
        # With no real dev comments, the written ones that the corpus holds out set the thresholds.
        held = read_corpus(corpus, ["folded"], "test", [WRITTEN])["folded"].to_pylist()
        added.loc[added["folded"].isin(held), ["split", "stratum"]] = "dev", "uniform"
    examples = pd.concat([real[real["source"] != WRITTEN], added], ignore_index=True)[_COLUMNS]
    examples = examples[(examples["split"] != "train") | ~examples.duplicated(["folded", "split"])]
    examples["genre"] = examples["tags"].map(_subject, na_action="ignore")
    examples.to_parquet(step.folder / CORPUS, index=False)

    counts = examples.assign(toxic=examples["toxicity"] > 0, level_2=examples["toxicity"] > 1).groupby(
        ["split", "source"], as_index=False
    )
    summary = counts.agg(
        texts=("text", "size"),
        toxic=("toxic", "sum"),
        level_2=("level_2", "sum"),
        off_topic=("off_topic", lambda flags: int(flags.sum())),
        with_subject=("genre", "count"),
    )
    step.report.table("Examples", summary.to_dict("records"))
    step.report.text(f"{len(real)} of {len(labels)} labels found their text in the corpus.")
