"""Comments that stay, whatever the other judges say."""

from collections.abc import Sequence

import numpy as np

from nicofilter.filter.batch import NO_CAUSE, Batch, Causes, Mask
from nicofilter.profile import Click
from nicofilter.text import fold


def trusted(batch: Batch) -> Mask:
    """The viewer's own comments, the uploader's, and those of people whom the viewer follows."""
    people = batch.profile.followed.get(batch.page.site, frozenset())
    uploader = batch.page.uploader or ()
    return np.array(
        [
            c.mine
            or c.by_uploader
            or c.followed
            or c.fork == "owner"
            or c.author == uploader
            or c.author in people
            for c in batch.comments
        ],
        bool,
    )


def liked(batch: Batch) -> Mask:
    if (enough := batch.settings.spare_likes) is None:
        return batch.nothing()
    return np.array([comment.likes >= enough for comment in batch.comments], bool)


class Clicked:
    """The very texts that the viewer clicked, in any spelling. The latest click on a text decides."""

    def __init__(self, clicks: Sequence[Click]) -> None:
        self._clicks: dict[str, list[Click]] = {}
        for text, click in zip(fold([click.text for click in clicks]), clicks, strict=True):
            self._clicks.setdefault(text, []).append(click)

    def judge(self, batch: Batch) -> tuple[Mask, Causes]:
        """Which comments the viewer kept, and which they hid."""
        kept = np.zeros(len(batch.folded), bool)
        causes = np.full(len(batch.folded), NO_CAUSE, np.int64)
        for row in [row for row, text in enumerate(batch.folded) if text in self._clicks]:
            for click in self._clicks[batch.folded[row]]:
                if click.applies(batch.page):
                    kept[row] = click.action == "keep"
                    causes[row] = NO_CAUSE if kept[row] else click.id
        return kept[batch.rows], causes[batch.rows]
