"""The follow graph: who follows whom on each site."""

from collections.abc import Iterable

import msgspec

from nicofilter import limits
from nicofilter.commenters.graphs import FollowVectors, follow_vectors
from nicofilter.profile import now
from nicofilter.store.database import Database

VIEWER = "me"
"""The account that stands for the viewer, whose follows are never hidden."""
BROWSED_KEPT_DAYS = 90

Edge = tuple[str, str]
"""An account, and one that it follows."""


class Follows:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, site: str, edges: Iterable[Edge], browsed: bool = False) -> None:
        """Edges that a browser came across expire, and imported ones stay."""
        expires = now() + BROWSED_KEPT_DAYS * 86_400 if browsed else None
        with self._db.transaction():
            # SQLite's max() of a NULL is NULL, so an edge that was ever imported stays.
            self._db.run_many(
                "INSERT INTO follows VALUES (?, ?, ?, ?) ON CONFLICT (site, account, followed)"
                " DO UPDATE SET expires = max(expires, excluded.expires)",
                ((site, *edge, expires) for edge in edges),
            )
            limits.at_most(limits.FOLLOWS, self._db.run("SELECT count(*) FROM follows")[0][0], "follows")
            self.mark_changed()

    def mark_changed(self) -> None:
        """Have the daemon work out the vectors again. A trigger on each edge would slow an import."""
        self._db.run("UPDATE revisions SET revision = revision + 1 WHERE part = 'graph'")

    def vectors(self) -> dict[str, FollowVectors]:
        query = "SELECT account, json_group_array(followed) FROM follows WHERE site = ? GROUP BY account"
        return {
            site: follow_vectors((who, msgspec.json.decode(whom)) for who, whom in self._db.run(query, site))
            for site in self.sites()
        }

    def sites(self) -> list[str]:
        """Steps from one site to the next in the index, instead of reading every edge."""
        sites: list[str] = []
        (site,) = self._db.run("SELECT min(site) FROM follows")[0]
        while site is not None:
            sites.append(site)
            (site,) = self._db.run("SELECT min(site) FROM follows WHERE site > ?", site)[0]
        return sites

    def of(self, site: str, account: str) -> frozenset[str]:
        rows = self._db.run("SELECT followed FROM follows WHERE site = ? AND account = ?", site, account)
        return frozenset(followed for (followed,) in rows)

    def imported(self) -> dict[str, list[Edge]]:
        query = "SELECT account, followed FROM follows WHERE site = ? AND expires IS NULL"
        return {site: edges for site in self.sites() if (edges := self._db.run(query, site))}

    def clear(self, site: str) -> None:
        self._db.run("DELETE FROM follows WHERE site = ?", site)
        self.mark_changed()

    def expire(self) -> None:
        if self._db.run_many("DELETE FROM follows WHERE expires < ?", [(now(),)]):
            self.mark_changed()
