"""Writes out the built browser extension that ships in the package."""

import shutil
from pathlib import Path

from nicofilter.errors import NicofilterError
from nicofilter.home import EXTENSION, home, private_folder

BUILT = Path(__file__).parent / "extension_dist"
_RECEIPT = "nicofilter-files.txt"
_CLUTTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def default_folder(browser: str) -> Path:
    """It never moves, because a browser ties an unpacked extension's identity and storage to its path."""
    return private_folder(home()) / EXTENSION / browser


def _files(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def is_ours(folder: Path) -> bool:
    return (folder / _RECEIPT).is_file()


def write_extension(folder: Path, browser: str) -> None:
    """Write or update it. Only files that an earlier run wrote are ever replaced or removed."""
    source = BUILT / browser
    if not (source / "manifest.json").is_file():
        raise NicofilterError(f"This installation has no extension for {browser}. Reinstall nicofilter.")
    new = _files(source)
    if is_ours(folder):
        for name in (set((folder / _RECEIPT).read_text("utf-8").splitlines()) & _files(folder)) - new:
            (folder / name).unlink()
    elif folder.exists() and (folder.is_file() or {path.name for path in folder.iterdir()} - _CLUTTER):
        raise NicofilterError(f"{folder} holds other files. Name a new or an empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _RECEIPT).write_text("\n".join(sorted(new)), "utf-8")
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / name, folder / name)
