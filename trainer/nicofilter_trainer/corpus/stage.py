"""The `corpus` stage: reads every source into one folded table, a batch at a time."""

import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Annotated

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from tqdm import tqdm

from nicofilter.errors import NicofilterError
from nicofilter.text import fold
from nicofilter_trainer.corpus.categories import genre_of
from nicofilter_trainer.corpus.cleaning import CLEANERS
from nicofilter_trainer.corpus.nicopedia import read_articles, read_boards
from nicofilter_trainer.corpus.nii import read_nii
from nicofilter_trainer.corpus.nvcomment import read_nvcomment
from nicofilter_trainer.corpus.rows import Complain, Row, Source
from nicofilter_trainer.corpus.table import BATCH_ROWS, CORPUS, SCHEMA
from nicofilter_trainer.corpus.tables import read_tables
from nicofilter_trainer.corpus.written import written_rows
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step

BAD_ROWS = "bad-rows.txt"
_SHOWN_BAD_ROWS = 20
_READERS = {
    "nii": read_nii,
    "nicopedia-articles": read_articles,
    "nicopedia-boards": read_boards,
    "nvcomment": read_nvcomment,
}


class Settings(StageSettings):
    sources: Annotated[dict[str, Source], msgspec.Meta(min_length=1)]
    exclude: list[str] = []
    """Tables of texts that are kept for evaluation. No text that folds to one of theirs gets in."""
    exclude_above: int = 0
    """Exclude only texts longer than this, to keep stock reactions that everyone writes."""
    test: list[str] = []
    """Series to hold out for testing."""
    dev: list[str] = []
    """Series to hold out for tuning."""
    test_share: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0
    """The share of the other texts to hold out for testing. Equal texts stay together."""


class _BadRows:
    """Counts bad rows, writes all their places to a file, and keeps the first few for the report."""

    def __init__(self, file: IO[str]) -> None:
        self._file = file
        self.count = 0
        self.last = ""
        self.first: list[dict[str, str]] = []

    def __call__(self, place: str, cause: object) -> None:
        self.count += 1
        self.last = f"{place}: {cause}"
        print(self.last, file=self._file)
        if len(self.first) < _SHOWN_BAD_ROWS:
            self.first.append({"place": place, "cause": str(cause)})


def _sample(rows: Iterable[Row], per_genre: int, rng: random.Random) -> Iterator[Row]:
    """Reservoir sampling, so that memory follows the sample and not the source."""
    kept: defaultdict[str | None, list[Row]] = defaultdict(list)
    seen: Counter[str | None] = Counter()
    for row in rows:
        seen[row.genre] += 1
        if seen[row.genre] <= per_genre:
            kept[row.genre].append(row)
        elif (place := rng.randrange(seen[row.genre])) < per_genre:
            kept[row.genre][place] = row
    for sample in kept.values():
        yield from sample


def _raw_rows(step: Step, source: Source, complain: Complain) -> Iterator[Row]:
    if source.format == "written":
        return written_rows()
    return _READERS.get(source.format or "", read_tables)(step.data_path(source.path), source, complain)


def _rows(step: Step, source: Source, complain: Complain) -> Iterator[Row]:
    """A source's rows, with their series and genre filled in, and cleaned."""
    videos = {}
    if source.videos:
        listing = Source(columns={"text": "video"}, encoding=source.encoding)
        videos = {row.text: row for row in read_tables(step.data_path(source.videos), listing, complain)}
    for row in _raw_rows(step, source, complain):
        video = videos.get(row.video or "", row)
        genre = genre_of(row.genre or video.genre or source.genre)
        if not source.genres or genre in source.genres:
            for text in CLEANERS[source.clean](row.text) if source.clean else [row.text]:
                yield Row(text, row.author, row.video, row.series or video.series, genre, *row[5:])


def _table(rows: list[Row], name: str, settings: Settings) -> pa.Table:
    columns = list(zip(*rows, strict=True))
    folded = fold(columns[0])
    held = dict.fromkeys(settings.dev, "dev") | dict.fromkeys(settings.test, "test")
    limit = settings.test_share * 2**32
    splits = [
        held.get(row.series or "") or ("test" if limit and zlib.crc32(text.encode()) < limit else "train")
        for row, text in zip(rows, folded, strict=True)
    ]
    return pa.table([*columns, folded, [name] * len(rows), splits], schema=SCHEMA)


def _tables(step: Step, name: str, settings: Settings, complain: Complain) -> Iterator[pa.Table]:
    source = settings.sources[name]
    rows = _rows(step, source, complain)
    if source.per_genre:
        rows = _sample(rows, source.per_genre, random.Random(step.seed))
    with tqdm(desc=name, unit=" texts", unit_scale=True, mininterval=1) as bar:
        while batch := list(islice(rows, BATCH_ROWS)):
            yield _table(batch, name, settings)
            bar.update(len(batch))


def run(step: Step, settings: Settings) -> None:
    summary = []
    unseen = {*settings.test, *settings.dev}
    with (
        (step.folder / BAD_ROWS).open("w", encoding="utf-8", errors="replace") as log,
        pq.ParquetWriter(step.folder / CORPUS, SCHEMA, compression="zstd") as writer,
    ):
        bad = _BadRows(log)
        excluded = fold([row.text for path in settings.exclude for row in _raw_rows(step, Source(path), bad)])
        unwanted = ["", *(text for text in excluded if len(text) > settings.exclude_above)]
        for name in settings.sources:
            counts = Counter(dict.fromkeys(["train", "dev", "test", "with a genre", "empty or excluded"], 0))
            bad_before = bad.count
            for table in _tables(step, name, settings, bad):
                kept = table.filter(~pc.field("folded").isin(unwanted))
                writer.write_table(kept)
                unseen -= set(table["series"].unique().to_pylist())
                counts.update(kept["split"].to_pylist())
                counts["with a genre"] += len(kept) - kept["genre"].null_count
                counts["empty or excluded"] += len(table) - len(kept)
            if counts.total() == counts["empty or excluded"]:
                cause = bad.last if bad.count > bad_before else "no row matched"
                raise NicofilterError(f"The source {name} gave no text ({cause}). Check its settings.")
            summary.append({"source": name, **counts, "bad": bad.count - bad_before})
    if unseen:
        raise NicofilterError(f"No source has the held-out series {', '.join(sorted(unseen))}. Check it.")
    step.report.table("Texts", summary)
    if bad.count:
        step.report.table(f"Bad rows: {bad.count}, all listed in {step.folder / BAD_ROWS}", bad.first)
