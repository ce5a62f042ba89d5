"""Rows of CSV and JSON Lines, as editors and spreadsheets save them. The trainer reads them this way too."""

import csv
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from nicofilter.decoding import decode_json
from nicofilter.errors import NicofilterError

_HEADER_LINES = 20

Complain = Callable[[int, object], None]
"""Called with the line number and the cause of each bad row."""


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


class Record(NamedTuple):
    first_line: int
    last_line: int
    fields: dict[str, Any]


@lru_cache(1024)
def column_key(name: str) -> str:
    """`At ms`, `at-ms` and `AT_MS` are all `at_ms`."""
    return "_".join(name.lower().replace("-", " ").split())


def find_header(lines: Iterator[str], required: str) -> Header | None:
    """Read past any title, to the first line that has the `required` column."""
    for number, line in enumerate(islice(lines, _HEADER_LINES), 1):
        for separator in ",;\t|":
            start = line[: csv.field_size_limit()]
            cells = next(csv.reader([start], delimiter=separator, skipinitialspace=True), [])
            if required in (names := list(map(column_key, cells))):
                return Header(number, separator, names)
    return None


def csv_records(lines: Iterator[str], header: Header, complain: Complain) -> Iterator[Record]:
    """The rows under the header, but for empty ones and repeats of it. A short row's last cells are empty."""
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    width = len(header.names)
    while True:
        number = header.line + reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            complain(number, f"bad quoting, up to line {header.line + reader.line_num} ({error})")
            continue
        if any(cells[width:]):
            complain(number, f"{len(cells)} fields under a header of {width}")
        elif any(map(str.strip, cells)) and not _repeats(cells, header):
            padded = cells + [""] * (width - len(cells))
            yield Record(number, header.line + reader.line_num, dict(zip(header.names, padded, strict=False)))


def _repeats(cells: list[str], header: Header) -> bool:
    return column_key(cells[0]) == header.names[0] and list(map(column_key, cells)) == header.names


def json_fields(text: str | bytes) -> dict[str, Any]:
    try:
        fields = decode_json(text, dict[str, Any], "a JSON object")
    except NicofilterError as error:
        cause = error.__cause__
        raise cause if isinstance(cause, UnicodeError) else ValueError(str(error).rstrip(".")) from None
    return {column_key(name): value for name, value in fields.items()}


def json_records(lines: Iterable[str], complain: Complain) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield Record(number, number, json_fields(line))
            except ValueError as error:
                complain(number, error)
