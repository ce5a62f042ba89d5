"""Keeps what the filter knows of commenters in step with the store."""

import logging
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from nicofilter.commenters import Commenters
from nicofilter.commenters.history import Remarks, author_keys
from nicofilter.errors import StorageError
from nicofilter.filter.batch import Batch
from nicofilter.store import Store, history

log = logging.getLogger(__name__)


class Historian:
    """`record` and `reload` run on the store's thread. No request waits for anything here."""

    def __init__(self, store: Store, kinds: tuple[str, ...]) -> None:
        self._store = store
        self._kinds = kinds
        self.commenters = Commenters(kinds, store.history.read(kinds))
        self._propagator = ThreadPoolExecutor(1)
        self._propagating: Future[None] = self._propagator.submit(self._propagate)

    def record(self, batches: Iterable[Batch]) -> None:
        tables, known = self._store.history, self.commenters.history
        with self._store.db.transaction():
            for batch in batches:
                authors, author_rows = batch.authors
                named = np.array([author is not None for author in authors], bool)[author_rows]
                if not len(kept := np.flatnonzero(named & batch.known[batch.rows])):
                    continue
                page, rows = self.commenters.page_key(batch.page), batch.rows[kept]
                visit = tables.visit(page, self.commenters.horizon(batch.page), self._kinds)
                keys = author_keys(batch.page.site, [author or "" for author in authors])[author_rows[kept]]
                folded = [batch.folded[row] for row in rows.tolist()]
                unseen = known.unseen(Remarks.of(keys, visit.id, folded, batch.readings.take(rows)))
                if len(unseen.keys):
                    tables.add(visit, unseen, self._kinds)
                    known = known.added(page, visit, unseen)
            if known.size > history.MOST_REMARKS or len(known.visits) > history.MOST_VISITS:
                tables.trim()
        self.commenters.history = known

    def reload(self) -> None:
        """After visits were trimmed, expired or erased."""
        try:
            self.commenters.history = self._store.history.read(self._kinds)
        except StorageError as error:
            log.warning("Commenters' history was not read again. %s", error)

    def follows_changed(self) -> None:
        """A large graph takes seconds, so changes that come meanwhile share one more pass."""
        self._propagating.cancel()
        self._propagating = self._propagator.submit(self._propagate)

    def _propagate(self) -> None:
        try:
            with Store(self._store.folder) as store:
                self.commenters.follows = store.follows.vectors()
        except StorageError as error:
            log.warning("The follow graph was not read. %s", error)
