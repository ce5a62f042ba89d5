"""Reads other tools' rules, and follow graphs."""

from typing import Any

from nicofilter.decoding import decode_json
from nicofilter.errors import NicofilterError
from nicofilter.importers import mico, niconico, zenza
from nicofilter.importers.found import Found

_WHAT = "a mico or ZenzaWatch export, or Niconico's NG list"


def read_rules(text: str) -> Found:
    """Tell the three formats apart by their keys."""
    document: Any = decode_json(text.removeprefix("\ufeff"), Any, _WHAT)
    found = Found()
    if (items := niconico.find_items(document)) is not None:
        niconico.read(items, found)
    elif isinstance(document, dict) and "nicofilter_export" in document:
        raise NicofilterError("This is nicofilter's own export. Read it with `nicofilter restore`.")
    elif isinstance(document, dict) and "settings" in document:
        mico.read(document["settings"], found)
    elif isinstance(document, dict) and not zenza.KEYS.isdisjoint(document):
        zenza.read(document, found)
    else:
        raise NicofilterError(f"Not {_WHAT}, or one with no filter settings in it.")
    return found
