"""Plain text, JSON Lines and CSV: files from which a comment goes by dropping its lines."""

import io
from collections.abc import Callable, Iterable, Iterator, Set
from functools import partial

from nicofilter.errors import NicofilterError
from nicofilter.formats.document import Document
from nicofilter.formats.fields import make_comment
from nicofilter.formats.records import Complain, Record, csv_records, find_header, json_records


def _lines(content: bytes) -> Iterator[str]:
    """Only CR and LF end a line: comments hold the other characters that `splitlines` cuts at."""
    return io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")


def _read(kind: str, content: bytes, records: Callable[[Complain], Iterable[Record]]) -> Document:
    spans: list[tuple[int, int]] = []

    def without(hidden: Set[int]) -> bytes:
        dropped = {line for position in hidden for line in range(*spans[position])}
        lines = enumerate(_lines(content), 1)
        return b"".join(line.encode() for number, line in lines if number not in dropped)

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
    content = text.encode()
    records = (
        Record(number, number, {"text": line.rstrip("\r\n")})
        for number, line in enumerate(_lines(content), 1)
        if line.strip()
    )
    return _read("plain text", content, lambda _: records)


def read_json_lines(text: str) -> Document:
    content = text.encode()
    return _read("JSON Lines", content, partial(json_records, _lines(content)))


def read_csv(text: str) -> Document:
    content = text.encode()
    lines = _lines(content)
    if not (header := find_header(lines, "text")):
        raise NicofilterError(
            'No column is named "text". Rename yours, or pass --format text for a comment a line.'
        )
    if header.names.count("text") > 1:
        raise NicofilterError(f'Line {header.line} names two columns "text". Rename one.')
    return _read("CSV", content, partial(csv_records, lines, header))
