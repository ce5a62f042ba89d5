"""Folders of nvcomment JSON: a file a video, in a folder a series."""

from collections.abc import Iterator
from pathlib import Path

from nicofilter.errors import NicofilterError
from nicofilter.formats.json_files import read_json
from nicofilter_trainer.corpus.files import DAMAGE, files_under, open_bytes, suffix
from nicofilter_trainer.corpus.rows import Complain, Row, Source, milliseconds


def read_nvcomment(path: Path, source: Source, complain: Complain) -> Iterator[Row]:
    """Read viewers' comments. The uploader's thread holds subtitles and scripts, so it is left out."""
    for file in files_under(path):
        if path.is_dir() and suffix(file) != ".json":
            continue
        try:
            with open_bytes(file) as stream:
                document = read_json(stream.read().decode(source.encoding))
        except (*DAMAGE, ValueError, NicofilterError) as error:
            complain(str(file), error)
            continue
        for problem in document.problems:
            complain(str(file), problem)
        series = file.parent.name
        video = f"{series}/{file.name}"
        for c in document.comments:
            if not c.by_uploader:
                yield Row(c.text, c.author, video, series, None, milliseconds(c.at_ms), c.score)
