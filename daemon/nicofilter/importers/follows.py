"""Follow graphs: an edge list, or `following.js` from an X archive."""

import csv
import io
import re
from collections.abc import Iterator

import msgspec

from nicofilter import limits
from nicofilter.decoding import decode_json
from nicofilter.errors import NicofilterError
from nicofilter.store.follows import VIEWER, Edge

_ARCHIVE = re.compile(r"\s*window\.YTD\.(\w+)\.part\d+\s*=")
_FROM = {"source", "src", "from", "follower", "account", "user", "フォロワー", "フォロー元"}
_TO = {"target", "dst", "to", "followee", "followed", "following", "follows", "フォロー先"}
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
_DATA_LINE = re.compile(r"^[^#\n]*\w.*", re.MULTILINE)
_HEAD_LINES = 20
_TAIL_CHARACTERS = 4000


class _Account(msgspec.Struct, rename="camel"):
    account_id: str


class _Following(msgspec.Struct):
    following: _Account


def _rows(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with its line number, but for empty rows and # comments."""
    # The top may hold a title, so the separator is read off the last row.
    last_line = ["", *_DATA_LINE.findall(text[-_TAIL_CHARACTERS:])][-1].strip(" ")
    delimiter = max(" \t,;|", key=lambda mark: (mark != " " and mark in last_line, last_line.count(mark)))
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells) and not cells[0].startswith("#"):
                yield reader.line_num, cells
    except csv.Error as error:
        raise NicofilterError(f"Line {reader.line_num} of the edge list: {error}.") from error


def _header(text: str) -> tuple[int, int, int] | None:
    """The header's line, and the columns of the follower and of the followed."""
    for line, cells in _rows(text):
        if line > _HEAD_LINES:
            break
        names = [re.sub(r"[ _-]?id$", "", cell.lower()) for cell in cells]
        source, target = ([i for i, name in enumerate(names) if name in side] for side in (_FROM, _TO))
        if source and target:
            return line, source[0], target[0]
    return None


def _edge_list(text: str) -> Iterator[Edge]:
    header = _header(text)
    header_line, source, target = header or (0, 0, 1)
    for line, cells in _rows(text):
        if line <= header_line:
            continue
        if (
            len(cells) <= max(source, target)
            or not (cells[source] and cells[target])
            or (not header and any(cells[2:]))
        ):
            raise NicofilterError(
                f"Line {line} of the edge list is not a follower and a followed account. "
                "Give each line two ids, or name those columns `source` and `target`."
            )
        edge = cells[source], cells[target]
        if any("+" in account and _ROUNDED.fullmatch(account) for account in edge):
            raise NicofilterError(f"Line {line} has an id that a spreadsheet rounded. Save ids as text.")
        yield edge


def read_follows(text: str) -> list[Edge]:
    """An archive lists the viewer's own follows. An edge list has "follower followed" on each line."""
    if archive := _ARCHIVE.match(text):
        if archive[1] != "following":
            raise NicofilterError(f"This is the archive's {archive[1]}.js. Pass its following.js.")
        entries = decode_json(
            text[archive.end() :].rstrip().removesuffix(";"), list[_Following], "X's following.js"
        )
        return [(VIEWER, entry.following.account_id) for entry in entries]
    limits.at_most(limits.FOLLOWS + _HEAD_LINES, text.count("\n"), "lines in an edge list")
    if edges := list(dict.fromkeys(_edge_list(text))):
        return edges
    raise NicofilterError("The file holds no follows.")
