"""One daemon for each state folder, and how other processes find it."""

import http.client
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from nicofilter.errors import NicofilterError
from nicofilter.home import private_folder, write_private

HOST = "127.0.0.1"
_PORT_FILE = "daemon.port"


def _lock(folder: Path) -> FileLock:
    return FileLock(folder / "daemon.lock", mode=0o600)


def running_port(folder: Path) -> int | None:
    """The port of this folder's daemon, if one is running."""
    with suppress(OSError, ValueError):
        port = int((folder / _PORT_FILE).read_bytes())
        try:
            _lock(folder).acquire(blocking=False).lock.release()
        except Timeout:
            return port
    return None


@contextmanager
def sole_daemon(folder: Path) -> Iterator[None]:
    """The system drops the lock when its process dies, so a kill leaves nothing to clean up."""
    try:
        # `running_port` holds the lock for an instant.
        held = _lock(private_folder(folder)).acquire(timeout=0.5)
    except Timeout:
        where = f" on port {port}" if (port := running_port(folder)) else ""
        raise NicofilterError(
            f"nicofilter is already running{where}. Use that one, or stop it first."
        ) from None
    with held:
        (folder / _PORT_FILE).unlink(missing_ok=True)
        yield


def announce(folder: Path, port: int) -> None:
    write_private(folder / _PORT_FILE, str(port).encode())


def knock(port: int, patience_s: float) -> None:
    """Raises OSError if no HTTP server answers."""
    try:
        with closing(http.client.HTTPConnection(HOST, port, patience_s)) as daemon:
            daemon.request("GET", "/ws")
            daemon.getresponse()
    except http.client.HTTPException as error:
        raise ConnectionError(error) from error


def wake_daemon(folder: Path) -> None:
    """Any request makes the daemon look for changes, so it never has to poll."""
    if port := running_port(folder):
        with suppress(OSError):
            knock(port, 2)
