"""Commenters' history on disk: a row for each page, and one for each lot of remarks seen on it."""

from collections.abc import Sequence

import numpy as np

from nicofilter.commenters.history import History, Remarks, Visit
from nicofilter.profile import now
from nicofilter.store.database import Database

KEPT_DAYS = 90
MOST_REMARKS = 1_000_000
MOST_VISITS = 20_000
_KEPT_SHARE = 0.9


def _layout(kinds: Sequence[str]) -> np.dtype:
    return np.dtype([("key", "<i8"), ("traits", "u1", History.empty(kinds).settled.traits.shape[1:])])


class HistoryTables:
    def __init__(self, db: Database) -> None:
        self._db = db

    def read(self, kinds: Sequence[str]) -> History:
        """What models with these kinds have scored."""
        rows = self._db.run(
            "SELECT page, id, horizon, body FROM visits JOIN remarks ON visit = id"
            " WHERE kinds = ? ORDER BY id",
            " ".join(kinds),
        )
        layout = _layout(kinds)
        records = np.frombuffer(
            b"".join(body for *_, body in rows if not len(body) % layout.itemsize), layout
        )
        visits = {page: Visit(id_, horizon) for page, id_, horizon, _ in rows}
        del rows  # One copy less at the daemon's peak.
        order = records["key"].argsort()
        return History.of(Remarks(records["key"][order], records["traits"][order]), visits)

    def visit(self, page: int, horizon: int, kinds: Sequence[str]) -> Visit:
        """The page's visit, which is added if it is the first."""
        query = "SELECT id, horizon FROM visits WHERE page = ?"
        add = "INSERT INTO visits VALUES (NULL, ?, ?, ?, ?) RETURNING id, horizon"
        return Visit(
            *(self._db.run(query, page) or self._db.run(add, page, horizon, " ".join(kinds), now()))[0]
        )

    def add(self, visit: Visit, remarks: Remarks, kinds: Sequence[str]) -> None:
        records = np.empty(len(remarks.keys), _layout(kinds))
        records["key"], records["traits"] = remarks
        self._db.run("INSERT INTO remarks VALUES (?, ?, ?)", visit.id, len(records), records.tobytes())

    def trim(self) -> None:
        """Forget the oldest pages, until well within the limits."""
        self._db.run(
            "DELETE FROM visits WHERE id IN (SELECT visit FROM ("
            "SELECT visit, sum(sum(count)) OVER newer AS remarks, count(*) OVER newer AS visits FROM remarks"
            " GROUP BY visit WINDOW newer AS (ORDER BY visit DESC)) WHERE remarks > ? OR visits > ?)",
            MOST_REMARKS * _KEPT_SHARE,
            MOST_VISITS * _KEPT_SHARE,
        )

    def expire(self) -> None:
        self._db.run("DELETE FROM visits WHERE at < ?", now() - KEPT_DAYS * 86_400)
