"""Tables of edges and of ratings, read as the corpus stage reads its own."""

import re
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import Any, Literal

import msgspec
import pandas as pd

from nicofilter.errors import NicofilterError
from nicofilter.formats.records import column_key
from nicofilter_trainer.corpus.rows import Source
from nicofilter_trainer.corpus.tables import read_records
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step

Name = str | int
_SHOWN_BAD_ROWS = 20
_YEAR_FIRST = re.compile(r"\s*\d{4}[-/]")


class Table(StageSettings):
    path: str
    """A file or a folder under `--data`: JSON Lines, CSV or Parquet."""
    format: Literal["jsonl", "csv", "parquet"] | None = None
    encoding: str = "utf-8-sig"
    columns: dict[str, str] = {}
    """The file's own names for the fields."""
    since: date | None = None
    """Keep the rows whose `time` is on this day or later."""
    before: date | None = None


@lru_cache(10_000)
def _moment(text: str) -> datetime:
    if not _YEAR_FIRST.match(text):
        raise ValueError("write the time with its year first, as in 2022-04-01")
    moment = pd.Timestamp(text).to_pydatetime(warn=False)
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def read_frame(step: Step, table: Table, shape: type[msgspec.Struct]) -> pd.DataFrame:
    """A column for each field of `shape`. Bad rows are counted and reported with their place."""
    fields = shape.__struct_fields__
    if unknown := set(table.columns) - set(fields):
        raise NicofilterError(f"{step.name}: columns has {min(unknown)}; choose from {', '.join(fields)}.")
    names = [column_key(table.columns.get(field, field)) for field in fields]
    bad: list[dict[str, str]] = []

    def convert(record: dict[str, Any]) -> tuple[Any, ...] | None:
        given = {
            field: value
            for field, name in zip(fields, names, strict=True)
            if (value := record.get(name)) not in ("", None)
        }
        if "time" in given:
            given["time"] = _moment(str(given["time"]))
        if table.since or table.before:
            if "time" not in given:
                raise ValueError("it has no time")
            if not (table.since or date.min) <= given["time"].date() < (table.before or date.max):
                return None
        return msgspec.structs.astuple(msgspec.convert(given, shape, strict=False))

    def complain(place: str, cause: object) -> None:
        bad.append({"place": place, "cause": str(cause)})

    source = Source(format=table.format, encoding=table.encoding)
    rows = list(filter(None, read_records(step.data_path(table.path), source, names, convert, complain)))
    if not rows:
        cause = "{place}: {cause}".format(**bad[0]) if bad else "none matched"
        raise NicofilterError(
            f"{table.path} gave no rows ({cause}). Check the columns and days of {step.name}."
        )
    if bad:
        step.report.table(f"Bad rows in {table.path}: {len(bad)}", bad[:_SHOWN_BAD_ROWS])
    frame = pd.DataFrame(rows, columns=fields, dtype=object)
    # An id may be a number in one file and text in another.
    ids = [field.name for field in msgspec.structs.fields(shape) if field.type in (Name, Name | None)]
    return frame.astype(dict.fromkeys(ids, "string")).infer_objects()
