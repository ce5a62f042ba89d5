"""Measures the live reader: its time, whom its authors' tips fall on, and its follow vectors.

Usage: python scripts/benchmark_reader.py DATA [--model DIR]
"""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
import numpy as np
import pandas as pd

from nicofilter.commenters import Commenters
from nicofilter.commenters.graphs import follow_vectors
from nicofilter.commenters.history import Remarks, author_keys
from nicofilter.core import Comment, Page
from nicofilter.filter.batch import Batch
from nicofilter.filter.toxicity import Toxicity, shifted
from nicofilter.model.bundle import Model
from nicofilter.model.manifest import DEFAULT_STRENGTH
from nicofilter.model.reader import MOST_TIP
from nicofilter.profile import Click, Profile
from nicofilter.server.historian import Historian
from nicofilter.store import Store, history
from nicofilter_trainer.commenter.measures import separation

_VIDEOS = 120
_BLOCKED = -1000


def milliseconds(job: Callable[[], object], times: int = 30) -> float:
    """The least CPU time of several runs."""
    found = []
    for _ in range(times):
        start = time.process_time()
        job()
        found.append(time.process_time() - start)
    return 1000 * min(found)


def batch_of(model: Model, video: object, rows: pd.DataFrame) -> Batch:
    comments = [
        Comment("", text, str(author)) for text, author in zip(rows["text"], rows["author"], strict=True)
    ]
    return Batch(model, Profile(), Page("niconico", str(video), title="第1話"), comments)


def clicks_on(model: Model, rows: pd.DataFrame, count: int) -> tuple[Click, ...]:
    """The most toxic of `rows`, as if the viewer had hidden them."""
    batch = batch_of(model, "clicked", rows)
    chosen = (batch.comments[row] for row in batch.readings.toxic[batch.rows].argsort()[-count:])
    return tuple(Click.on(batch.page, each, "hide_similar", "normal", "everywhere") for each in chosen)


def tips(model: Model, comments: pd.DataFrame, historian: Historian) -> None:
    """Watch the latest videos in order. The network never saw a shared-NG score."""
    videos = comments.groupby("video")["posted"].min().sort_values().index[-_VIDEOS:]
    clicks = clicks_on(model, comments[comments["video"].isin(videos[:5])], 10)
    readers = {
        "by text alone": Toxicity(model, Profile(), Commenters(model.manifest.kinds)),
        "and by history": Toxicity(model, Profile(), historian.commenters),
        "and by ten clicks": Toxicity(model, Profile(clicks=clicks), historian.commenters),
    }
    threshold = model.manifest.thresholds.toxic[DEFAULT_STRENGTH - 1]
    found = []
    for video in videos:
        rows = comments[comments["video"] == video]
        batch = batch_of(model, video, rows)
        within_a_tip = (shifted(batch.readings.toxic, MOST_TIP) > threshold) & batch.known
        masks = [*(reader.judge(batch, False).hide for reader in readers.values()), within_a_tip[batch.rows]]
        groups = np.select(masks, [*(f"hidden {name}" for name in readers), "shown, within a tip"], "shown")
        found.append(pd.DataFrame({"group": groups, "blocked": rows["ng_score"] <= _BLOCKED}))
        historian.record([batch])
    table = pd.concat(found).groupby("group")["blocked"].agg(comments="size", blocked="mean")
    print(f"{_VIDEOS} videos, and the share of each group that real viewers blocked\n{table.round(3)}\n")


def fill(store: Store, model: Model, authors: pd.Series) -> None:
    """Top the history up to its limit, with real authors and empty scores."""
    kinds = model.manifest.kinds
    known = store.history.read(kinds)
    missing = history.MOST_REMARKS - known.size
    keys = author_keys("niconico", authors.astype(str).drop_duplicates()[-50_000:])
    rng = np.random.default_rng(0)
    with store.db.transaction():
        for page in range(missing // 2000):
            visit = store.history.visit(page, 0, kinds)
            chosen = np.sort(rng.choice(keys, 2000, replace=False)) | visit.id << 3
            store.history.add(visit, Remarks(chosen, np.zeros((2000, 3 + len(kinds)), np.uint8)), kinds)


def speed(model: Model, comments: pd.DataFrame, store: Store) -> None:
    fill(store, model, comments.sort_values("posted")["author"])
    kinds = model.manifest.kinds
    print(f"Reading the full history: {milliseconds(partial(store.history.read, kinds), 2):.0f} ms")
    historian = Historian(store, kinds)
    recent = comments[comments["posted"] >= "2025"]
    clicks = clicks_on(model, recent.sample(40_000, random_state=0), 2000)
    cases = {
        "a new reader": Toxicity(model, Profile(), Commenters(kinds)),
        "10 clicks, full history": Toxicity(model, Profile(clicks=clicks[-10:]), historian.commenters),
        "2,000 clicks, full history": Toxicity(model, Profile(clicks=clicks), historian.commenters),
    }
    for size in 1, 2500, 25_000:
        batch = batch_of(model, f"new{size}", recent[-size:])
        for name, toxicity in cases.items():
            print(f"{size} comments, {name}: {milliseconds(partial(toxicity.judge, batch, False)):.2f} ms")
    more = Profile(clicks=(*clicks, Click(action="hide_similar", text="うるさい")))
    print(f"One more click: {milliseconds(partial(toxicity.updated, more)):.1f} ms")
    batch = batch_of(model, "recorded", recent[:2500])
    took = milliseconds(partial(historian.record, [batch]), 1)
    print(f"Recording 2500 comments, after the reply: {took:.0f} ms\n")


def communities(data: Path) -> None:
    edges = pd.read_csv(data / "graphs/follows.csv.xz", dtype=str).groupby("follower")["followee"].agg(list)
    lists = list(zip(edges.index, edges, strict=True))
    found = follow_vectors(lists)
    members = pd.read_csv(data / "graphs/follows_communities.csv", dtype=str)
    members = members[members["account"].isin(found.rows)]
    vectors = found.vectors[members["account"].map(found.rows)]
    (row,) = separation(vectors, members["community"].to_numpy(), np.zeros(len(members), bool))
    took = milliseconds(partial(follow_vectors, lists), 2)
    print(f"Follow vectors: {took:.0f} ms, accuracy {row['accuracy']:.3f}")


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--model", "folder", type=click.Path(path_type=Path))
def main(data: Path, folder: Path | None) -> None:
    model = Model(folder, "cpu")
    columns = ["video", "text", "author", "ng_score", "posted"]
    comments = pd.read_parquet(data / "danmaku/comments.parquet", columns=columns)
    with tempfile.TemporaryDirectory() as home, Store(Path(home)) as store:
        tips(model, comments, Historian(store, model.manifest.kinds))
        speed(model, comments[comments["posted"] >= "2024"], store)
    communities(data)


if __name__ == "__main__":
    main()
