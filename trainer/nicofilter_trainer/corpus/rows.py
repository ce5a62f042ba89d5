"""What every reader takes and gives."""

from collections.abc import Callable
from datetime import date
from typing import Annotated, Literal, NamedTuple

import msgspec

from nicofilter_trainer.corpus.categories import genre_of
from nicofilter_trainer.recipe import StageSettings

Format = Literal[
    "jsonl", "csv", "parquet", "nvcomment", "nii", "nicopedia-articles", "nicopedia-boards", "written"
]
Cleaning = Literal["comments", "articles", "boards"]

Complain = Callable[[str, object], None]
"""Called with the place and the cause of each bad row."""


class Row(NamedTuple):
    text: str
    author: str | None = None
    video: str | None = None
    series: str | None = None
    genre: str | None = None
    at_ms: int | None = None
    score: int | None = None


class Source(StageSettings):
    """One table under `[corpus.sources]`."""

    path: str = "."
    """A file or a folder, under `--data`."""
    format: Format | None = None
    """Without it, each file's suffix says whether it is JSON Lines, CSV or Parquet."""
    encoding: str = "utf-8-sig"
    columns: dict[str, str] = {}
    """The file's own names for the fields of `Row`."""
    videos: str | None = None
    """A table with a `video` column, and the `series` or `genre` of each."""
    genre: str | None = None
    """The genre of rows that have none."""
    genres: list[str] = []
    """Keep only these genres."""
    uploaded: tuple[date, date] | None = None
    """Keep only NII videos uploaded between these days, both included."""
    clean: Cleaning | None = None
    per_genre: Annotated[int, msgspec.Meta(ge=1)] | None = None
    """Keep a random sample of this many texts of each genre."""

    def __post_init__(self) -> None:
        for genre in filter(None, [self.genre, *self.genres]):
            if genre_of(genre) != genre:
                raise ValueError(f"{genre} is not one of nicofilter's genres")
        if self.uploaded and self.format != "nii":
            raise ValueError("only an nii source has upload dates")
        if unknown := set(self.columns) - set(Row._fields):
            raise ValueError(f"columns has {', '.join(unknown)}; choose from {', '.join(Row._fields)}")


def milliseconds(value: int | None, unit: int = 1) -> int | None:
    """A playback position, or None for the absurd ones that real files hold."""
    return value * unit if value is not None and abs(value * unit) < 2**31 else None
