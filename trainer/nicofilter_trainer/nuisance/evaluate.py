"""The `evaluate` stage: measures the exported bundle through the real filter, and writes its model card."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from nicofilter.core import Comment, Page
from nicofilter.filter import Filter
from nicofilter.model.bundle import Model
from nicofilter.model.manifest import MODEL_CARD
from nicofilter.profile import Profile
from nicofilter_trainer.nuisance.examples import read_examples
from nicofilter_trainer.nuisance.metrics import ordinary, ranking, weights
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step
from nicofilter_trainer.topic.selective import Answers
from nicofilter_trainer.topic.stage import PAPER_GENRES

Figures = dict[str, float]
_CARDS = Path(__file__).parents[1] / "recipes"


class Settings(StageSettings):
    export: str = "export"
    examples: str = "examples"
    split: Literal["dev", "test"] = "test"
    genres: str | None = None
    """JSON Lines under `--data`, with `text`, `genre` and `toxicity`. Even lines are dev, odd are test."""
    words: str | None = None
    """A word list under `--data`, as the baseline."""
    card: str | None = None
    """A model card, absolute or beside the built-in recipes, in which `{figures}` stands for the table."""


def _judged(judge: Filter, texts: pd.Series, genres: pd.Series, titles: pd.Series) -> pd.DataFrame:
    """The verdicts at default settings, each text on the page that has its genre and title."""
    verdicts: list[dict[str, object]] = []
    for (genre, title), group in texts.groupby([genres, titles]):
        page = Page("niconico", title, title or None, genre)
        comments = [Comment(str(row), text) for row, text in group.items()]
        verdicts += map(msgspec.structs.asdict, judge.classify(page, comments, detail=True))
    table = pd.DataFrame(verdicts)
    return table.set_index(table["id"].astype(int)).loc[texts.index]


def _hidden(sample: pd.DataFrame, hide: np.ndarray) -> Figures:
    groups = {
        "ordinary": ordinary(sample),
        "level 2": sample["toxicity"] == 2,
        "all toxic": sample["toxicity"] > 0,
        "off-topic": sample["off_topic"] == 1,
    }
    return {
        f"Hidden by default: {name}": np.average(hide[rows], weights=weights(sample)[rows])
        for name, rows in groups.items()
    }


def _on_danmaku(judge: Filter, sample: pd.DataFrame, words: list[str]) -> tuple[Figures, Figures]:
    verdicts = _judged(judge, sample["text"], pd.Series("anime", sample.index), sample["series"])
    ours = ranking(sample, verdicts["toxicity"].to_numpy(), verdicts["off_topic"].to_numpy())
    return ours | _hidden(sample, verdicts["hide"].to_numpy()), _hidden(sample, _listed(sample, words))


def _on_genres(judge: Filter, sample: pd.DataFrame, words: list[str]) -> tuple[Figures, Figures]:
    has_genre = sample["genre"].isin(PAPER_GENRES)
    verdicts = _judged(judge, sample["text"], sample["genre"], pd.Series("", sample.index))
    shares = pd.DataFrame(verdicts["genres"][has_genre].tolist())[list(PAPER_GENRES)].to_numpy()
    truth = sample["genre"][has_genre].map(PAPER_GENRES.index).to_numpy()
    answers = Answers(truth, shares.argmax(1), -verdicts["abstain"][has_genre].to_numpy())

    def shared(hide: np.ndarray, toxicity: np.ndarray) -> Figures:
        return {
            "Harmless hidden on a page of their own genre": hide[
                has_genre & (sample["toxicity"] == 0)
            ].mean(),
            "Toxicity AUC on other genres and forum posts": roc_auc_score(sample["toxicity"] > 0, toxicity),
        }

    ours = {
        "Six genres: accuracy": answers.scores(1)["accuracy"],
        "Six genres: accuracy at coverage 0.7": answers.scores(0.7)["accuracy"],
        "Six genres: macro F": answers.scores(1)["F"],
    }
    listed = _listed(sample, words)
    return ours | shared(verdicts["hide"].to_numpy(), verdicts["toxicity"].to_numpy()), shared(listed, listed)


def _listed(sample: pd.DataFrame, words: list[str]) -> np.ndarray:
    return np.array([any(word in text for word in words) for text in sample["text"].str.lower().tolist()])


def _markdown(ours: Mapping[str, float], baseline: Mapping[str, float]) -> str:
    lines = ["| Measure | This model | Word list |", "|---|---|---|"]
    for name, value in ours.items():
        style = ".1%" if "idden" in name else ".3f"
        lines.append(
            f"| {name} | {value:{style}} | {format(baseline[name], style) if name in baseline else ''} |"
        )
    return "\n".join(lines)


def run(step: Step, settings: Settings) -> None:
    step.input(settings.export)
    judge = Filter(Model(step.out), Profile())
    words = step.data_path(settings.words).read_text(encoding="utf-8-sig").split() if settings.words else []
    results = []
    if len(sample := read_examples(step.input(settings.examples), settings.split)):
        results.append(_on_danmaku(judge, sample, words))
    if settings.genres:
        sample = pd.read_json(step.data_path(settings.genres), lines=True, dtype={"text": str})
        results.append(_on_genres(judge, sample.iloc[int(settings.split == "test") :: 2], words))
    if not results:
        step.report.text(f"The corpus has no labelled {settings.split} comments, so nothing was measured.")
        return
    ours = {name: value for figures, _ in results for name, value in figures.items()}
    baseline = {name: value for _, figures in results for name, value in figures.items() if words}
    rows = [{"measure": name, "bundle": ours[name], "word list": baseline.get(name, "")} for name in ours]
    step.report.table(f"On the {settings.split} split", rows)
    if settings.card:
        card = (_CARDS / settings.card).read_text(encoding="utf-8")
        (step.out / MODEL_CARD).write_text(
            card.replace("{figures}", _markdown(ours, baseline)), encoding="utf-8"
        )
