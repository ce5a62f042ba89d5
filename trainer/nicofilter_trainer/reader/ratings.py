"""The `ratings` stage: reads readers' ratings of comments, cleans the texts and splits them."""

import re
from datetime import date, datetime
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
import pandas as pd

from nicofilter.errors import NicofilterError
from nicofilter_trainer.commenter.tables import Name, Table, read_frame
from nicofilter_trainer.corpus.cleaning import normalised
from nicofilter_trainer.reader.survey import simulated_survey
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step

PERIODS = ("feedback", "train", "dev", "test")
DISLIKED = 4
"""The lowest rating that counts as a dislike."""
_RATINGS = "ratings.parquet"
_HASHTAG = re.compile(r"#\w+")
_MENTION = re.compile(r"@[0-9A-Za-z_]+")


class _Comment(msgspec.Struct):
    text: Name
    reader: Name | None = None
    author: Name | None = None
    news: Name | None = None
    page: Name | None = None
    time: datetime | None = None


class _Rated(_Comment, kw_only=True):
    rating: Annotated[float, msgspec.Meta(ge=1, le=5)]


class _Scored(_Comment, kw_only=True):
    score: int


class _Page(msgspec.Struct):
    page: Name
    news: Name


class Settings(StageSettings):
    table: Table | None = None
    """`text` and `rating`, and perhaps `reader`, `author`, `news`, `page` and `time`. Else, the sample."""
    pages: Table | None = None
    """The `news` of each `page`."""
    blocked_at: int | None = None
    """Read a shared-NG `score` instead of a rating: 5 at this score or below, and 1 above it."""
    clean: bool = False
    """Apply the paper's section 4.1.2."""
    starts: tuple[date, date, date] | None = None
    """The first days of the train, dev and test periods. What comes before them is the readers' feedback."""
    folds: Annotated[int, msgspec.Meta(ge=3)] = 5
    """Without `starts`, the comments are dealt into folds. The first is dev, and the rest are test."""

    def __post_init__(self) -> None:
        if self.starts and sorted(self.starts) != list(self.starts):
            raise ValueError("starts must be in order")


def _plain(text: str, unwanted: re.Pattern[str]) -> str:
    """Without URLs, `unwanted`, symbols and emoji."""
    text = unwanted.sub("", normalised(text))
    return " ".join("".join(letter for letter in text if letter.isalnum() or letter.isspace()).split())


def clean_news(text: str) -> str:
    return _plain(text, _HASHTAG)


def clean_reply(text: str) -> str:
    return _plain(text, _MENTION)


def read_ratings(folder: Path) -> pd.DataFrame:
    """In order of time. `pair` numbers each distinct news and text, and `part` is a period or a fold."""
    if not (folder / _RATINGS).is_file():
        raise NicofilterError(f"The step {folder.name} makes no ratings. Name a ratings step.")
    return pd.read_parquet(folder / _RATINGS)


def _read(step: Step, settings: Settings) -> pd.DataFrame:
    if not settings.table:
        return simulated_survey().ratings
    if settings.blocked_at is None:
        ratings = read_frame(step, settings.table, _Rated)
    else:
        ratings = read_frame(step, settings.table, _Scored)
        ratings["rating"] = np.where(ratings.pop("score") <= settings.blocked_at, 5.0, 1.0)
    if settings.pages:
        pages = read_frame(step, settings.pages, _Page).drop_duplicates("page").set_index("page")
        ratings["news"] = ratings["page"].map(pages["news"])
    return ratings.fillna({"news": "", "reader": ""})


def run(step: Step, settings: Settings) -> None:
    ratings = _read(step, settings).sort_values("time", kind="stable", ignore_index=True)
    if settings.clean:
        ratings["news"], ratings["text"] = ratings["news"].map(clean_news), ratings["text"].map(clean_reply)
    ratings["pair"] = ratings.groupby(["news", "text"], sort=False).ngroup()
    if settings.starts:
        if undated := ratings["time"].isna().sum():
            raise NicofilterError(f"{undated} ratings have no time. Name its column, or remove starts.")
        ratings["part"] = np.array(PERIODS)[
            pd.to_datetime(settings.starts).searchsorted(ratings["time"], "right")
        ]
        if empty := [period for period in PERIODS[1:] if not ratings["part"].eq(period).any()]:
            raise NicofilterError(f"No rating falls in the {empty[0]} period. Check starts.")
    else:
        comments, distinct = pd.factorize(ratings["text"])
        folds = np.random.default_rng(step.seed).permutation(len(distinct)) % settings.folds
        ratings["part"] = folds[comments].astype(str)
    ratings.to_parquet(step.folder / _RATINGS)
    parts = ratings.assign(disliked=ratings["rating"] >= DISLIKED).groupby("part", sort=not settings.starts)
    summary = parts.agg(
        ratings=("rating", "size"),
        texts=("pair", "nunique"),
        readers=("reader", "nunique"),
        authors=("author", "nunique"),
        disliked=("disliked", "mean"),
    )
    step.report.table("Ratings", summary.reset_index().to_dict("records"))
