"""Sets a damaged database aside, and carries what can still be read into a new one."""

import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import msgspec

from nicofilter.home import DAMAGED, DATABASE, private_folder
from nicofilter.profile import Click, Rule, Settings
from nicofilter.store.database import DamagedError, explained
from nicofilter.store.store import Store

_EDGE = ("site", "account", "followed")


def _rows(path: Path, query: str, key: tuple[str, ...] = ("id",)) -> Iterator[Any]:
    """The rows on either side of the damage. Some come twice."""
    for direction in "ASC", "DESC":
        with (
            suppress(sqlite3.Error, UnicodeDecodeError),
            closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db,
        ):
            # SQLite then reads a file that was cut short, or whose schema is partly lost.
            db.execute("PRAGMA writable_schema = ON")
            db.text_factory = lambda text: text.decode(errors="replace")
            yield from db.execute(f"{query} ORDER BY {', '.join(f'{name} {direction}' for name in key)}")


def _bodies(path: Path, table: str, kind: type) -> list[Any]:
    found: dict[int, Any] = {}
    for id_, body in _rows(path, f"SELECT id, CAST(body AS BLOB) FROM {table}"):
        with suppress(msgspec.DecodeError, UnicodeDecodeError, TypeError):
            found[id_] = msgspec.json.decode(body, type=kind)
    return [found[id_] for id_ in sorted(found)]


def _set_aside(folder: Path) -> Path:
    aside = Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d-"), dir=private_folder(folder / DAMAGED)))
    for suffix in "-wal", "-shm", "":
        if (path := folder / f"{DATABASE}{suffix}").exists():
            path.rename(aside / path.name)
    return aside / DATABASE


def rescue_if_damaged(folder: Path) -> str | None:
    """Returns the report for the viewer, if there was damage. The caller holds the daemon's lock."""
    try:
        with Store(folder) as store:
            store.db.check()
            store.profile()
            store.revisions()
            store.clients.by_digest()
        return None
    except DamagedError as error:
        with explained(folder):
            old = _set_aside(folder)
        cause = error.cause
    with Store(folder) as store, store.db.transaction():
        clicks = store.clicks.merge(_bodies(old, "clicks", Click))
        rules = store.rules.merge(_bodies(old, "rules", Rule))
        for settings in _bodies(old, "settings", Settings):
            store.save_settings(settings)
        store.db.run_many(
            "INSERT OR IGNORE INTO follows VALUES (?, ?, ?, NULL)",
            _rows(old, f"SELECT {', '.join(_EDGE)} FROM follows WHERE expires IS NULL", _EDGE),
        )
        store.db.run_many(
            "INSERT OR IGNORE INTO clients (name, digest, created) VALUES (?, ?, ?)",
            _rows(old, "SELECT name, digest, created FROM clients"),
        )
    return (
        f"The database was damaged ({cause}) and is set aside as {old}. "
        f"A new one holds the {clicks} clicks and {rules} rules that could be read; "
        "`nicofilter restore FILE` brings back an export."
    )
