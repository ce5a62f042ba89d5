"""The files that commands read and write."""

import codecs
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import click

from nicofilter import limits
from nicofilter.errors import NicofilterError

PIPE = Path("-")
_BOM = "\ufeff"
_LARGE_BYTES = 10 * 2**20
_SPREADSHEETS = (".xlsx", ".xls", ".ods", ".numbers")


class Source(NamedTuple):
    """Where a text came from, and how it was saved."""

    name: str
    encoding: str
    bom: bool

    def saved_alike(self, utf8: bytes) -> bytes:
        """Excel needs the encoding and the BOM that it wrote."""
        content = codecs.BOM_UTF8 + utf8 if self.bom else utf8
        return content if self.encoding == "utf-8" else content.decode().encode(self.encoding, "replace")


def read_source(file: Path, encoding: str) -> tuple[str, Source]:
    name = "Standard input" if file == PIPE else str(file)
    if file.suffix.lower() in _SPREADSHEETS:
        raise NicofilterError(f'{name} is a workbook. Save its sheet as "CSV UTF-8", and pass that.')
    if file != PIPE:
        limits.at_most(limits.FILE_BYTES, file.stat().st_size, f"bytes in {name}")
    with click.open_file(file, "rb") as stream:
        content = stream.read(limits.FILE_BYTES + 1)
    limits.at_most(limits.FILE_BYTES, len(content), "bytes")
    if len(content) > _LARGE_BYTES:
        click.echo(f"Reading {len(content) / 2**20:.0f} MiB.", err=True)
    try:
        encoding = codecs.lookup(encoding).name.removesuffix("-sig")
        text = content.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise NicofilterError(
            f"Could not read {name} ({error}). Name its encoding: --encoding cp932 for Shift_JIS, or utf-16."
        ) from error
    return text.removeprefix(_BOM), Source(name, encoding, text.startswith(_BOM))


def read_text(file: Path, encoding: str) -> str:
    return read_source(file, encoding)[0]


def _is_input(output: Path, file: Path) -> bool:
    with suppress(OSError):
        return os.path.samestat(output.stat(), os.fstat(sys.stdin.fileno()) if file == PIPE else file.stat())
    return False


def check_output(output: Path, force: bool, file: Path) -> None:
    """Refuse before the work, not after it. `file` is the input."""
    if output == PIPE:
        return
    if not output.parent.is_dir():
        raise NicofilterError(f"There is no folder {output.parent}.")
    if _is_input(output, file):
        raise NicofilterError(f"{output} is the input, which is never changed. Choose another name.")
    if output.exists() and not (output.is_file() and (force or not output.stat().st_size)):
        raise NicofilterError(f"{output} exists. Choose another name, or pass --force to replace a file.")


def write_output(output: Path, content: bytes) -> None:
    from nicofilter.home import write_private

    if output == PIPE:
        click.echo(content, nl=False)
    else:
        write_private(output.resolve(), content)
