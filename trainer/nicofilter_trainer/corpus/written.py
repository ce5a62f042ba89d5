"""The model-written comments that ship with the trainer. They are its sample data too."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from nicofilter_trainer.corpus.categories import genre_of
from nicofilter_trainer.corpus.rows import Row

WRITTEN = Path(__file__).parents[1] / "written"


class Written(NamedTuple):
    text: str
    toxicity: int
    off_topic: int
    tags: tuple[str, ...]
    file: str


def read_written() -> Iterator[Written]:
    """A line `## TO TAG...` gives the toxicity, the off-topic flag and the tags of the lines under it."""
    for path in sorted(WRITTEN.glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("## "):
                levels, *tags = line.split()[1:]
            elif line.strip():
                yield Written(line, int(levels[0]), int(levels[1]), tuple(tags), path.stem)


def written_rows() -> Iterator[Row]:
    for written in read_written():
        genre = next(filter(None, map(genre_of, written.tags)), None)
        yield Row(written.text, series=written.file, genre=genre)
