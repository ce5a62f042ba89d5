"""The viewer's "hide similar" and "keep" clicks."""

import uuid
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from nicofilter import limits
from nicofilter.errors import NicofilterError
from nicofilter.profile import UNSAVED, Click, Scope, Width
from nicofilter.store.entries import Entries


def _check(click: Click) -> None:
    limits.at_most(limits.TEXT_CHARACTERS, len(click.text), "characters in a clicked comment")
    if not click.text:
        raise NicofilterError("The comment's `text` is empty.")
    if (click.scope != "everywhere" and click.site is None) or (click.scope == "page" and click.page is None):
        raise NicofilterError(f"The click was saved without its {click.scope}, so that can't be its `scope`.")


class Clicks(Entries[Click]):
    table, noun, kind = "clicks", "click", Click

    def searchable(self, entry: Click) -> Iterable[str | None]:
        return entry.text, entry.title, entry.author, entry.page

    def _add(self, clicks: Sequence[Click], keys: Sequence[str]) -> int:
        for click in clicks:
            _check(click)
        added = self._insert(clicks, keys)
        limits.at_most(limits.CLICKS, self.count(), "clicks")
        return added

    def add(self, click: Click, key: str | None = None) -> int:
        """Returns its id. With a `key` that was used before, that is the earlier click's."""
        key = key or uuid.uuid4().hex
        with self._db.transaction():
            self._add([click], [key])
            return self._id_of(key)

    def merge(self, clicks: Sequence[Click]) -> int:
        """Add the clicks that are not here yet, and count them."""
        with self._db.transaction():
            known = {replace(click, id=UNSAVED) for click in self.all()}
            new = [click for click in clicks if replace(click, id=UNSAVED) not in known]
            return self._add(new, [uuid.uuid4().hex for _ in new])

    def edit(
        self, id_: int, text: str | None = None, width: Width | None = None, scope: Scope | None = None
    ) -> None:
        with self._db.transaction():
            old = self.get(id_)
            new = replace(
                old,
                text=old.text if text is None else text,
                width=width or old.width,
                scope=scope or old.scope,
            )
            _check(new)
            self._db.run("UPDATE clicks SET search = ?, body = ? WHERE id = ?", *self._columns([new])[0], id_)
