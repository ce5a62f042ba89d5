"""What the daemon does, apart from its transport."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from nicofilter.errors import StorageError
from nicofilter.filter import Filter, PageMemory
from nicofilter.filter.combine import Judged
from nicofilter.model.bundle import Model
from nicofilter.profile import Click, Profile
from nicofilter.server import messages as m
from nicofilter.server import review
from nicofilter.server.historian import Historian
from nicofilter.server.recorder import Recorder
from nicofilter.server.workers import Lanes, Worker
from nicofilter.store import Store

_PAGES_REMEMBERED = 32
_EXPIRE_EVERY_S = 6 * 3600

log = logging.getLogger(__name__)


class Service:
    """Keeps a `Filter` in step with the store, whichever process changes that."""

    def __init__(self, model: Model, store: Store, reader: Store) -> None:
        """`reader` is a second connection, so that looking for changes never waits for a write."""
        self._store = store
        self._reader = reader
        self._disk = Worker()
        self._builder = Worker()
        self._refreshing = asyncio.Lock()
        self._revisions = reader.revisions()
        self._memory = lru_cache(_PAGES_REMEMBERED)(lambda *page: PageMemory())
        self._historian = Historian(store, model.manifest.kinds)
        self.filter = Filter(model, reader.profile(), self._historian.commenters)
        self.clients = reader.clients.by_digest()
        self.lanes = Lanes()
        self.recorder = Recorder(store, self._disk, self._historian)
        self.listeners: set[Callable[[bool], None]] = set()
        """Each is called after a change, with whether the profile is among what changed."""

    async def refresh(self) -> None:
        """Catch up with the store. If it can't be read, filtering goes on as it was."""
        async with self._refreshing:
            with suppress(StorageError):
                revisions = self._reader.revisions()
                if changed := {part for part, _ in revisions.items() - self._revisions.items()}:
                    if "history" in changed:
                        self._disk.run(self._historian.reload)
                    if "graph" in changed:
                        self._historian.follows_changed()
                    await self._builder.run(self._reload, changed)
                    self._revisions = revisions
                    for listener in self.listeners:
                        listener(not changed.isdisjoint(Profile.__struct_fields__))

    def _reload(self, changed: set[str]) -> None:
        self.clients = self._reader.clients.by_digest()
        if not changed.isdisjoint(Profile.__struct_fields__):
            self.filter = self.filter.updated(self._reader.reloaded(self.filter.profile, changed))
            self._memory.cache_clear()

    def judge(self, request: m.Classify | m.Preview) -> Judged:
        """Runs on one of the lanes."""
        page, chosen = request.page, self.filter
        if isinstance(request, m.Classify):
            memory = self._memory(page.site, page.id, request.private, id(chosen))
            return chosen.judge(page, request.comments, request.detail, memory)
        profile = replace(chosen.profile, settings=chosen.profile.settings.patched(request.settings))
        if click := request.click:
            previewed = Click.on(page, click.comment, click.action, click.width, click.scope)
            profile = replace(profile, clicks=(*profile.clicks, previewed))
        return chosen.updated(profile).judge(page, request.comments, request.detail, PageMemory())

    async def review(self, request: m.Request, client: int) -> m.Reply:
        if isinstance(request, m.Log | m.Stats | m.Erase):
            self.recorder.flush()
        return await self._disk.run(review.answer, self._store, request, client)

    async def redeem(self, code: str, name: str) -> str | None:
        return await self._disk.run(self._store.clients.redeem, code, name)

    async def expire_forever(self) -> None:
        while True:
            try:
                await self._disk.run(self._store.expire)
            except StorageError as error:
                log.warning("Old entries were not deleted. %s", error)
            await asyncio.sleep(_EXPIRE_EVERY_S)
