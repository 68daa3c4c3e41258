"""A job's progress, or why it stopped. assets/pages/map/jobs.js works the buttons, and follows the job."""

from typing import Any

from dash import html

from occdash.jobs.state import JobState
from occdash.notices import plainly
from occdash.web.map.components import button, data, does, note


def job_status(job: JobState) -> html.Div:
    """Empty for a job that is done."""
    children: list[Any] = []
    if job.active:
        done = {} if job.fraction is None else {"value": f"{job.fraction:.3f}", "max": "1"}
        bar: dict[str, Any] = {"aria-label": "Progress", **done}
        cancel = _action("Cancel", "cancel") if job.cancellable else None
        children = [html.Div([html.Span(job.summary), cancel], className="job-line"), html.Progress(**bar)]
    elif job.stopped:
        children = [
            note(plainly(job.message), "error" if job.status == "failed" else "info"),
            _action("Try again", "retry"),
        ]
    marks: dict[str, Any] = {"data-job": job.id, "data-status": job.status}
    return html.Div(children, className="job", **marks)


def _action(label: str, action: str) -> html.Button:
    return button(label, "small", **does("onJob"), **data(verb=action))
