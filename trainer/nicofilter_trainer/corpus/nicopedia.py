"""NII's Nicopedia data, in its 2014 and 2024 releases: articles and board posts, still as HTML."""

import csv
import io
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import IO

from nicofilter_trainer.corpus.files import files_under, read_members
from nicofilter_trainer.corpus.rows import Complain, Row, Source

_UNDECODED = re.compile("[\udc80-\udcff]")
_NULL = "N"  # What the CSV dialect makes of \N.


def _records(path: Path, prefix: str, width: int, complain: Complain) -> Iterator[list[str]]:
    """The rows of the files whose name, or whose folder's name, matches `prefix`."""

    def read(name: str, place: str, stream: IO[bytes]) -> Iterator[list[str]]:
        if not name.lower().endswith((".csv", ".csv.gz")):
            return
        lines = io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape", newline="")
        reader = csv.reader(lines, escapechar="\\", doublequote=False)
        for cells in reader:
            if not cells or cells[0] == "pg_id":
                continue
            if len(cells) < width or not cells[0].isdecimal():
                complain(f"{place}:{reader.line_num}", f"expected an article id and {width} fields")
            elif any(map(_UNDECODED.search, cells)):
                complain(f"{place}:{reader.line_num}", "not UTF-8")
            else:
                yield cells[:width]

    wanted = re.compile(prefix)
    paths = [file for file in files_under(path) if any(map(wanted.match, file.parts[-2:]))]
    return read_members(paths, read, complain)


def read_articles(path: Path, source: Source, complain: Complain) -> Iterator[Row]:
    """The newest revision of each article. Revisions are sorted out on disk, so memory stays flat."""
    with closing(sqlite3.connect("")) as index:
        index.execute("create table articles (id integer primary key, html text, revised text)")
        index.executemany(
            "insert into articles values (?, ?, ?) on conflict do update "
            "set html = excluded.html, revised = excluded.revised where excluded.revised >= revised",
            (
                (article, html, re.sub(r"\D", "", revised))
                for article, html, revised in _records(path, r"rev(\d|$)|body", 3, complain)
            ),
        )
        for article, html in index.execute("select id, html from articles where html != ?", [_NULL]):
            yield Row(html, video=f"article/{article}")


def read_boards(path: Path, source: Source, complain: Complain) -> Iterator[Row]:
    """Each board post once."""
    with closing(sqlite3.connect("")) as index:
        index.execute(
            "create table seen (article text, post text, primary key (article, post)) without rowid"
        )
        for article, post, _, html in _records(path, r"res(\d|\.|$)", 4, complain):
            new = index.execute("insert or ignore into seen values (?, ?)", [article, post]).rowcount
            if new and html != _NULL:
                yield Row(html, video=f"article/{article}")
