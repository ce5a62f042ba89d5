"""Writes down what was classified, a moment after the reply has left."""

import asyncio
import logging
from itertools import islice

from nicofilter.core import Comment, Page
from nicofilter.errors import StorageError
from nicofilter.filter.combine import Judged
from nicofilter.server.historian import Historian
from nicofilter.server.workers import Worker
from nicofilter.store import Store
from nicofilter.store.hides import Hide
from nicofilter.store.threads import save_thread

_DELAY_S = 0.5
_PATIENCE_S = 3
_WRITE_AT_COMMENTS = 5000
_MOST_COMMENTS = 30_000
_COMMENT_BYTES = 150
_HIDES_AT_ONCE = 1000

log = logging.getLogger(__name__)


class Recorder:
    """Gathers requests into one write, so that live chat doesn't cost a disk sync a comment."""

    def __init__(self, store: Store, disk: Worker, historian: Historian) -> None:
        self._store = store
        self._disk = disk
        self._historian = historian
        self._waiting: list[Judged] = []
        self._comments = 0
        self._timer: asyncio.TimerHandle | None = None
        self._writes: dict[asyncio.Future[None], int] = {}
        """Those not yet done, with the number of comments that each keeps in memory."""
        self._failing = False

    async def room(self, frame: bytes) -> None:
        """Hold back a request that would pile too much on what is unwritten, unless the disk is stuck."""
        if self._writes and sum(self._writes.values()) + len(frame) // _COMMENT_BYTES > _MOST_COMMENTS:
            await asyncio.wait(self._writes, timeout=_PATIENCE_S)

    async def add(self, judged: Judged) -> None:
        """Returns at once unless much is waiting, which slows the sender and so bounds memory."""
        self._waiting.append(judged)
        self._comments += len(judged.batch) + 1
        if (comments := self._comments) >= _WRITE_AT_COMMENTS:
            write = self.flush()
            self._writes[write] = comments
            write.add_done_callback(self._writes.pop)
            await write
        elif self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(_DELAY_S, self.flush)

    def flush(self) -> asyncio.Future[None]:
        """Whatever the disk worker is given after this call sees every request so far."""
        if self._timer:
            self._timer.cancel()
        waiting, self._waiting, self._comments, self._timer = self._waiting, [], 0, None
        return self._disk.run(self._write_or_warn, waiting)

    def _write_or_warn(self, waiting: list[Judged]) -> None:
        if not waiting:
            return
        try:
            self._write(waiting)
            self._failing = False
        except StorageError as error:
            if not self._failing:
                log.warning("Hides are not being logged. %s", error)
            self._failing = True

    def _write(self, waiting: list[Judged]) -> None:
        hides = (Hide.of(each.batch.page, *hidden) for each in waiting for hidden in each.hidden)
        with self._store.db.transaction():
            while some := list(islice(hides, _HIDES_AT_ONCE)):
                self._store.hides.add(some)
        self._historian.record(each.batch for each in waiting)
        threads: dict[Page, list[Comment]] = {}
        for batch, _, _ in waiting:
            if batch.settings.save_threads:
                threads.setdefault(batch.page, []).extend(batch.comments)
        for page, comments in threads.items():
            save_thread(self._store.folder, page, comments)
