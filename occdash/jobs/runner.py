"""A bounded queue of jobs, each run in a worker process under a thread's watch."""

import json
import logging
import math
import threading
from collections import Counter
from dataclasses import asdict, dataclass, field
from functools import partial

from occdash.arrays import Json
from occdash.errors import InputError
from occdash.jobs.process import WorkerProcess
from occdash.jobs.state import JobProgress, JobState, Outcome
from occdash.store.jobs import StoredJob
from occdash.store.uploads import is_upload_id

_INTERRUPTED = Outcome("interrupted", "The server was stopped before this finished.")
_JOBS_IN_A_PLACE = 4  # An upload needs several jobs, and takes one place in the queue with them.
_log = logging.getLogger(__name__)


class QueueFullError(InputError):
    pass


@dataclass(eq=False)
class _Ticket:
    job: StoredJob
    order: Json
    batch: str | None
    progress: JobProgress = field(default_factory=lambda: JobProgress("Starting"))
    cancel: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)


class JobRunner:
    """What waits and runs is known in memory alone: a stored job with no outcome that is not here was interrupted."""

    def __init__(
        self,
        workers: int,
        queue_length: int,
        seconds: float,
        memory: int,
        idle_seconds: float = 300,
        kept_share: float = 1,
    ) -> None:
        """A worker that still holds more than `kept_share` of a job's `memory` gets no further job."""
        self._most_kept = kept_share * memory
        self._idle_seconds = idle_seconds
        self._workers, self._queue_length, self._seconds, self._memory = workers, queue_length, seconds, memory
        self._lock = threading.RLock()
        self._waiting: dict[StoredJob, _Ticket] = {}
        self._running: dict[StoredJob, _Ticket] = {}
        self._unwritten: dict[StoredJob, Outcome] = {}
        self._idle: dict[WorkerProcess, threading.Timer] = {}

    @property
    def busy(self) -> bool:
        return bool(self._waiting or self._running)

    def submit(self, job: StoredJob, request: Json, context: Json, batch: str | None = None) -> JobState:
        """Queue a job unless it is under way, or has answered this very question.

        `request` is stored; `context` is this server's own. The jobs of a `batch` of uploads share their place in the
        queue, and go to its end whenever one of them has had its turn.
        """
        with self._lock:
            state, question = self.state(job), json.loads(json.dumps(request["question"]))  # As it would be stored.
            if state and (state.active or (state.status == "done" and job.question() == question)):
                return state
            self.check_room(job, batch)
            job.begin(request)
            self._unwritten.pop(job, None)
            self._waiting[job] = _Ticket(job, {"folder": str(job.folder), "context": context}, batch)
            self._dispatch()
            return self._live_state(job)

    def check_room(self, job: StoredJob, batch: str | None = None) -> None:
        with self._lock:
            batches = {each: ticket.batch for each, ticket in (self._waiting | self._running).items()} | {job: batch}
        places = Counter[object]()
        for (holder, its_batch), count in Counter((each.holder, its) for each, its in batches.items()).items():
            needed = math.ceil(count / _JOBS_IN_A_PLACE) if is_upload_id(holder.name) else count
            places[its_batch or holder] = max(places[its_batch or holder], needed)
        if places.total() > self._queue_length + self._workers:
            raise QueueFullError("The server is busy and its queue is full. Try again in a minute.")

    def state(self, job: StoredJob) -> JobState | None:
        """None for a job that nobody has asked for."""
        with self._lock:
            if job in self._waiting or job in self._running:
                return self._live_state(job)
            if job.request() is None:
                return None
            stored = job.outcome()
            outcome = Outcome(stored["status"], stored["message"]) if stored else self._unwritten.get(job, _INTERRUPTED)
            return JobState(job.id, outcome.status, outcome.message)

    def wait(self, job: StoredJob, seconds: float) -> None:
        with self._lock:
            ticket = self._waiting.get(job) or self._running.get(job)
        if ticket:
            ticket.ended.wait(seconds)

    def cancel(self, job: StoredJob) -> None:
        """Returns once the work has stopped."""
        with self._lock:
            if ticket := self._waiting.pop(job, None):
                self._record(ticket, Outcome("cancelled", "Cancelled."))
            elif ticket := self._running.get(job):
                ticket.cancel.set()
        self.wait(job, 10)

    def warm(self) -> None:
        """Start a worker ahead of a job that is likely to come."""
        with self._lock:
            if not self._idle and len(self._running) < self._workers:
                self._rest(WorkerProcess())

    def close(self) -> None:
        """Kill every worker. Unfinished jobs get no outcome, and so count as interrupted."""
        with self._lock:
            running = list(self._running.values())
            self._waiting.clear()
            self._running.clear()
            for worker in list(self._idle):
                self._retire(worker)
        for ticket in running:
            ticket.cancel.set()
            ticket.ended.wait(10)

    def _live_state(self, job: StoredJob) -> JobState:
        if ticket := self._running.get(job):
            return JobState(job.id, "running", ticket.progress.message, ticket.progress.fraction)
        return JobState(job.id, "queued", place=list(self._waiting).index(job) + 1)

    def _dispatch(self) -> None:
        while self._waiting and len(self._running) < self._workers:
            ticket = self._waiting.pop(next(iter(self._waiting)))
            self._running[ticket.job] = ticket
            threading.Thread(target=self._run, args=[ticket], daemon=True).start()

    def _send_to_the_end(self, batch: str | None) -> None:
        for job in [job for job, ticket in self._waiting.items() if batch and ticket.batch == batch]:
            self._waiting[job] = self._waiting.pop(job)

    def _run(self, ticket: _Ticket) -> None:
        worker = None
        try:
            worker = self._take_worker()
            report = partial(setattr, ticket, "progress")
            outcome = worker.run(ticket.order, report, ticket.cancel, self._seconds, self._memory)
        except Exception:
            _log.exception("Could not run the job %s", ticket.job.folder.name)
            outcome = Outcome("failed", "The server could not start a process for this work.")
        with self._lock:
            if self._running.pop(ticket.job, None):
                self._record(ticket, outcome)
                self._send_to_the_end(ticket.batch)
                if worker and worker.alive:
                    self._rest(worker)
                self._dispatch()
            elif worker:
                worker.kill()
        ticket.ended.set()

    def _record(self, ticket: _Ticket, outcome: Outcome) -> None:
        try:
            ticket.job.end(asdict(outcome))
        except OSError:  # With a full disk the page must still learn how the job ended.
            self._unwritten[ticket.job] = outcome
        ticket.ended.set()

    def _take_worker(self) -> WorkerProcess:
        with self._lock:
            while self._idle:
                worker, timer = self._idle.popitem()
                timer.cancel()
                if worker.alive and worker.held_bytes <= self._most_kept:
                    return worker
                worker.kill()
        return WorkerProcess()

    def _rest(self, worker: WorkerProcess) -> None:
        self._idle[worker] = timer = threading.Timer(self._idle_seconds, self._retire, [worker])
        timer.daemon = True
        timer.start()

    def _retire(self, worker: WorkerProcess) -> None:
        with self._lock:
            if timer := self._idle.pop(worker, None):
                timer.cancel()
                worker.kill()
