"""Lets a second core do the work that needs no interpreter: tokenising, the network and large arrays."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_Result = TypeVar("_Result")

_TEXTS_WORTH_A_THREAD = 200
_THREADS = ThreadPoolExecutor(8)


def aside(job: Callable[[Sequence[str]], _Result], texts: Sequence[str]) -> Callable[[], _Result]:
    """Start `job(texts)`, and return what waits for its result. The job must set nothing aside itself."""
    if len(texts) >= _TEXTS_WORTH_A_THREAD:
        return _THREADS.submit(job, texts).result
    result = job(texts)
    return lambda: result
