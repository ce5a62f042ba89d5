"""Folders of nvcomment JSON: a file a video, in a folder a series."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from nicofilter_trainer.corpus.files import DAMAGE, files_under, open_bytes, suffix
from nicofilter_trainer.corpus.rows import Complain, Row, Source, milliseconds


class _Comment(msgspec.Struct, rename="camel"):
    body: str
    user_id: str | None = None
    vpos_ms: int | None = None
    score: int = 0


class _Thread(msgspec.Struct):
    comments: list[msgspec.Raw]
    fork: str = "main"


class _Data(msgspec.Struct):
    threads: list[_Thread]


class _Response(msgspec.Struct):
    data: _Data


def read_nvcomment(path: Path, source: Source, complain: Complain) -> Iterator[Row]:
    """Read viewers' comments. The uploader's thread holds subtitles and scripts, so it is left out."""
    for file in files_under(path):
        if path.is_dir() and suffix(file) != ".json":
            continue
        try:
            with open_bytes(file) as stream:
                threads = msgspec.json.decode(
                    stream.read().decode(source.encoding), type=_Response
                ).data.threads
        except (*DAMAGE, ValueError) as error:
            complain(str(file), error)
            continue
        series = file.parent.name
        video = f"{series}/{file.name}"
        for thread in threads:
            for number, raw in enumerate(thread.comments if thread.fork != "owner" else [], 1):
                try:
                    comment = msgspec.json.decode(raw, type=_Comment, strict=False)
                except msgspec.DecodeError as error:
                    complain(f"{file}: {thread.fork} comment {number}", error)
                    continue
                at_ms = milliseconds(comment.vpos_ms)
                yield Row(comment.body, comment.user_id, video, series, None, at_ms, comment.score)
