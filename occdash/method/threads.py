"""Spreading work on arrays over the cores of one process."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

_most_threads = ContextVar("most_threads", default=8)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """The results in order. Each gets one BLAS thread, and so the same sums however many cores there are."""
    items = list(items)
    with _thread_pools().limit(limits=1):
        if (threads := min(len(items), usable_cores(), _most_threads.get())) < 2:
            return list(map(work, items))
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(work, items))


@contextmanager
def without_threads() -> Iterator[None]:
    """For work while the other cores are busy, when threads would only wait for each other."""
    token = _most_threads.set(1)
    try:
        yield
    finally:
        _most_threads.reset(token)


def in_batches(work: Callable[[slice], Result], rows: int, size: int) -> list[Result]:
    return on_threads(work, (slice(start, start + size) for start in range(0, rows, size)))


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
