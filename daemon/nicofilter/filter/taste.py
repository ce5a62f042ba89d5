"""The clicks that the reader network attends to."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from nicofilter.core import Page
from nicofilter.model.bundle import Model
from nicofilter.model.reader import pair_features
from nicofilter.model.readings import Floats
from nicofilter.profile import Click
from nicofilter.text import fold

MOST_CLICKS = 200
MOST_AUTHORS = 32

_Pair = tuple[str, str]
"""A comment and its page's title."""


def click_features(model: Model, clicks: Sequence[Click]) -> Floats:
    texts, titles = [click.text for click in clicks], [click.title or "" for click in clicks]
    return pair_features(model.read(fold(texts)), model.read(fold(titles)))


def sign(click: Click) -> int:
    return 1 if click.action == "hide_similar" else -1


class Bearing(NamedTuple):
    """What the clicks say on one page."""

    signs: Floats
    disliked: list[str]
    """The authors of the latest hidden comments."""


class Taste:
    """The latest clicks. A narrow one is about its own text only, so it is left out."""

    def __init__(self, model: Model, clicks: Sequence[Click], earlier: Mapping[_Pair, Floats]) -> None:
        """`earlier` is the `read` of another taste, so that a new click costs one reading."""
        self._clicks = list(islice((c for c in reversed(clicks) if c.width != "narrow"), MOST_CLICKS))
        self._folded = fold([click.text for click in self._clicks])
        pairs = [(click.text, click.title or "") for click in self._clicks]
        new = {pair: click for pair, click in zip(pairs, self._clicks, strict=True) if pair not in earlier}
        features = click_features(model, list(new.values()))
        known = {**earlier, **dict(zip(new, features, strict=True))}
        self.read = {pair: known[pair] for pair in pairs}
        self.features = np.array([known[pair] for pair in pairs], np.float32).reshape(-1, features.shape[1])

    def on(self, page: Page) -> Bearing:
        """Of the clicks on one text, the latest that applies here decides."""
        signs = [0] * len(self._clicks)
        decided: dict[str, int] = {}
        disliked: dict[str, None] = {}
        for row, (click, text) in enumerate(zip(self._clicks, self._folded, strict=True)):
            if click.applies(page):
                if text not in decided:
                    signs[row] = decided[text] = sign(click)
                if click.author and click.site == page.site and decided[text] == sign(click) == 1:
                    disliked[click.author] = None
        return Bearing(np.array(signs, np.float32), list(disliked)[:MOST_AUTHORS])
