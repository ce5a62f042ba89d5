"""Thins floods of near-duplicates, and leaves the first few so that the mood still shows."""

import re

from nicofilter.filter.batch import Batch, Mask
from nicofilter.filter.memory import PageMemory, forget_oldest

_CROWD_MS, _CROWD_SHOWN = 5000, 3
_AUTHOR_MS, _AUTHOR_SHOWN = 30_000, 1
_DECORATION = re.compile(r"[\Wーっ]+")
_RUN = re.compile(r"(.)\1+")


def _gist(folded: str) -> str:
    """What is left without marks, a closing laugh and repetition: きたきたー!!www is きた."""
    plain = _DECORATION.sub("", folded)
    plain = _RUN.sub(lambda run: run[1], plain.rstrip("w") or plain or folded)
    return plain[: (plain * 2).find(plain, 1)]


def judge(batch: Batch, showing: Mask, memory: PageMemory) -> Mask:
    """Thin the comments that are still `showing`. Time and id decide which stay, never their order."""
    flood = batch.nothing()
    if not batch.settings.thin_floods:
        return flood
    gists = [_gist(text) for text in batch.folded]
    queue = sorted(
        (comment.at_ms or 0, comment.id, index, gists[row])
        for index, (comment, row, shows) in enumerate(
            zip(batch.comments, batch.rows.tolist(), showing, strict=True)
        )
        if shows
    )
    # Without a time, a window would never close: such comments are compared within their request only.
    untimed: dict[int, tuple[str, ...]] = {}
    with memory.lock:
        for at_ms, comment_id, index, gist in queue:
            comment = batch.comments[index]
            shown = untimed if comment.at_ms is None else memory.shown
            windows = [(hash((gist, at_ms // _CROWD_MS)), _CROWD_SHOWN)]
            if comment.author:
                windows.append((hash((gist, at_ms // _AUTHOR_MS, comment.author)), _AUTHOR_SHOWN))
            new = [(key, room) for key, room in windows if comment_id not in shown.get(key, ())]
            if any(len(shown.get(key, ())) >= room for key, room in new):
                flood[index] = True
                continue
            for key, _ in new:
                shown[key] = (*shown.get(key, ()), comment_id)
        forget_oldest(memory.shown)
    return flood
