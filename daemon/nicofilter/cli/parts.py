"""Judges more comments than one request holds, a part at a time, and shows progress."""

import sys
from collections.abc import Iterator, Sequence

import click

from nicofilter.core import Comment, Page, Verdict
from nicofilter.filter.combine import Filter
from nicofilter.filter.memory import PageMemory

PART = 25_000


def _parts(comments: Sequence[Comment]) -> list[list[int]]:
    """Each author stays in one part, because art and "hide the author" span an author's comments."""
    by_author: dict[str | int, list[int]] = {}
    for position, comment in enumerate(comments):
        by_author.setdefault(comment.author or position, []).append(position)
    count = -(-len(comments) // PART)
    parts: list[list[int]] = [[]]
    for positions in by_author.values():
        if len(parts[-1]) * count >= len(comments):
            parts.append([])
        parts[-1] += positions
    return [
        part[start : start + 2 * PART]
        for part in map(sorted, parts)
        for start in range(0, len(part), 2 * PART)
    ]


def judge_in_parts(
    chosen: Filter, page: Page, comments: Sequence[Comment], detail: bool
) -> Iterator[tuple[int, Verdict]]:
    """The position and the verdict of each hidden comment or, with `detail`, of every comment."""
    memory, done = PageMemory(), 0
    for part in _parts(comments):
        judged = chosen.judge(page, [comments[position] for position in part], detail, memory)
        hidden = {id(comment) for comment, _ in judged.hidden}
        listed = [position for position in part if detail or id(comments[position]) in hidden]
        yield from zip(listed, judged.verdicts, strict=True)
        done += len(part)
        if len(comments) > PART:
            end = "\r" if sys.stderr.isatty() and done < len(comments) else "\n"
            click.echo(f"Judged {done:,} of {len(comments):,} comments.{end}", err=True, nl=False)
