"""JSON Lines, CSV and Parquet files with a `text` column."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from nicofilter.errors import NicofilterError
from nicofilter.formats.records import column_key, csv_records, find_header, json_records
from nicofilter_trainer.corpus.files import DAMAGE, files_under, open_bytes, suffix
from nicofilter_trainer.corpus.rows import Complain, Row, Source, milliseconds

_FORMATS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".tsv": "csv", ".parquet": "parquet"}

T = TypeVar("T")
Records = Iterator[tuple[int, dict[str, Any]]]


class _Fields(msgspec.Struct):
    text: str | int | float | None = None
    author: str | int | None = None
    video: str | int | None = None
    series: str | int | None = None
    genre: str | None = None
    at_ms: int | None = None
    score: int | None = None


def _no_column(path: Path, name: str) -> NicofilterError:
    return NicofilterError(f'{path} has no column "{name}". Rename yours, or name it in `columns`.')


def _jsonl(path: Path, source: Source, names: list[str], complain: Complain) -> Records:
    def at_line(number: int, cause: object) -> None:
        undecoded = isinstance(cause, UnicodeError)
        complain(f"{path}:{number}", f"not {source.encoding}; set its encoding" if undecoded else cause)

    with io.TextIOWrapper(open_bytes(path), source.encoding, "surrogateescape") as lines:
        for record in json_records(lines, at_line):
            yield record.first_line, record.fields


def _csv(path: Path, source: Source, names: list[str], complain: Complain) -> Records:
    with io.TextIOWrapper(open_bytes(path), source.encoding, newline="") as lines:
        if not (header := find_header(lines, names[0])):
            raise _no_column(path, names[0])
        for record in csv_records(lines, header, lambda number, cause: complain(f"{path}:{number}", cause)):
            yield record.first_line, record.fields


def _parquet(path: Path, source: Source, names: list[str], complain: Complain) -> Records:
    with pq.ParquetFile(path) as file:
        wanted = [name for name in file.schema_arrow.names if column_key(name) in names]
        if names[0] not in map(column_key, wanted):
            raise _no_column(path, names[0])
        batches = (
            batch.rename_columns(list(map(column_key, wanted)))
            for batch in file.iter_batches(8192, None, wanted)
        )
        yield from enumerate((record for batch in batches for record in batch.to_pylist()), 1)


_READERS = {"jsonl": _jsonl, "csv": _csv, "parquet": _parquet}


def _row(record: dict[str, Any], names: list[str]) -> Row:
    if names[0] not in record:
        raise ValueError(f'no "{names[0]}"')
    given = {
        field: value
        for field, name in zip(Row._fields, names, strict=True)
        if (value := record.get(name)) != ""
    }
    fields = msgspec.convert(given, _Fields, strict=False)
    text, author, video, series = (
        value if value is None else str(value).strip()
        for value in (fields.text, fields.author, fields.video, fields.series)
    )
    if fields.score and abs(fields.score) >= 2**31:
        raise ValueError("the score is out of range")
    return Row(text or "", author, video, series, fields.genre, milliseconds(fields.at_ms), fields.score)


def read_records(
    path: Path, source: Source, names: list[str], convert: Callable[[dict[str, Any]], T], complain: Complain
) -> Iterator[T]:
    """Read one file, or all the tables in a folder.

    `names` are the wanted columns in lower case, and the first is required. `convert` turns a record
    into a row, or raises ValueError for a bad one.
    """
    for file in files_under(path):
        kind = _FORMATS.get(suffix(file))
        if path.is_dir() and (not kind or source.format not in (None, kind)):
            continue
        if not (kind := source.format or kind):
            raise NicofilterError(f"The name of {file} doesn't say what it holds. Set the source's format.")
        try:
            for number, record in _READERS[kind](file, source, names, complain):
                try:
                    yield convert(record)
                except ValueError as error:
                    complain(f"{file}:{number}", error)
        except (UnicodeError, LookupError) as error:
            raise NicofilterError(
                f'{file} is not {source.encoding}. Set its encoding: "cp932" for Shift_JIS, or "utf-16".'
            ) from error
        except (*DAMAGE, pa.ArrowInvalid) as error:
            complain(str(file), error)


def read_tables(path: Path, source: Source, complain: Complain) -> Iterator[Row]:
    names = [column_key(source.columns.get(field, field)) for field in Row._fields]
    return read_records(path, source, names, lambda record: _row(record, names), complain)
