"""Thins floods of near-duplicates, and leaves the first few so that the mood still shows."""

import re
from collections.abc import Sequence

import numpy as np

from nicofilter.core import Comment
from nicofilter.filter.batch import Batch, Mask, distinct, in_slices
from nicofilter.filter.memory import PageMemory, forget_oldest

_CROWD_MS, _CROWD_SHOWN = 5000, 3
_AUTHOR_MS, _AUTHOR_SHOWN = 30_000, 1
_WHOLE_THREAD = 200
_DECORATION = re.compile(r"[^\w\n]+|[ーっ]+")
_REPEATED = re.compile(r"(.)(?=\1)")

_Shown = dict[int, tuple[str | int, ...]]
Suspect = tuple[int, str, int, str]
"""A comment's time, id, position in the batch and gist."""


def _gists(folded: Sequence[str]) -> list[str]:
    """What is left without marks, a closing laugh and repetition: きたきたー!!www is きた."""
    plain = _REPEATED.sub("", _DECORATION.sub("", "\n".join(folded))).split("\n")
    stems = [text.rstrip("w") or text or whole for text, whole in zip(plain, folded, strict=True)]
    return [stem[: (stem * 2).find(stem, 1)] for stem in stems]


def _admit(comment: Comment, gist: str, shown: _Shown) -> bool:
    """Give the comment a place in its windows, if they have room or already hold it."""
    at_ms = comment.at_ms or 0
    crowd = hash((gist, at_ms // _CROWD_MS))
    author = hash((gist, at_ms // _AUTHOR_MS, comment.author or comment.id))
    in_crowd, by_author = shown.get(crowd, ()), shown.get(author, ())
    if comment.id in in_crowd:
        return True
    if len(in_crowd) >= _CROWD_SHOWN or len(by_author) >= _AUTHOR_SHOWN:
        return False
    shown[crowd], shown[author] = (*in_crowd, comment.id), (*by_author, comment.id)
    return True


def suspects(batch: Batch) -> list[Suspect]:
    """The comments that may be part of a flood. Time and id decide which stay, never their order."""
    if not batch.settings.thin_floods:
        return []
    gists, rows = distinct(in_slices(_gists, batch.folded))
    comments, rows = batch.comments, rows[batch.rows]
    # What a whole thread says once is no flood, and needn't be remembered.
    indexes = np.flatnonzero(np.bincount(rows)[rows] > (len(batch) > _WHOLE_THREAD))
    return sorted(
        (comments[index].at_ms or 0, str(comments[index].id), index, gists[row])
        for index, row in zip(indexes.tolist(), rows[indexes].tolist(), strict=True)
    )


def judge(batch: Batch, queue: Sequence[Suspect], showing: Mask, memory: PageMemory) -> Mask:
    """Thin the suspects that are still `showing`."""
    flood = batch.nothing()
    # Without a time, a window would never close: such comments are compared within their request only.
    untimed: _Shown = {}
    with memory.lock:
        for _, _, index, gist in queue:
            if showing[index]:
                comment = batch.comments[index]
                flood[index] = not _admit(comment, gist, untimed if comment.at_ms is None else memory.shown)
        forget_oldest(memory.shown)
    return flood
