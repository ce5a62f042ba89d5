"""What a page is about, from its genre, its tags, its title and its comments."""

from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from nicofilter.core import Page
from nicofilter.filter.batch import Batch
from nicofilter.genres import genres_named
from nicofilter.model.bundle import Model
from nicofilter.model.readings import Floats, Readings
from nicofilter.text import fold

# Any subject can turn up in a scene of these.
_BROAD = {"anime", "game", "entertainment", "radio", "education", "politics", "travel"}
_NEIGHBOURS = {
    "animal": ["nature", "cooking"],
    "nature": ["animal", "travel", "cooking"],
    "cooking": ["animal"],
    "train": ["vehicle", "travel"],
    "vehicle": ["train", "travel", "sports"],
    "travel": ["train", "vehicle", "cooking", "nature", "animal"],
    "music": ["dance"],
    "dance": ["music", "sports"],
    "technology": ["vehicle", "train"],
    "education": ["politics", "technology"],
}
_NEWS_SITES = {"yahoo"}
_POST_SITES = {"x", "bluesky"}
_SURE = 0.6
_CROWD = 50
_CROWD_SHARE = 0.1
_MOST_TAGS = 30
_LONGEST_HEADING = 1000
_PAGES_REMEMBERED = 64


class Subjects(NamedTuple):
    welcome: Floats
    """For each of the model's genres, 1 where talk of it belongs on this page."""
    narrow: bool
    """Whether the page keeps to its subjects, as a cooking video does and an anime does not."""


def bets(readings: Readings) -> Floats:
    """The genre probabilities, less what the classifier holds back by abstaining."""
    return readings.genres * (1 - readings.abstain)[:, None]


@lru_cache(maxsize=_PAGES_REMEMBERED)
def _declared(model: Model, page: Page) -> tuple[frozenset[str], frozenset[str]]:
    """The genres that the page names, and those that the model reads in its title and tags."""
    tags = page.tags[:_MOST_TAGS]
    named = genres_named([page.genre or "", *tags]) + ["politics"] * (page.site in _NEWS_SITES)
    headings = fold([heading[:_LONGEST_HEADING] for heading in (page.title, *tags) if heading])
    sure = bets(model.read(headings)).max(0, initial=0) > _SURE
    return frozenset(named), frozenset(compress(model.manifest.genres, sure))


def subjects(batch: Batch) -> Subjects:
    page, genres = batch.page, np.array(batch.model.manifest.genres)
    named, read = _declared(batch.model, page)
    crowded = len(batch.folded) >= _CROWD
    talked = set(genres[bets(batch.readings).mean(0) > _CROWD_SHARE].tolist()) if crowded else set()
    if named:
        # A flame war does not make an anime a political video.
        talked.discard("politics")
    titled = bool(page.title) and page.site not in _POST_SITES
    if not (named or read or crowded or titled):
        return Subjects(np.ones(len(genres), np.float32), narrow=False)

    welcome = named | read | talked | {other for genre in named for other in _NEIGHBOURS.get(genre, [])}
    return Subjects(np.isin(genres, list(welcome)).astype(np.float32), bool(named) and not named & _BROAD)
