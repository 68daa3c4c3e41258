"""A worker process as the server sees it: told what to do, watched, and killed when it must stop."""

import json
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

from occdash.arrays import Json
from occdash.jobs.state import JobProgress, Outcome
from occdash.limits import size_in_words
from occdash.notices import unpacked

_WATCH_SECONDS = 0.2
_QUIET = "ignore:resource_tracker"  # It would report each clean-up after a cancel as a leak.


class WorkerProcess:
    """Runs one job after another, so that only the first pays for the imports. Orders and replies are JSON lines."""

    def __init__(self) -> None:
        # Not multiprocessing: a fork would inherit the port, and a spawn would run the main script again.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "occdash.jobs.worker", str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C is for the server. Not a session of its own, to which Linux gives a full share however nice it is.
            process_group=0,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "PYTHONWARNINGS": _QUIET},
        )
        self._root = psutil.Process(self._process.pid)
        # Browsing comes first, also while the worker is still importing.
        self._root.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS if psutil.WINDOWS else min(self._root.nice() + 10, 19))
        self._family = {self._root}
        self._replies: queue.SimpleQueue[Json] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    @property
    def held_bytes(self) -> int:
        """The memory of the worker itself, without its children."""
        with suppress(psutil.Error):
            return int(self._root.memory_info().rss)
        return 0

    def run(
        self, order: Json, report: Callable[[JobProgress], None], cancel: threading.Event, seconds: float, memory: int
    ) -> Outcome:
        """Wait for the job to end by itself, or end it by killing the process."""
        assert self._process.stdin
        with suppress(OSError):  # A dead worker is reported below.
            self._process.stdin.write(json.dumps(order).encode() + b"\n")
            self._process.stdin.flush()
        deadline = time.monotonic() + seconds
        while (reason := self._reason_to_stop(cancel, deadline, seconds, memory)) is None:
            next_look = time.monotonic() + _WATCH_SECONDS
            with suppress(queue.Empty):
                while (left := next_look - time.monotonic()) > 0:
                    reply = self._replies.get(timeout=left)
                    if "status" in reply:
                        return Outcome(**reply)
                    report(JobProgress(**reply))
        self.kill()
        return reason

    def kill(self) -> None:
        self._count_family()
        for process in self._family:
            with suppress(psutil.Error):
                process.terminate()  # joblib's tracker alone outlives this, to free the shared memory of the rest.
        self._process.kill()
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        self._process.wait()

    def _reason_to_stop(self, cancel: threading.Event, deadline: float, seconds: float, memory: int) -> Outcome | None:
        if cancel.is_set():
            return Outcome("cancelled", "Cancelled.")
        if not self.alive:
            return Outcome("failed", "The process doing this work ended unexpectedly. Other jobs are not affected.")
        if time.monotonic() > deadline:
            return Outcome("failed", f"Stopped at this server's time limit of {seconds:g} seconds a job.")
        if self._memory() > memory:
            return Outcome("failed", f"Stopped at this server's memory limit of {size_in_words(memory)} a job.")
        return None

    def _count_family(self) -> None:
        # Remembered, since the children of a worker that was killed can no longer be found through it.
        with suppress(psutil.Error):
            self._family = {process for process in self._family if process.is_running()}
            self._family.update(self._root.children(recursive=True))

    def _memory(self) -> int:
        self._count_family()
        total = 0
        for process in self._family:
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as replies, suppress(ValueError):  # A kill may cut the last line short.
            for line in replies:
                self._replies.put(json.loads(line, object_hook=unpacked))
