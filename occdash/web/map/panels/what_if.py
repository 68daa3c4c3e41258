"""What if: following a problem across the map as one of its properties is varied."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from occdash.atlas.profile import Profile
from occdash.atlas.trace import NEEDS_OUTLIERS, Trace, amount
from occdash.web.map.charts import trace_chart
from occdash.web.map.components import aria, button, data, does, icon_button, link_button, note, section, sets
from occdash.web.map.marks import path_colour, unfinished
from occdash.web.map.panels.jobs import job_status
from occdash.web.map.scene import Scene, Subject
from occdash.web.server.workspace import RunningTrace

QUESTIONS = {
    "sample-size": "With fewer normal rows",
    "features": "With fewer features",
    "label-flip": "With wrong labels",
    "mean-shift": "With the classes closer or farther apart",
}


def what_if(scene: Scene, subject_id: str) -> list[html.Section]:
    """The problem's traces and, on the dashboard, the questions that can still be asked of it."""
    parts = []
    for vary in QUESTIONS:
        if running := scene.traces.get(f"{subject_id}:{vary}"):
            parts.append(_traced(scene, subject_id, vary, running))
        elif scene.live:
            parts += [_question(subject, vary) for subject in scene.subjects([subject_id])]
    hint = "Change the problem step by step, and follow it across the map from a star through circles."
    return [section("What if", *parts, hint=hint)] if parts else []


def _question(subject: Subject, vary: str) -> html.Div:
    label = aria(label=f"Trace: {QUESTIONS[vary]}")
    start = button("Trace", "small", **does("startTrace"), **data(trace=f"{subject.id}:{vary}"), **label)
    obstacle = _obstacle(subject.profile, vary)
    cells = [html.Span(QUESTIONS[vary]), html.Span(obstacle, className="hint") if obstacle else start]
    return html.Div(cells, className="question")


def _traced(scene: Scene, subject_id: str, vary: str, running: RunningTrace) -> html.Div:
    name = f"{subject_id}:{vary}"
    star = html.Span("★ ", style={"color": path_colour(scene, name)}, **aria(hidden="true"))
    others = [other for other in scene.view.traces if other != name]
    hide = icon_button("close", f"Hide the trace: {QUESTIONS[vary]}", **sets(traces=others)) if scene.live else None
    title = html.Div([html.Strong([star, QUESTIONS[vary]]), hide], className="question")
    return html.Div([title, *_answer(scene, name, running)], className="stack answer", **data(answer=vary))


def _obstacle(profile: Profile, vary: str) -> str:
    if vary in NEEDS_OUTLIERS and not profile.outliers_used:
        return "needs outliers"
    return "has only one" if vary == "features" and profile.features < 2 else ""


def _answer(scene: Scene, name: str, running: RunningTrace) -> list[Component]:
    parts: list[Any] = [job_status(running.job)] if scene.live and running.job.status != "done" else []
    trace = running.trace
    if trace is None or not trace.steps:
        return parts
    if unfinished(trace) and not scene.live:
        parts.append(note(f"This trace was saved {unfinished(trace)}.", "warning"))
    if any(step.mean_auc is not None for step in trace.steps):
        parts.append(trace_chart(trace, path_colour(scene, name)))
    else:
        parts.append(html.P("Without outliers there is no AUC to chart. The path is on the map.", className="hint"))
    if trace.verdict:
        parts.append(html.P(trace.verdict))
    if not any(scene.map.name in step.positions for step in trace.steps):
        parts.append(note(link_button(f"Its path is on the {trace.map} map.", **sets(map=trace.map))))
    return [*parts, *(html.P(text, className="hint") for text in _drop_outs(trace))]


def _drop_outs(trace: Trace) -> list[str]:
    lines, gone = [], set[str]()
    for step in trace.steps:
        at = f"At {amount(trace.vary, step.value)}"
        if not step.positions:
            lines.append(f"○ {at}, too many detectors fail for a position.")
        elif new := [name for name in step.dropped if name not in gone]:
            lines.append(f"○ {at}, {', '.join(new)} {'drops' if len(new) == 1 else 'drop'} out.")
        gone |= set(step.dropped)
    return lines
