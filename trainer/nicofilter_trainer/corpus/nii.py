"""NII's Niconico comment data, in its 2013, 2016, 2018 and 2021 releases.

A comment row has no video id and no genre. The id is the name of its archive member, and the genre
comes from the video files, which are indexed on disk first so that memory stays flat.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import date, datetime, timedelta, timezone
from pathlib import Path
from typing import IO

import msgspec

from nicofilter.errors import NicofilterError
from nicofilter_trainer.corpus.categories import genre_of
from nicofilter_trainer.corpus.files import files_under, json_lines, read_members
from nicofilter_trainer.corpus.rows import Complain, Row, Source, milliseconds

_JAPAN = timezone(timedelta(hours=9))
_MS_A_VPOS = 10


class _Tag(msgspec.Struct):
    tag: str
    category: int | bool | str | None = None


class _Video(msgspec.Struct):
    video_id: str
    upload_time: datetime
    category: str | None = None
    tags: str | list[str | _Tag] | None = None

    def genre(self) -> str | None:
        tags = self.tags.split() if isinstance(self.tags, str) else self.tags or []
        flagged = (tag.tag for tag in tags if isinstance(tag, _Tag) and tag.category)
        names = [tag.tag if isinstance(tag, _Tag) else tag for tag in tags]
        return genre_of(self.category or next(flagged, None), names)

    def day(self) -> date:
        time = self.upload_time
        return (time.astimezone(_JAPAN) if time.tzinfo else time).date()


class _Comment(msgspec.Struct):
    content: str | None = None
    comment: str | None = None
    vpos: int | None = None
    owner: bool | None = None
    easy: bool | None = None

    def __post_init__(self) -> None:
        if self.content is None and self.comment is None:
            raise ValueError("no text")


def read_nii(path: Path, source: Source, complain: Complain) -> Iterator[Row]:
    """Read what viewers typed: not the uploader's comments, nor the one-click `easy` ones."""
    folders = [path / name for name in ("comment", "thread") if (path / name).is_dir()]
    if not folders or not (path / "video").is_dir():
        raise NicofilterError(
            f"{path} is not an NII release. Pass the folder that holds video/ and comment/."
        )
    first, last = source.uploaded or (date.min, date.max)

    def videos(name: str, place: str, stream: IO[bytes]) -> Iterator[tuple[str, str | None]]:
        for video in json_lines(stream, _Video, place, complain):
            if first <= video.day() <= last:
                yield video.video_id, video.genre()

    def comments(name: str, place: str, stream: IO[bytes]) -> Iterator[Row]:
        video = name.partition(".")[0]
        found = index.execute("select genre from videos where id = ?", [video]).fetchone()
        genre = found[0] if found else None
        if (source.uploaded and not found) or (source.genres and genre not in source.genres):
            return
        for row in json_lines(stream, _Comment, place, complain):
            if not (row.owner or row.easy):
                at_ms = milliseconds(row.vpos, _MS_A_VPOS)
                yield Row(row.content or row.comment or "", video=video, genre=genre, at_ms=at_ms)

    with closing(sqlite3.connect("")) as index:
        index.execute("create table videos (id text primary key, genre text) without rowid")
        listed = read_members(files_under(path / "video"), videos, complain)
        index.executemany("replace into videos values (?, ?)", listed)
        yield from read_members(files_under(folders[0]), comments, complain)
