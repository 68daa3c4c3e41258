"""Worker processes for work that someone watches as it is done. It leaves nothing on disk, and yields to all jobs."""

import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager

import psutil
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from occdash.jobs.runner import QueueFullError
from occdash.method.processes import Result, Task, end_with, on_one_thread
from occdash.method.threads import usable_cores

_MOST_WORKERS = 4
_IDLE_SECONDS = 300
_AT_ONCE = 2  # requests of each kind, so that they never hold most of the web server's threads
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_BUSY = "The playground is busy with other visitors."


class PlayWorkers:
    """Tasks are short, and a request has only a few under way, so nobody waits long and a dropped one soon stops."""

    def __init__(self, jobs: int = -1) -> None:
        self._count = min(usable_cores() if jobs == -1 else jobs, _MOST_WORKERS)
        self._lock, self._turns = threading.Lock(), dict[str, threading.Semaphore]()
        self._pool: ProcessPoolExecutor | None = None

    @contextmanager
    def turn(self, kind: str) -> Iterator[None]:
        """Raises QueueFullError at once where others have all the turns."""
        turns = self._turns.setdefault(kind, threading.Semaphore(_AT_ONCE))
        if not turns.acquire(blocking=False):
            raise QueueFullError(_BUSY)
        try:
            yield
        finally:
            turns.release()

    def run(self, tasks: Iterable[Task[Result]]) -> Iterator[Result]:
        """The results in order."""
        with self._lock:
            pool = self._pool = self._pool or ProcessPoolExecutor(
                self._count, timeout=_IDLE_SECONDS, initializer=_prepare, initargs=(os.getpid(),), env=_ONE_THREAD
            )
        try:
            yield from _in_order(pool, tasks, self._count)
        except BrokenProcessPool as error:  # A worker was killed. The next request starts new ones.
            self._pool = None if self._pool is pool else self._pool
            raise QueueFullError(_BUSY) from error


def _in_order(pool: Executor, tasks: Iterable[Task[Result]], ahead: int) -> Iterator[Result]:
    """The results, with so many tasks under way beside the one awaited. Those are dropped if the caller leaves."""
    waiting = deque[Future[Result]]()
    try:
        for task in tasks:
            waiting.append(pool.submit(on_one_thread, task))
            if len(waiting) > ahead:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()


def _prepare(server: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server.
    psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS if psutil.WINDOWS else 19)
    end_with(server)
