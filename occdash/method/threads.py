"""Spreading work on arrays over the cores of one process."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 8


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """The results in order. Each gets one BLAS thread, and so the same sums however many cores there are."""
    items = list(items)
    with _thread_pools().limit(limits=1):
        if (threads := min(len(items), usable_cores(), _MOST_THREADS)) < 2:
            return list(map(work, items))
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(work, items))


def in_batches(work: Callable[[slice], Result], rows: int, size: int) -> list[Result]:
    return on_threads(work, (slice(start, start + size) for start in range(0, rows, size)))


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
