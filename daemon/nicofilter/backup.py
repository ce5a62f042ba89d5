"""One file that holds everything that the viewer taught."""

from typing import NamedTuple

import msgspec

from nicofilter.decoding import decode_json
from nicofilter.errors import NicofilterError
from nicofilter.filter.patterns import check
from nicofilter.profile import Click, Rule, Settings
from nicofilter.store import Store
from nicofilter.store.follows import Edge

FORMAT = 1
_WHAT = "a file that `nicofilter export` wrote"


class _Header(msgspec.Struct):
    nicofilter_export: int


class _Backup(_Header):
    settings: Settings
    clicks: list[Click]
    rules: list[Rule]
    follows: dict[str, list[Edge]]


class Restored(NamedTuple):
    clicks: int
    rules: int


def export(store: Store) -> str:
    backup = _Backup(
        FORMAT, store.settings(), store.clicks.all(), store.rules.all(), store.follows.imported()
    )
    return msgspec.json.format(msgspec.json.encode(backup), indent=1).decode() + "\n"


def restore(store: Store, text: str) -> Restored:
    """Take the file's settings, and add what else it holds. What was taught since is not lost."""
    text = text.removeprefix("\ufeff")
    if (version := decode_json(text, _Header, _WHAT).nicofilter_export) > FORMAT:
        raise NicofilterError(
            f"The export has format {version}, newer than this nicofilter reads ({FORMAT}). "
            "Upgrade nicofilter."
        )
    backup: _Backup = decode_json(text, _Backup, _WHAT)
    for rule in backup.rules:
        try:
            check(rule)
        except NicofilterError as error:
            raise NicofilterError(f"Rule {rule.id} of the export: {error}") from error
    with store.db.transaction():
        store.save_settings(backup.settings)
        for site, edges in backup.follows.items():
            store.follows.add(site, edges)
        return Restored(store.clicks.merge(backup.clicks), store.rules.merge(backup.rules))
