"""Opens the SQLite file, and turns its failures into messages."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock

from nicofilter.errors import StorageError
from nicofilter.home import DATABASE, private_folder
from nicofilter.store.migrations import FORMAT, migrate

_WAIT_FOR_OTHER_WRITERS_S = 30
# These come as the same class as a full disk. The rest of the first quotes the viewer's own text.
_SIGNS_OF_DAMAGE = ("Could not decode to UTF-8", "no such table", "no such column")


class DamagedError(StorageError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"The database {path} is damaged ({cause}). "
            "Start or restart `nicofilter serve`, which sets it aside and rescues what it can."
        )
        self.cause = cause


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # A closed standard output, which is no fault of the disk.
    except (sqlite3.OperationalError, OSError) as error:
        if cause := next(filter(str(error).startswith, _SIGNS_OF_DAMAGE), None):
            raise DamagedError(path, cause) from error
        raise StorageError(
            f"Could not use {path} ({error}). "
            "Check that the disk has room and that the folder is writable, or set NICOFILTER_HOME."
        ) from error
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise
    except (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise DamagedError(path, error) from error


def _create(path: Path) -> None:
    """Build it under another name, so that an empty file under the real one always means damage."""
    draft = path.with_suffix(".new")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    with closing(sqlite3.connect(draft, isolation_level=None)) as connection:
        migrate(connection)
        connection.execute("PRAGMA journal_mode = WAL")
    # SQLite would replay a deleted database's journal into the new one.
    for suffix in "-wal", "-shm":
        Path(f"{path}{suffix}").unlink(missing_ok=True)
    draft.replace(path)


def _upgrade(connection: sqlite3.Connection, path: Path) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version < 1:
        raise DamagedError(path, "it has no format version")
    if version > FORMAT:
        raise StorageError(
            f"The database {path} has format {version}, newer than this nicofilter reads ({FORMAT}). "
            "Upgrade nicofilter."
        )
    if version < FORMAT:
        migrate(connection)


class Database:
    """One connection, for one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / DATABASE
        with explained(self.path), FileLock(private_folder(folder) / "setup.lock", mode=0o600):
            if not self.path.exists():
                _create(self.path)
            if not self.path.stat().st_size:
                raise DamagedError(self.path, "it is empty")
            self._connection = sqlite3.connect(
                self.path, _WAIT_FOR_OTHER_WRITERS_S, isolation_level=None, check_same_thread=False
            )
            try:
                _upgrade(self._connection, self.path)
                self._connection.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        self._connection.close()

    def run(self, sql: str, *values: object) -> list[Any]:
        with explained(self.path):
            return self._connection.execute(sql, values).fetchall()

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> int:
        """Returns how many rows it changed."""
        with self.transaction():
            return self._connection.executemany(sql, rows).rowcount

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the block's changes are on disk when it ends, or none is. An inner block joins the outer."""
        if self._connection.in_transaction:
            yield
            return
        with explained(self.path), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def check(self) -> None:
        """Read the whole file, and raise `DamagedError` if it is not sound."""
        (result,) = self.run("PRAGMA quick_check(1)")[0]
        if result != "ok":
            raise DamagedError(self.path, result.splitlines()[-1])
