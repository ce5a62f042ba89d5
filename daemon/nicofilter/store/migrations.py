"""The database's format. To change it, add a migration: a released one is never edited."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sqlite_utils import Database


def _count_changes(db: "Database", table: str, part: str, only: str = "1") -> None:
    """Whichever process changes `table`, the daemon sees the revision of `part` go up."""
    db.execute("INSERT INTO revisions VALUES (?, 0)", [part])
    for event, row in ("INSERT", "new"), ("UPDATE", "new"), ("DELETE", "old"):
        db.execute(
            f"CREATE TRIGGER {table}_{event.lower()} AFTER {event} ON {table} WHEN {only.format(row=row)} "
            f"BEGIN UPDATE revisions SET revision = revision + 1 WHERE part = '{part}'; END"
        )


def m001_initial(db: "Database") -> None:
    # AUTOINCREMENT never reuses an id, so an old hide can't point at a new click or rule.
    entries = (
        "id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, search TEXT NOT NULL, body TEXT NOT NULL"
    )
    for statement in (
        "TABLE revisions (part TEXT PRIMARY KEY, revision INTEGER NOT NULL)",
        "TABLE settings (id INTEGER PRIMARY KEY CHECK (id = 1), body TEXT NOT NULL)",
        f"TABLE clicks ({entries})",
        f"TABLE rules ({entries})",
        f"TABLE hides ({entries}, at INTEGER NOT NULL)",
        "INDEX hides_at ON hides (at)",
        "TABLE tallies (day TEXT, reason TEXT, count INTEGER NOT NULL, PRIMARY KEY (day, reason))",
        "TABLE follows (site TEXT, account TEXT, followed TEXT, expires INTEGER,"
        " PRIMARY KEY (site, account, followed)) WITHOUT ROWID",
        "INDEX follows_expires ON follows (expires) WHERE expires IS NOT NULL",
        "TABLE clients (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL,"
        " digest TEXT NOT NULL UNIQUE, created INTEGER NOT NULL)",
        "TABLE codes (digest TEXT PRIMARY KEY, expires INTEGER NOT NULL, attempts INTEGER NOT NULL)",
        "TABLE personal (bundle TEXT PRIMARY KEY, network BLOB NOT NULL)",
        "TABLE visits (id INTEGER PRIMARY KEY AUTOINCREMENT, page INTEGER NOT NULL UNIQUE,"
        " horizon INTEGER NOT NULL, kinds TEXT NOT NULL, at INTEGER NOT NULL)",
        "TABLE remarks (visit INTEGER NOT NULL, count INTEGER NOT NULL, body BLOB NOT NULL)",
        "INDEX remarks_visit ON remarks (visit, count)",
        "TRIGGER visits_delete AFTER DELETE ON visits BEGIN DELETE FROM remarks WHERE visit = old.id;"
        " UPDATE revisions SET revision = revision + 1 WHERE part = 'history'; END",
    ):
        db.execute(f"CREATE {statement}")
    for table in "settings", "clicks", "rules", "clients", "personal":
        _count_changes(db, table, table)
    db.execute("INSERT INTO revisions VALUES ('history', 0), ('graph', 0)")
    _count_changes(db, "follows", "followed", only="{row}.account = 'me'")


MIGRATIONS = (m001_initial,)
FORMAT = len(MIGRATIONS)


@contextmanager
def _without_pandas() -> Iterator[None]:
    """sqlite-utils loads pandas where that is installed, which would double the daemon's start-up time."""
    modules: dict[str, Any] = sys.modules
    absent = "pandas" not in modules
    modules.setdefault("pandas", None)
    try:
        yield
    finally:
        if absent:
            del modules["pandas"]


def migrate(connection: sqlite3.Connection) -> None:
    with _without_pandas():
        import sqlite_utils

    migrations = sqlite_utils.Migrations("nicofilter")
    for migration in MIGRATIONS:
        migrations()(migration)
    migrations.apply(sqlite_utils.Database(connection, execute_plugins=False))
    connection.execute(f"PRAGMA user_version = {FORMAT}")
