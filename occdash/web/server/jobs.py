"""The server's jobs: who may start and stop one, and in which queue it waits."""

import threading
import time
from dataclasses import replace
from pathlib import Path

from flask import has_request_context, request

from occdash.arrays import Json
from occdash.errors import InputError
from occdash.jobs.questions import SCORER
from occdash.jobs.runner import JobRunner, QueueFullError
from occdash.jobs.state import DISK_FULL, DiskFullError, JobState, is_disk_full
from occdash.limits import Limits
from occdash.store.jobs import StoredJob
from occdash.store.migrations import READER
from occdash.store.uploads import Upload, UploadStore
from occdash.web.server.visitor import owns, visitor

_READERS = 2
_KEPT_SHARE = 0.25  # of a job's memory; at the limits of a table, the next job needs the rest
_REVIEWERS = 4
_REVIEW_IDLE_SECONDS = 1800
_OF_A_REVIEW = ("review", "rerank")
_FOR_ANYONE = ("place", "trace")


class Jobs:
    """Previews have workers of their own, so that nobody waits behind a long computation to see their table.

    So has each review, whose worker keeps its table in memory between the answers.
    """

    def __init__(self, store: UploadStore, limits: Limits, context: Json) -> None:
        self._store, self._context = store, context
        self._bounds = bounds = limits.max_queue, limits.max_job_seconds, limits.max_job_memory_bytes
        self.reading = JobRunner(_READERS, *bounds)
        self.computing = JobRunner(limits.max_jobs, *bounds, kept_share=_KEPT_SHARE)
        self._reviewing: dict[Path, JobRunner] = {}  # By upload, the one that was used last at the end.
        self._lock = threading.Lock()

    def start(self, job: StoredJob, question: Json) -> JobState:
        """Run a job, or run it again if it stopped. One that is under way or done is left alone."""
        if has_request_context() and request.environ.get("wsgi.multiprocess"):
            raise InputError("Jobs need a server with a single web process. Start it with --threads, not --workers.")
        if job.kind in ("score", "rows", "model"):  # Their results are as large as a table.
            self._store.check_room()
        if job.kind in _OF_A_REVIEW:
            self._make_room_to_review(job.holder)
        asked = {"question": question, "visitor": visitor(), "time": time.time(), "scorer": SCORER, "reader": READER}
        # Only placing waits with the batch. Whoever opens one of its tables should not wait for all the others.
        upload = Upload.read(job.holder) if job.kind == "place" else None
        try:
            state = self._runner(job).submit(job, asked, self._context, upload.batch() if upload else None)
            return self._for_visitor(job, state)
        except OSError as error:
            if is_disk_full(error):
                raise DiskFullError(DISK_FULL) from error
            raise

    def retry(self, job: StoredJob) -> None:
        self.start(job, job.question())

    def state(self, job: StoredJob) -> JobState | None:
        state = self._runner(job).state(job)
        return state and self._for_visitor(job, state)

    def wait(self, job: StoredJob, seconds: float) -> None:
        self._runner(job).wait(job, seconds)

    def cancel(self, job: StoredJob) -> None:
        self._runner(job).cancel(job)

    def cancel_all(self, upload: Upload) -> None:
        for job in StoredJob.all_in(upload.folder):
            self.cancel(job)
        if reviewer := self._reviewing.pop(upload.folder, None):
            reviewer.close()

    def may_retry(self, job: StoredJob) -> bool:
        """Whoever has the link may compute what the link shows."""
        return job.kind in _FOR_ANYONE or self._is_uploader(job)

    def may_cancel(self, job: StoredJob) -> bool:
        return self._is_uploader(job) or (job.request() or {}).get("visitor") == visitor()

    def close(self) -> None:
        for runner in (self.reading, self.computing, *self._reviewing.values()):
            runner.close()

    def _make_room_to_review(self, holder: Path) -> None:
        with self._lock:
            runner = self._reviewing.pop(holder, None)
            if runner is None and len(self._reviewing) >= _REVIEWERS:
                resting = next((other for other, its in self._reviewing.items() if not its.busy), None)
                if resting is None:
                    raise QueueFullError("The server is busy with other reviews. Try again in a minute.")
                self._reviewing.pop(resting).close()
            self._reviewing[holder] = runner or JobRunner(1, *self._bounds, idle_seconds=_REVIEW_IDLE_SECONDS)

    def _runner(self, job: StoredJob) -> JobRunner:
        if job.kind in _OF_A_REVIEW:  # One that is not under way is read from disk, which any runner can do.
            with self._lock:
                return self._reviewing.get(job.holder, self.reading)
        return self.reading if job.kind == "preview" else self.computing

    def _for_visitor(self, job: StoredJob, state: JobState) -> JobState:
        return replace(state, cancellable=state.active and self.may_cancel(job))

    def _is_uploader(self, job: StoredJob) -> bool:
        upload = Upload.read(job.holder)
        return upload is not None and owns(upload)
