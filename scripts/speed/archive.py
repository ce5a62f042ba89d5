"""Real threads, rebuilt from `danmaku/comments.parquet` as the extension would send them."""

import csv
import hashlib
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import pyarrow.compute as pc
import pyarrow.parquet as pq

from nicofilter.core import Comment, Page


class Thread(NamedTuple):
    page: Page
    comments: list[Comment]

    def request(self) -> bytes:
        return msgspec.json.encode(
            {"type": "classify", "id": 1, "page": self.page, "comments": self.comments}
        )

    def nvcomment(self) -> bytes:
        """The site's own response."""
        comments = [
            {
                "id": c.id,
                "no": number,
                "vposMs": c.at_ms,
                "body": c.text,
                "commands": c.commands,
                "userId": c.author,
                "isPremium": False,
                "score": c.score,
                "postedAt": "2024-01-01T00:00:00+09:00",
                "nicoruCount": c.likes,
                "nicoruId": None,
                "source": "trunk",
                "isMyPost": False,
            }
            for number, c in enumerate(self.comments, 1)
        ]
        return msgspec.json.encode({"data": {"threads": [{"id": "1", "fork": "main", "comments": comments}]}})


def user_id(author: int) -> str:
    return "nvc:" + hashlib.sha1(b"%d" % author).hexdigest()[:27]


class Archive:
    def __init__(self, data: Path, size: int) -> None:
        """`size` is the number of comments in an ordinary thread."""
        self.size = size
        self._table = pq.read_table(
            data / "danmaku" / "comments.parquet", filters=pc.field("fork") != "owner"
        )
        videos = self._table["video"].to_numpy()
        self._table = self._table.take(videos.argsort(kind="stable")).combine_chunks()
        self._counts = np.bincount(videos)
        self._starts = self._counts.cumsum() - self._counts
        with (data / "danmaku" / "videos.csv").open(encoding="utf-8-sig", newline="") as file:
            self._videos = {int(row["video"]): row for row in csv.DictReader(file)}
        self._order = np.flatnonzero(self._counts).tolist()
        random.Random(0).shuffle(self._order)

    def _comment(self, position: int, row: dict[str, Any]) -> Comment:
        return Comment(
            id=str(12 * 10**17 + position),
            text=row["text"],
            author=user_id(row["author"]),
            at_ms=row["vpos_ms"],
            commands=tuple(row["commands"].split()),
            fork=row["fork"],
            score=row["ng_score"],
            likes=row["nicoru"],
        )

    def _thread(self, video: int) -> Thread:
        start, about = int(self._starts[video]), self._videos[video]
        rows = self._table.slice(start, min(self._counts[video], self.size)).to_pylist()
        page = Page("niconico", f"so{video}", about["title"], "anime", ("アニメ", about["series"]))
        return Thread(page, [self._comment(position, row) for position, row in enumerate(rows, start)])

    def threads(self) -> Iterator[Thread]:
        """Full threads, each from another video."""
        return (self._thread(video) for video in self._order if self._counts[video] >= self.size)

    def past(self, comments: int) -> Iterator[Thread]:
        """Threads that add up to this many comments, from the other end of the archive than `threads`."""
        for video in sorted(self._order, key=lambda video: self._counts[video] < self.size)[::-1]:
            if comments <= 0:
                return
            page, found = self._thread(video)
            yield Thread(page, found[:comments])
            comments -= len(found)

    def disliked(self, count: int) -> list[str]:
        """Distinct texts such as a viewer clicks: those of authors whom others have blocked."""
        texts = self._table["text"].filter(pc.less(self._table["ng_score"], 0)).unique()
        return random.Random(0).sample(texts.filter(pc.greater(pc.utf8_length(texts), 7)).to_pylist(), count)


def tenfold(threads: Iterator[Thread]) -> Thread:
    """No real thread is this long, so ten videos' comments share a page."""
    ten = [next(threads) for _ in range(10)]
    return Thread(ten[0].page, [comment for thread in ten for comment in thread.comments])
