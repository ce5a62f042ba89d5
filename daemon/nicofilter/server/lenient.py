"""Mends the pages and comments of a request, so that one odd optional field never fails a batch."""

from contextlib import suppress
from functools import cache
from typing import Any

import msgspec

from nicofilter.core import Comment, Page

_fields = cache(msgspec.structs.fields)


def _without_nulls(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _spellings(value: Any) -> list[Any]:
    """The value, then what its sender may have meant: an id as text, a time in whole milliseconds."""
    if isinstance(value, list):
        return [[str(each) for each in value if type(each) in (str, int)]]
    if type(value) is float:
        return [value, round(value)]
    return [value, str(value)] if type(value) is int else [value]


def _fitted(kind: type[msgspec.Struct], given: Any) -> Any:
    """Leave out the optional fields that don't fit. A required one stays, for the decoder to name."""
    if not isinstance(given, dict):
        return given
    given = _without_nulls(given)
    with suppress(msgspec.ValidationError):
        return msgspec.convert(given, kind, strict=False)
    fitted = {}
    for field in _fields(kind):
        if (value := given.get(field.name)) is None:
            continue
        if field.required:
            fitted[field.name] = value
        for spelling in _spellings(value) if field.name != "text" else ():
            with suppress(msgspec.ValidationError):
                fitted[field.name] = msgspec.convert(spelling, field.type, strict=False)
                break
    return fitted


def mended(request: dict[str, Any]) -> dict[str, Any]:
    """A field that is `null` counts as absent."""
    request = _without_nulls(request)
    for name, kind in ("page", Page), ("comment", Comment):
        if name in request:
            request[name] = _fitted(kind, request[name])
    if isinstance(comments := request.get("comments"), list):
        request["comments"] = [_fitted(Comment, comment) for comment in comments]
    if isinstance(click := request.get("click"), dict) and "comment" in click:
        request["click"] = _without_nulls(click) | {"comment": _fitted(Comment, click["comment"])}
    return request
