"""The threads that keep inference and the disk off the event loop."""

import asyncio
from bisect import bisect
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Result = TypeVar("Result")

SMALL_FRAME = 16_000
_LARGE_FRAME = 1_500_000


class Worker:
    """One thread, which does its jobs in the order that they came."""

    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(1)

    def run(self, job: Callable[..., Result], *arguments: Any) -> asyncio.Future[Result]:
        return asyncio.get_running_loop().run_in_executor(self._executor, job, *arguments)


class Lanes:
    """Live chat, ordinary threads and huge ones each have a worker, so none queues behind a larger kind."""

    def __init__(self) -> None:
        self._workers = Worker(), Worker(), Worker()

    def of(self, frame: bytes) -> Worker:
        return self._workers[bisect((SMALL_FRAME, _LARGE_FRAME), len(frame))]
