"""The server's jobs: who may start and stop one, and in which queue it waits."""

import time
from dataclasses import replace

from flask import has_request_context, request

from occdash.arrays import Json
from occdash.errors import InputError
from occdash.jobs.runner import JobRunner
from occdash.jobs.state import JobState
from occdash.limits import Limits
from occdash.store.jobs import StoredJob
from occdash.store.uploads import Upload, UploadStore
from occdash.web.server.visitor import owns, visitor

_READERS = 2
_SHOWING_ROWS = ("preview", "score")


class Jobs:
    """Previews have workers of their own, so that nobody waits behind a long computation to see their table."""

    def __init__(self, store: UploadStore, limits: Limits, context: Json) -> None:
        self._store, self._context = store, context
        bounds = limits.max_queue, limits.max_job_seconds, limits.max_job_memory_bytes
        self.reading = JobRunner(_READERS, *bounds)
        self.computing = JobRunner(limits.max_jobs, *bounds)

    def start(self, job: StoredJob, question: Json) -> JobState:
        """Run a job, or run it again if it stopped. One that is under way or done is left alone."""
        if has_request_context() and request.environ.get("wsgi.multiprocess"):
            raise InputError("Jobs need a server with a single web process. Start it with --threads, not --workers.")
        if job.kind == "score":  # Its result is as large as a table.
            self._store.check_room()
        asked = {"question": question, "visitor": visitor(), "time": time.time()}
        return self._for_visitor(job, self._runner(job).submit(job, asked, self._context))

    def retry(self, job: StoredJob) -> None:
        self.start(job, job.question())

    def state(self, job: StoredJob) -> JobState | None:
        state = self._runner(job).state(job)
        return state and self._for_visitor(job, state)

    def cancel(self, job: StoredJob) -> None:
        self._runner(job).cancel(job)

    def cancel_all(self, upload: Upload) -> None:
        for job in StoredJob.all_in(upload.folder):
            self.cancel(job)

    def may_retry(self, job: StoredJob) -> bool:
        """Whoever has the link may compute what the link shows."""
        return job.kind not in _SHOWING_ROWS or self._is_uploader(job)

    def may_cancel(self, job: StoredJob) -> bool:
        return self._is_uploader(job) or (job.request() or {}).get("visitor") == visitor()

    def close(self) -> None:
        self.reading.close()
        self.computing.close()

    def _runner(self, job: StoredJob) -> JobRunner:
        return self.reading if job.kind == "preview" else self.computing

    def _for_visitor(self, job: StoredJob, state: JobState) -> JobState:
        return replace(state, cancellable=state.active and self.may_cancel(job))

    def _is_uploader(self, job: StoredJob) -> bool:
        upload = Upload.read(job.holder)
        return upload is not None and owns(upload)
