"""A table of clicks, rules or hides: each row is one JSON object, with the text to search it by."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Generic, TypeVar

import msgspec

from nicofilter.errors import NicofilterError
from nicofilter.store.database import Database, explained
from nicofilter.text import fold_letters

Entry = TypeVar("Entry", bound=msgspec.Struct)


def fingerprint(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:32]


class Entries(Generic[Entry]):
    table: ClassVar[str]
    noun: ClassVar[str]
    kind: type[Entry]

    def __init__(self, db: Database) -> None:
        self._db = db
        self._decoder = msgspec.json.Decoder(self.kind)

    def searchable(self, entry: Entry) -> Iterable[str | None]:
        raise NotImplementedError

    def _columns(self, entries: Sequence[Entry]) -> list[tuple[str, str]]:
        """The `search` and the `body` of each."""
        searches = fold_letters(["\n".join(filter(None, self.searchable(entry))) for entry in entries])
        return [
            (search, msgspec.json.encode(entry).decode())
            for search, entry in zip(searches, entries, strict=True)
        ]

    def _select(self, clause: str, *values: Any) -> list[Entry]:
        rows = self._db.run(f"SELECT id, body FROM {self.table} {clause}", *values)
        with explained(self._db.path):
            return [msgspec.structs.replace(self._decoder.decode(body), id=id_) for id_, body in rows]

    def all(self) -> list[Entry]:
        return self._select("ORDER BY id")

    def count(self) -> int:
        return self._db.run(f"SELECT count(*) FROM {self.table}")[0][0]

    def find(self, query: str = "", limit: int | None = None, before: int | None = None) -> list[Entry]:
        """Newest first. `query` matches in any width, letter case and kana."""
        return self._select(
            "WHERE id < ? AND instr(search, ?) ORDER BY id DESC LIMIT ?",
            2**63 - 1 if before is None else before,
            fold_letters([query.strip()])[0],
            -1 if limit is None else limit,
        )

    def among(self, ids: Iterable[int]) -> list[Entry]:
        return self._select(
            "WHERE id IN (SELECT value FROM json_each(?))", msgspec.json.encode(list(ids)).decode()
        )

    def get(self, id_: int) -> Entry:
        if found := self.among([id_]):
            return found[0]
        raise NicofilterError(f"There is no {self.noun} {id_}.")

    def delete(self, id_: int) -> None:
        """Deleting twice is harmless, so that a client may repeat a request that it got no reply to."""
        self._db.run(f"DELETE FROM {self.table} WHERE id = ?", id_)

    def _insert(self, entries: Sequence[Entry], keys: Sequence[str]) -> int:
        """Add those whose key is new, and count them."""
        return self._db.run_many(
            f"INSERT OR IGNORE INTO {self.table} (key, search, body) VALUES (?, ?, ?)",
            ((key, *columns) for key, columns in zip(keys, self._columns(entries), strict=True)),
        )

    def _id_of(self, key: str) -> int:
        return self._db.run(f"SELECT id FROM {self.table} WHERE key = ?", key)[0][0]
