"""What a login item runs: `python -m nicofilter.background HOME [OPTIONS OF SERVE]`.

It has no console and none of the shell's variables, so it is told the state folder and logs to a file there.
"""

import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from filelock import FileLock, Timeout

from nicofilter.home import private_folder, write_private

LOG = "service.log"
_PROCESS = "service.pid"


def _lock(home: Path) -> FileLock:
    return FileLock(home / "service.lock", mode=0o600)


def background_process(home: Path) -> int | None:
    """The id of the daemon that a login item started. Its lock shows that the id is still its own."""
    if not (home / _PROCESS).exists():
        return None
    try:
        with _lock(home).acquire(blocking=False):
            return None
    except Timeout:
        return int((home / _PROCESS).read_bytes())


def main(home: Path, arguments: list[str]) -> None:
    from nicofilter import cli

    os.environ["NICOFILTER_HOME"] = str(home)
    with _lock(private_folder(home)).acquire(timeout=10):
        write_private(home / _PROCESS, str(os.getpid()).encode())
        write_private(home / LOG, b"")
        with (home / LOG).open("a", 1, "utf-8") as log, redirect_stdout(log), redirect_stderr(log):
            cli.main(["serve", *arguments], "nicofilter")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
