"""Makes a comment of named values, which a spreadsheet may have turned into text."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from nicofilter.core import Comment

# Only forks that are known to be viewers' are filtered, as in the browser.
_VIEWER_FORKS = (None, "main", "easy", "ai")
_THOUSANDS = re.compile(r"[-+]?\d{1,3}(,\d{3})+(\.\d+)?")
_POINT_OR_THOUSANDS = re.compile(r"[-+]?\d{1,3}\.\d{3}")
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def whole_number(value: Any, unit: int = 1) -> int:
    if isinstance(value, str) and unit == 1:
        if _POINT_OR_THOUSANDS.fullmatch(value := value.strip()):
            raise ValueError(value)
        if _THOUSANDS.fullmatch(value):
            value = value.replace(",", "")
    if not abs(number := float(value) * unit) < 2**53:
        raise ValueError(value)
    return round(number)


def name(value: Any) -> str:
    if isinstance(value, list | dict):
        raise ValueError(value)
    return str(value).strip()


def flag(value: Any) -> bool:
    return _FLAGS[name(value).lower()]


def words(value: Any) -> tuple[str, ...]:
    return tuple(map(name, value) if isinstance(value, list) else name(value).replace(",", " ").split())


Columns = Mapping[str, tuple[str, Callable[[Any], Any]]]
"""For each name in a file, the field of `Comment` that it fills, and how."""

COLUMNS: Columns = {
    "id": ("id", lambda value: value if type(value) is int else name(value)),
    "author": ("author", name),
    "at_ms": ("at_ms", whole_number),
    "commands": ("commands", words),
    "fork": ("fork", lambda value: name(value).lower()),
    "score": ("score", whole_number),
    "likes": ("likes", whole_number),
    "mine": ("mine", flag),
    "by_uploader": ("by_uploader", flag),
    "followed": ("followed", flag),
    # Niconico's names.
    "userid": ("author", name),
    "vposms": ("at_ms", whole_number),
    "nicorucount": ("likes", whole_number),
    "ismypost": ("mine", flag),
    # yt-dlp's. Its `author` is a display name, so `author_id` has to come after that.
    "author_id": ("author", name),
    "like_count": ("likes", whole_number),
    "author_is_uploader": ("by_uploader", flag),
}


def make_comment(
    text: Any, values: Mapping[str, Any], complain: Callable[[str], None], columns: Columns = COLUMNS
) -> Comment:
    """Raises ValueError if there is no text. Any other odd value is reported and left out."""
    if text is None or isinstance(text, list | dict):
        raise ValueError("it has no text")
    comment = Comment("", str(text))
    for column, (field, convert) in columns.items():
        if (value := values.get(column)) not in (None, ""):
            try:
                setattr(comment, field, convert(value))
            except (ValueError, TypeError, KeyError, OverflowError):
                complain(f'ignored {column} "{value!s:.40}"')
    comment.by_uploader |= comment.fork not in _VIEWER_FORKS
    return comment
