"""What the filter remembers of one page between requests."""

from dataclasses import dataclass, field
from itertools import islice
from threading import Lock
from typing import Any

_MOST_ENTRIES = 10_000


@dataclass
class PageMemory:
    """Live chat arrives a comment at a time, so floods and "hide the author" must span requests."""

    caught: dict[str, int] = field(default_factory=dict)
    """The id of the rule that each author's comment matched."""
    shown: dict[int, tuple[str | int, ...]] = field(default_factory=dict)
    """The ids of the comments that fill each flood window."""
    lock: Lock = field(default_factory=Lock)


def forget_oldest(entries: dict[Any, Any]) -> None:
    if len(entries) > _MOST_ENTRIES:
        for key in list(islice(entries, len(entries) - _MOST_ENTRIES // 2)):
            del entries[key]
