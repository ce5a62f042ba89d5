"""Everything that nicofilter keeps for the viewer."""

import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

import msgspec
from msgspec.structs import replace

from nicofilter.home import DAMAGED, THREADS, home
from nicofilter.profile import Profile, Settings
from nicofilter.store.clicks import Clicks
from nicofilter.store.clients import Clients
from nicofilter.store.database import Database, explained
from nicofilter.store.follows import VIEWER, Follows
from nicofilter.store.hides import Hide, Hides
from nicofilter.store.history import HistoryTables
from nicofilter.store.rules import Rules

_SURVIVE_ERASING = {"clients", "codes", "revisions", "sqlite_sequence", "_sqlite_migrations"}


class Store:
    """For one thread at a time. Any number of processes may have the same folder open."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home()
        self.db = Database(self.folder)
        self.clicks = Clicks(self.db)
        self.rules = Rules(self.db)
        self.hides = Hides(self.db)
        self.follows = Follows(self.db)
        self.history = HistoryTables(self.db)
        self.clients = Clients(self.db)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()

    def settings(self) -> Settings:
        rows = self.db.run("SELECT body FROM settings")
        with explained(self.db.path):
            return msgspec.json.decode(rows[0][0], type=Settings) if rows else Settings()

    def save_settings(self, settings: Settings) -> None:
        self.db.run("INSERT OR REPLACE INTO settings VALUES (1, ?)", msgspec.json.encode(settings).decode())

    def change_settings(self, patch: Mapping[str, Any]) -> Settings:
        with self.db.transaction():
            settings = self.settings().patched(patch)
            self.save_settings(settings)
            return settings

    def save_personal(self, bundle: str, network: bytes) -> None:
        self.db.run("INSERT OR REPLACE INTO personal VALUES (?, ?)", bundle, network)

    def forget_personal(self) -> None:
        self.db.run("DELETE FROM personal")

    def revisions(self) -> dict[str, int]:
        """A number that rises with each field of `Profile`, and with `clients`, `history` and `graph`."""
        return dict(self.db.run("SELECT part, revision FROM revisions"))

    def profile(self) -> Profile:
        return self.reloaded(Profile(), Profile.__struct_fields__)

    def reloaded(self, profile: Profile, parts: Iterable[str]) -> Profile:
        """`profile`, with the fields that `parts` names read again."""
        readers = {
            "settings": self.settings,
            # A restored click is older than its id says.
            "clicks": lambda: tuple(sorted(self.clicks.all(), key=lambda click: click.created)),
            "rules": lambda: tuple(self.rules.all()),
            "followed": lambda: {site: self.follows.of(site, VIEWER) for site in self.follows.sites()},
            "personal": lambda: dict(self.db.run("SELECT bundle, network FROM personal")),
        }
        return replace(profile, **{part: readers[part]() for part in parts if part in readers})

    def log(self, query: str = "", limit: int | None = None, before: int | None = None) -> list[Hide]:
        """Hides, newest first, each with the click or the rule that caused it if that still exists."""
        hides = self.hides.find(query, limit, before)
        causes = {hide.cause for hide in hides if hide.cause}
        clicks: dict[int | None, Any] = {click.id: click for click in self.clicks.among(causes)}
        rules: dict[int | None, Any] = {rule.id: rule for rule in self.rules.among(causes)}
        return [
            replace(hide, click=clicks.get(hide.cause))
            if hide.reason == "similar"
            else replace(hide, rule=rules.get(hide.cause))
            for hide in hides
        ]

    def expire(self) -> None:
        """Delete what is past its retention."""
        with self.db.transaction():
            self.hides.expire()
            self.follows.expire()
            self.history.expire()

    def erase(self) -> None:
        """Forget all but the paired clients, and leave none of it in the files."""
        with self.db.transaction():
            for (table,) in self.db.run("SELECT name FROM sqlite_master WHERE type = 'table'"):
                if table not in _SURVIVE_ERASING:
                    self.db.run(f"DELETE FROM {table}")
            self.follows.mark_changed()
        for folder in (self.folder / name for name in (THREADS, DAMAGED)):
            if folder.exists():
                with explained(folder):
                    shutil.rmtree(folder)
        self.db.run("VACUUM")
        self.db.run("PRAGMA wal_checkpoint(TRUNCATE)")
