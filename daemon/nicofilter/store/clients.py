"""Paired browsers and scripts. Only digests of their tokens and codes are stored."""

import hashlib
import secrets

import msgspec

from nicofilter.errors import NicofilterError
from nicofilter.profile import now
from nicofilter.store.database import Database

CODE_MINUTES = 10
CODE_ATTEMPTS = 5


class Client(msgspec.Struct):
    id: int
    name: str
    created: int
    current: bool


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class Clients:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, name: str) -> str:
        """Returns the new client's token, which can't be read again."""
        token = secrets.token_hex(32)
        self._db.run(
            "INSERT INTO clients (name, digest, created) VALUES (?, ?, ?)", name, digest(token), now()
        )
        return token

    def all(self, current: int | None = None) -> list[Client]:
        rows = self._db.run("SELECT id, name, created FROM clients ORDER BY id")
        return [Client(id_, name, created, id_ == current) for id_, name, created in rows]

    def by_digest(self) -> dict[str, int]:
        return dict(self._db.run("SELECT digest, id FROM clients"))

    def revoke(self, id_: int) -> None:
        if not self._db.run_many("DELETE FROM clients WHERE id = ?", [[id_]]):
            raise NicofilterError(f"There is no client {id_}.")

    def new_code(self) -> str:
        code = f"{secrets.randbelow(10**6):06}"
        expires = now() + CODE_MINUTES * 60
        self._db.run("INSERT OR REPLACE INTO codes VALUES (?, ?, ?)", digest(code), expires, CODE_ATTEMPTS)
        return code

    def redeem(self, code: str, name: str) -> str | None:
        """Trade a code for a token, once. A wrong guess costs every open code an attempt."""
        with self._db.transaction():
            self._db.run("DELETE FROM codes WHERE expires < ? OR attempts <= 0", now())
            if self._db.run_many("DELETE FROM codes WHERE digest = ?", [[digest(code)]]):
                return self.add(name)
            self._db.run("UPDATE codes SET attempts = attempts - 1")
            return None
