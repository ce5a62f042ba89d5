"""Decodes JSON that JavaScript wrote."""

import re
from typing import Any

import msgspec

from nicofilter.errors import NicofilterError

# An escaped backslash and a whole pair come first, so that only a lone half lands in the group.
_SURROGATE = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f][0-9a-f]{2})", re.IGNORECASE)


def _decode(text: str | bytes, kind: Any) -> Any:
    try:
        return msgspec.json.decode(text, type=kind, strict=False)
    except msgspec.ValidationError:
        raise
    except msgspec.DecodeError:
        text = text.decode() if isinstance(text, bytes) else text
        mended = _SURROGATE.sub(lambda escape: "\ufffd" if escape[1] else escape[0], text)
        return msgspec.json.decode(mended, type=kind, strict=False)


def shaped(value: Any, kind: Any, what: str) -> Any:
    """Convert JSON that is already decoded to the type `kind`."""
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        raise NicofilterError(f"Not {what}: {error}.") from error


def decode_json(text: str | bytes, kind: Any, what: str) -> Any:
    """Decode `text` as the type `kind`. Half an emoji, which sites make by cutting text, becomes U+FFFD."""
    try:
        return _decode(text, kind)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise NicofilterError(f"Not {what}: {error}.") from error
