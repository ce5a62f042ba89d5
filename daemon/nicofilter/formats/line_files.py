"""Plain text, JSON Lines and CSV: files from which a comment goes by dropping its lines."""

import io
from collections.abc import Callable, Iterable, Iterator, Set
from functools import partial

from nicofilter.errors import NicofilterError
from nicofilter.formats.document import Document
from nicofilter.formats.fields import make_comment
from nicofilter.formats.records import Complain, Record, csv_records, find_header, json_records


def _lines(text: str) -> Iterator[str]:
    """Only CR and LF end a line: comments hold the other characters that `splitlines` cuts at."""
    return io.StringIO(text, newline="")


def _read(kind: str, text: str, records: Callable[[Complain], Iterable[Record]]) -> Document:
    spans: list[tuple[int, int]] = []

    def without(hidden: Set[int]) -> str:
        dropped = {line for position in hidden for line in range(*spans[position])}
        return "".join(line for number, line in enumerate(_lines(text), 1) if number not in dropped)

    def complain(line: int, cause: object) -> None:
        document.complain(f"line {line}", cause)

    document = Document(kind, without)
    for first, last, fields in records(complain):
        try:
            document.add(
                make_comment(fields.get("text", fields.get("body")), fields, partial(complain, first))
            )
            spans.append((first, last + 1))
        except ValueError as error:
            complain(first, error)
    return document


def read_plain_text(text: str) -> Document:
    records = (
        Record(number, number, {"text": line.rstrip("\r\n")})
        for number, line in enumerate(_lines(text), 1)
        if line.strip()
    )
    return _read("plain text", text, lambda _: records)


def read_json_lines(text: str) -> Document:
    return _read("JSON Lines", text, partial(json_records, _lines(text)))


def read_csv(text: str) -> Document:
    lines = _lines(text)
    if not (header := find_header(lines, "text")):
        raise NicofilterError(
            'No column is named "text". Rename yours, or pass --format text for a comment a line.'
        )
    if header.names.count("text") > 1:
        raise NicofilterError(f'Line {header.line} names two columns "text". Rename one.')
    return _read("CSV", text, partial(csv_records, lines, header))
