"""The log of what was hidden, and the daily counts of it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date

import msgspec
from msgspec.structs import replace

from nicofilter import limits
from nicofilter.core import Comment, Page, Reason, Verdict
from nicofilter.profile import UNSAVED, Click, Rule, now
from nicofilter.store.entries import Entries, fingerprint

KEPT_DAYS = 30
MOST_KEPT = 50_000
COUNTS_KEPT_DAYS = 365
_DAY_S = 86_400


class Hide(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: int = UNSAVED
    at: int
    site: str
    page: str
    title: str | None
    comment: Comment
    reason: Reason | None
    cause: int | None
    click: Click | None = None
    rule: Rule | None = None

    @classmethod
    def of(cls, page: Page, comment: Comment, verdict: Verdict) -> "Hide":
        return cls(
            at=now(),
            site=page.site,
            page=page.id,
            title=page.title,
            comment=replace(comment, text=comment.text[: limits.TEXT_CHARACTERS]),
            reason=verdict.reason,
            cause=verdict.cause,
        )


class Day(msgspec.Struct):
    day: str
    counts: dict[str, int]


def _day(at: int) -> str:
    return date.fromtimestamp(at).isoformat()


class Hides(Entries[Hide]):
    table, noun, kind = "hides", "hide", Hide

    def searchable(self, entry: Hide) -> Iterable[str | None]:
        return entry.comment.text, entry.title, entry.comment.author, entry.page

    def add(self, hides: Sequence[Hide]) -> None:
        """A comment that is hidden again moves to the top of the log, and is not counted again."""
        by_key = {fingerprint((h.site, h.page, h.comment.id, h.comment.text)): h for h in hides[-MOST_KEPT:]}
        columns = self._columns(list(by_key.values()))
        with self._db.transaction():
            keys = msgspec.json.encode(list(by_key)).decode()
            known = set(
                self._db.run("SELECT key FROM hides WHERE key IN (SELECT value FROM json_each(?))", keys)
            )
            counts = Counter(
                (_day(hide.at), hide.reason) for key, hide in by_key.items() if (key,) not in known
            )
            self._db.run_many(
                "INSERT OR REPLACE INTO hides (key, at, search, body) VALUES (?, ?, ?, ?)",
                ((key, hide.at, *rest) for (key, hide), rest in zip(by_key.items(), columns, strict=True)),
            )
            self._db.run_many(
                "INSERT INTO tallies VALUES (?, ?, ?)"
                " ON CONFLICT (day, reason) DO UPDATE SET count = count + excluded.count",
                ((*tally, count) for tally, count in counts.items()),
            )
            if (excess := self.count() - MOST_KEPT) > 0:
                self._db.run(
                    "DELETE FROM hides WHERE id IN (SELECT id FROM hides ORDER BY id LIMIT ?)", excess
                )

    def expire(self) -> None:
        self._db.run("DELETE FROM hides WHERE at < ?", now() - KEPT_DAYS * _DAY_S)
        self._db.run("DELETE FROM tallies WHERE day < ?", _day(now() - COUNTS_KEPT_DAYS * _DAY_S))

    def days(self) -> list[Day]:
        """Oldest first, in local time, without the days on which nothing was hidden."""
        days: dict[str, Day] = {}
        for day, reason, count in self._db.run("SELECT day, reason, count FROM tallies ORDER BY day"):
            days.setdefault(day, Day(day, {})).counts[reason] = count
        return list(days.values())
