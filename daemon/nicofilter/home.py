"""Where the viewer's state lives."""

import os
from pathlib import Path

import platformdirs

DATABASE = "nicofilter.db"
DAMAGED = "damaged"
THREADS = "threads"
EXTENSION = "extension"


def home() -> Path:
    folder = os.environ.get("NICOFILTER_HOME") or platformdirs.user_data_path("nicofilter", appauthor=False)
    return Path(folder).expanduser().absolute()


def private_folder(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def write_private(path: Path, content: bytes) -> None:
    """Write a file that only the user can read, whole or not at all."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
