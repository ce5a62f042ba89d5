"""JSON Lines, CSV and Parquet files with a `text` column."""

import csv
import io
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from nicofilter.errors import NicofilterError
from nicofilter_trainer.corpus.files import DAMAGE, files_under, open_bytes, suffix
from nicofilter_trainer.corpus.rows import Complain, Row, Source, milliseconds

_FORMATS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".tsv": "csv", ".parquet": "parquet"}
_HEADER_LINES = 20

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


def _key(name: str) -> str:
    return "_".join(name.lower().replace("-", " ").split())


def _no_column(path: Path, name: str) -> NicofilterError:
    return NicofilterError(f'{path} has no column "{name}". Rename yours, or name it in `columns`.')


def _jsonl(path: Path, source: Source, names: list[str], complain: Complain) -> Records:
    with io.TextIOWrapper(open_bytes(path), source.encoding, "surrogateescape") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                record = msgspec.json.decode(line, type=dict[str, Any])
                yield number, {_key(name): value for name, value in record.items()}
            except msgspec.DecodeError as error:
                complain(f"{path}:{number}", error)
            except UnicodeError:
                complain(f"{path}:{number}", f"not {source.encoding}; set the source's encoding")


def _csv(path: Path, source: Source, names: list[str], complain: Complain) -> Records:
    with io.TextIOWrapper(open_bytes(path), source.encoding, newline="") as lines:
        headers = (
            (
                above,
                separator,
                list(map(_key, next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))),
            )
            for above, line in enumerate(islice(lines, _HEADER_LINES), 1)
            for separator in ",;\t|"
        )
        if not (found := next((header for header in headers if names[0] in header[2]), None)):
            raise _no_column(path, names[0])
        above, separator, header = found
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        while True:
            number = above + reader.line_num + 1
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                complain(f"{path}:{number}", f"bad quoting ({error})")
                continue
            if any(cells[len(header) :]):
                complain(f"{path}:{number}", f"{len(cells)} fields under a header of {len(header)}")
            elif any(map(str.strip, cells)) and list(map(_key, cells)) != header:
                yield number, {names[0]: None} | dict(zip(header, cells, strict=False))


def _parquet(path: Path, source: Source, names: list[str], complain: Complain) -> Records:
    with pq.ParquetFile(path) as file:
        wanted = [name for name in file.schema_arrow.names if _key(name) in names]
        if names[0] not in map(_key, wanted):
            raise _no_column(path, names[0])
        batches = (
            batch.rename_columns(list(map(_key, wanted))) for batch in file.iter_batches(8192, None, wanted)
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
    names = [_key(source.columns.get(field, field)) for field in Row._fields]
    return read_records(path, source, names, lambda record: _row(record, names), complain)
