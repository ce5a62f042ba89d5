"""Finds files, and opens compressed ones and the members of archives."""

import bz2
import csv
import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any, TypeVar

import msgspec

from nicofilter_trainer.corpus.rows import Complain

T = TypeVar("T")

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError, csv.Error)

# One Nicopedia article is one CSV field.
csv.field_size_limit(2**27)


def files_under(path: Path) -> list[Path]:
    """The file itself, or every file in the folder but the hidden ones, in a fixed order."""
    if path.is_file():
        return [path]
    return sorted(file for file in path.rglob("*") if file.is_file() and not file.name.startswith("."))


def suffix(path: Path) -> str:
    """The suffix that says what a file holds: `.jsonl` for `a.jsonl.xz`."""
    name = Path(path.name.lower())
    return (name.with_suffix("") if name.suffix in _OPENERS else name).suffix


def open_bytes(path: Path) -> IO[bytes]:
    return _OPENERS.get(path.suffix.lower(), open)(path, "rb")


def _members(path: Path) -> Iterator[tuple[str, Callable[[], Any]]]:
    if suffix(path) == ".zip":
        with zipfile.ZipFile(path) as zipped:
            for name in zipped.namelist():
                if not name.endswith("/"):
                    yield name, lambda name=name: zipped.open(name)  # type: ignore[misc]
    elif suffix(path) == ".tar":
        with tarfile.open(path, "r|*") as tarred:
            for member in filter(tarfile.TarInfo.isfile, tarred):
                yield member.name, lambda member=member: tarred.extractfile(member)  # type: ignore[misc]
    else:
        yield path.name, lambda: open_bytes(path)


def read_members(
    paths: Iterable[Path], read: Callable[[str, str, IO[bytes]], Iterable[T]], complain: Complain
) -> Iterator[T]:
    """Chain `read(name, place, stream)` over plain files and archive members, past any that is damaged."""
    for path in paths:
        try:
            for name, opener in _members(path):
                place = str(path) if name == path.name else f"{path}!{name}"
                try:
                    with opener() as stream:
                        yield from read(Path(name).name, place, stream)
                except DAMAGE as error:
                    complain(place, error)
        except DAMAGE as error:
            complain(str(path), error)


def json_lines(lines: Iterable[bytes], shape: type[T], place: str, complain: Complain) -> Iterator[T]:
    decoder = msgspec.json.Decoder(shape, strict=False)
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield decoder.decode(line)
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                complain(f"{place}:{number}", error)
