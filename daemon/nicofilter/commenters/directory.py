"""Looks a commenter up in the history and the follow graphs."""

from collections.abc import Sequence
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from nicofilter.commenters.graphs import FollowVectors, video_vectors
from nicofilter.commenters.history import History, author_keys, digest
from nicofilter.core import Page
from nicofilter.model.readings import Floats

_MOST_PINNED = 1000


def commenter_vectors(traits: Floats, counts: NDArray[np.intp], graph: Floats) -> Floats:
    """The layout that the reader network takes: the graph's vector, the number of remarks, their traits."""
    return np.column_stack([graph, counts, traits]).astype(np.float32)


class Commenters:
    """Judging threads read it, while one other thread replaces `history`, and another `follows`."""

    def __init__(self, kinds: Sequence[str], history: History | None = None) -> None:
        self.kinds = " ".join(kinds)
        self.history = history or History.empty(kinds)
        self.follows: dict[str, FollowVectors] = {}
        self._pinned: dict[int, int] = {}
        self._lock = Lock()

    def page_key(self, page: Page) -> int:
        return digest(self.kinds, page.site, page.id)

    def horizon(self, page: Page) -> int:
        """A page is always judged by what was known when it was first seen, so its verdicts hold still.

        A visit is stored a moment after it is judged. Until then its horizon is pinned here.
        """
        key, visits = self.page_key(page), self.history.visits
        if visit := visits.get(key):
            return visit.horizon
        with self._lock:
            if len(self._pinned) > _MOST_PINNED:
                del self._pinned[next(iter(self._pinned))]
            return self._pinned.setdefault(key, next((last.id + 1 for last in reversed(visits.values())), 0))

    def vectors(self, site: str, authors: Sequence[str], horizon: int) -> Floats:
        """A stranger's vector is 0. The follow graph, where it has the author, replaces the videos."""
        past = self.history.past(author_keys(site, authors), horizon)
        graph = video_vectors(past.owners, past.visits, len(authors))
        if follows := self.follows.get(site):
            rows = np.array([follows.rows.get(author, -1) for author in authors], np.intp)
            graph[rows >= 0] = follows.vectors[rows[rows >= 0]]
        return commenter_vectors(past.traits, past.counts, graph)
