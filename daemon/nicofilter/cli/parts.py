"""Judges more comments than one request holds, in bounded memory."""

from collections.abc import Iterator, Sequence

from nicofilter.core import Comment, Page, Verdict
from nicofilter.filter.combine import Filter
from nicofilter.filter.memory import PageMemory

PART = 50_000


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
    chosen: Filter, page: Page, comments: Sequence[Comment]
) -> Iterator[list[tuple[int, Verdict]]]:
    """For each part, its comments' positions with their detailed verdicts."""
    memory = PageMemory()
    for part in _parts(comments):
        judged = chosen.judge(page, [comments[position] for position in part], True, memory)
        yield list(zip(part, judged.verdicts, strict=True))
