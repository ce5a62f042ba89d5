"""Niconico's own NG list."""

from typing import Any

import msgspec

from nicofilter.decoding import shaped
from nicofilter.importers.found import Found
from nicofilter.profile import RuleKind

_PATH = ("data", "response", "$watchV4", "data", "comment", "ng", "viewer", "items")
_KINDS: dict[str, RuleKind] = {"word": "word", "id": "author", "command": "command"}


class _Item(msgspec.Struct):
    type: str
    source: str | int


def find_items(document: Any) -> list[Any] | None:
    """The list, in the API's reply, in the watch data of either shape, or in any part of those."""
    for key in _PATH:
        if isinstance(document, dict) and key in document:
            document = document[key]
            if key == "viewer" and document is None:
                return []
    return document if isinstance(document, list) else None


def read(items: list[Any], found: Found) -> None:
    for item in shaped(items, list[_Item], "Niconico's NG list"):
        source = str(item.source)
        entry = f"{item.type} {source}"
        if item.type not in _KINDS:
            found.skip(entry, "This type of entry is unknown.")
        elif item.type == "command" and source.lower() == "all":
            found.skip(entry, "It strips every command, and nicofilter only hides or shows whole comments.")
        else:
            found.add(
                entry, _KINDS[item.type], source.replace("+", " ") if item.type == "command" else source
            )
