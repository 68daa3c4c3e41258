"""Following, cancelling and retrying jobs."""

from dataclasses import astuple

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from occdash.jobs.state import JobState
from occdash.store.cache import cache_key
from occdash.web.server.routes.lookup import UPLOADER_ONLY, atlas_name, stored_job, workspace
from occdash.web.server.scorings import current_scoring

routes = Blueprint("jobs", __name__)


@routes.get("/progress")
def progress() -> ResponseReturnValue:
    """The jobs of the given uploads, traces and job ids, with a `revision` that changes whenever one has moved."""
    states = {state.id: state for state in _asked_for()}
    return {
        "jobs": list(states.values()),
        "active": any(state.active for state in states.values()),
        "revision": cache_key(sorted(map(astuple, states.values()))),
    }


@routes.post("/jobs/<job_id>/cancel")
def cancel(job_id: str) -> ResponseReturnValue:
    job = stored_job(job_id)
    if not workspace().jobs.may_cancel(job):
        abort(403, "Only the browser that started this can cancel it.")
    workspace().jobs.cancel(job)
    return "", 204


@routes.post("/jobs/<job_id>/retry")
def retry(job_id: str) -> ResponseReturnValue:
    job = stored_job(job_id)
    if not workspace().jobs.may_retry(job):
        abort(403, UPLOADER_ONLY)
    workspace().jobs.retry(job)
    return "", 204


def _asked_for() -> list[JobState]:
    space, atlas, asked = workspace(), atlas_name(), request.args.getlist
    uploads = [space.placed(upload_id, atlas) for upload_id in asked("upload")]
    scorings = [current_scoring(space, placed.id, atlas) for placed in uploads if placed and placed.advice]
    traces = [space.trace(subject, vary, atlas) for subject, _, vary in (key.rpartition(":") for key in asked("trace"))]
    others = [space.jobs.state(job) for job in map(space.store.job, asked("job")) if job]
    return [found.job for found in (*uploads, *traces) if found] + [state for state in (*scorings, *others) if state]
