"""The comment files that viewers save: read them, and write them again without some comments."""

import io
import re
from collections.abc import Callable
from pathlib import PurePath

from nicofilter.errors import NicofilterError
from nicofilter.formats.document import Document
from nicofilter.formats.json_files import read_json
from nicofilter.formats.line_files import read_csv, read_json_lines, read_plain_text
from nicofilter.formats.records import find_header
from nicofilter.formats.xml_files import read_xml

READERS: dict[str, Callable[[str], Document]] = {
    "json": read_json,
    "jsonl": read_json_lines,
    "xml": read_xml,
    "csv": read_csv,
    "text": read_plain_text,
}
_XML = re.compile(r"\s*<(\?xml|!DOCTYPE|packet[\s>]|i>\s*<)")
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"|\s*\[\s*\]\s*$')
_ARRAY_OF_OBJECTS = re.compile(r"\s*\[\s*\{")
_OBJECT_A_LINE = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{")
_ONE_RECORD = re.compile(r'\s*\{(?![^\r\n]*"comments")[^\r\n]*"text"', re.IGNORECASE)


def format_of(text: str, name: str) -> str:
    """The suffix decides where it can. Notepad adds `.txt` to anything, and a pipe has no name."""
    suffix = PurePath(name).suffix.lower()
    if suffix in (".csv", ".tsv"):
        return "csv"
    if suffix in (".jsonl", ".ndjson") and not _ARRAY_OF_OBJECTS.match(text):
        return "jsonl"
    if suffix == ".json" or _JSON.match(text):
        return "jsonl" if _OBJECT_A_LINE.match(text) or _ONE_RECORD.match(text) else "json"
    if suffix == ".xml" or _XML.match(text):
        return "xml"
    header = find_header(io.StringIO(text[:100_000], newline=""), "text")
    is_table = header and (len(header.names) > 1 or (header.line == 1 and suffix != ".txt"))
    return "csv" if is_table else "text"


def read_comments(text: str, name: str, format_: str | None = None) -> Document:
    """Entries that can't be read are listed in `problems`, unless that is all of them."""
    try:
        document = READERS[format_ or format_of(text, name)](text)
    except NicofilterError as error:
        raise type(error)(f"{name}: {error}") from error
    if document.problems and not document.comments:
        raise NicofilterError(f"{name}: No comment could be read as {document.kind}: {document.problems[0]}.")
    return document
