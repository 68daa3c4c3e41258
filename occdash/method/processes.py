"""Running short tasks on all cores, or on a cluster."""

import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from occdash.imports import import_quickly
from occdash.method.threads import usable_cores

Result = TypeVar("Result")
Task = tuple[Callable[..., Result], tuple[Any, ...]]  # a function and its arguments

_MOST_FOR_ONE_PROBLEM = 8  # its tasks are few, and each further worker costs more memory than it saves time
_forks = ContextVar[Callable[[int], Executor] | None]("forks", default=None)  # gives the pool of so many workers


def run_tasks(tasks: Iterable[Task[Result]], jobs: int = -1) -> Iterator[Result]:
    """The tasks' results in order, as they finish, on joblib's current backend."""
    if (forks := _forks.get()) and jobs > 1:
        return forks(jobs).map(on_one_thread, tasks)
    from joblib import Parallel, delayed

    # Memory-mapping large arguments costs more than it saves on tasks this short.
    parallel = Parallel(n_jobs=jobs, return_as="generator", batch_size=1, max_nbytes=None)
    results: Iterator[Result] = parallel(map(delayed(on_one_thread), tasks))
    return results


def workers_for_one_problem(jobs: int = -1) -> int:
    return min(usable_cores(), _MOST_FOR_ONE_PROBLEM) if jobs == -1 else jobs


@contextmanager
def sharing_imports() -> Iterator[None]:
    """Let a command's workers be forks, which import nothing and serve all its tables. That is safe on Linux alone."""
    with ExitStack() as pools:

        @cache
        def forks(jobs: int) -> Executor:
            import_quickly("scipy.spatial.distance")
            # Idle BLAS threads spin, and would take the cores from the workers.
            pools.enter_context(_thread_pools().limit(limits=1))
            pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), end_with, (os.getpid(),))
            pools.callback(pool.shutdown, cancel_futures=True)
            return pool

        token = _forks.set(forks if sys.platform == "linux" and threading.active_count() == 1 else None)
        try:
            yield
        finally:
            _forks.reset(token)


def end_with(parent: int, end: Callable[[], object] = lambda: os._exit(1)) -> None:
    """A parent that was killed outright cannot end its workers, so they watch it.

    They ask after the process itself: on Windows, an orphan keeps the id of its dead parent.
    """

    def watch() -> None:
        import psutil

        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        end()

    threading.Thread(target=watch, daemon=True).start()


def on_one_thread(task: Task[Result]) -> Result:
    # The cores are busy with other tasks, and one BLAS thread gives the same sums however many there are.
    with _thread_pools().limit(limits=1):
        return task[0](*task[1])


@cache
def _thread_pools() -> ThreadpoolController:
    import_module("scipy.linalg")  # SciPy brings a BLAS of its own, and only loaded libraries can be limited
    return ThreadpoolController()
