"""Saves watched threads as a training corpus, for a viewer who switched `save_threads` on."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from nicofilter.core import Comment, Page
from nicofilter.home import THREADS, private_folder, write_private
from nicofilter.store.database import explained
from nicofilter.store.entries import fingerprint


class Row(msgspec.Struct):
    """One line of a saved thread."""

    id: str | int
    text: str
    genre: str | None
    video: str
    title: str | None
    tags: tuple[str, ...]
    author: str | None


def save_thread(home: Path, page: Page, comments: Sequence[Comment]) -> None:
    """One JSON Lines file a video, which holds each comment once however often it is watched."""
    path = home / THREADS / f"{fingerprint((page.site, page.id))}.jsonl"
    with explained(path):
        private_folder(path.parent)
        saved = path.read_bytes() if path.exists() else b""
        known = {row.id for row in msgspec.json.Decoder(Row).decode_lines(saved)}
        rows = {
            c.id: Row(c.id, c.text, page.genre, page.id, page.title, page.tags, c.author)
            for c in comments
            if c.id not in known
        }
        if rows:
            write_private(path, saved + msgspec.json.Encoder().encode_lines(rows.values()))
