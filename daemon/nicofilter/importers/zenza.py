"""ZenzaWatch's configuration export, which holds only the keys that differ from their defaults."""

from typing import Any

import msgspec

from nicofilter.decoding import shaped
from nicofilter.importers.found import Found

_SHARED_NG = {"LOW": -10000, "MID": -5000, "HIGH": -1000, "MAX": -1}


class _Config(msgspec.Struct, rename="camel"):
    word_filter: str | list[str] | None = None
    word_reg_filter: str | None = None
    word_reg_filter_flags: str = "i"
    user_id_filter: str | list[str | int] | None = None
    command_filter: str | list[str | int] | None = None
    shared_ng_level: str = "MID"
    remove_ng_matched_user: bool = False
    enable_filter: bool = True


KEYS = frozenset(_Config.__struct_encode_fields__)


def _entries(value: str | list[Any] | None) -> list[str]:
    lines = value.split("\n") if isinstance(value, str) else map(str, value or ())
    return [line.strip() for line in lines if line.strip()]


def read(document: dict[str, Any], found: Found) -> None:
    config = shaped(document, _Config, "a ZenzaWatch export")
    enabled = config.enable_filter
    matching: dict[str, Any] = {"enabled": enabled, "hide_author": config.remove_ng_matched_user}
    for word in _entries(config.word_filter):
        found.add(f"wordFilter {word}", "word", word, **matching)
    if source := config.word_reg_filter:
        found.add(f"wordRegFilter {source}", "regex", source, config.word_reg_filter_flags, **matching)
    for command in _entries(config.command_filter):
        found.add(f"commandFilter {command}", "command", command, **matching)
    for author in _entries(config.user_id_filter):
        found.add(f"userIdFilter {author}", "author", author, enabled=enabled)
    level = config.shared_ng_level.upper()
    if level in _SHARED_NG:
        found.add(f"sharedNgLevel {level}", "score", str(_SHARED_NG[level]), enabled=enabled)
    elif level != "NONE":
        found.skip(f"sharedNgLevel {level}", "This level is unknown.")
