"""What if: following a problem across the map as one of its properties is varied."""

from dash import Dash, Input, State, html
from dash.development.base_component import Component

from occdash.arrays import Json
from occdash.atlas.profile import Profile
from occdash.atlas.trace import NEEDS_OUTLIERS, QUANTITIES, Trace, amount
from occdash.errors import InputError
from occdash.web.map.components import aria, button, data, does, icon_button, link_button, note, sets
from occdash.web.map.figures.base import graph
from occdash.web.map.figures.overlays import path_colour
from occdash.web.map.figures.trace_chart import trace_chart
from occdash.web.map.links import change_view
from occdash.web.map.panels.jobs import job_status
from occdash.web.map.scene import Scene, Subject, find_trace
from occdash.web.map.stores import TRACE_WANTED, VIEW
from occdash.web.server.workspace import RunningTrace, Workspace

QUESTIONS = {
    "sample-size": "With fewer targets",
    "features": "With fewer features",
    "label-flip": "With wrong labels",
    "mean-shift": "With the classes closer or farther apart",
}


def what_if(scene: Scene, subject: Subject) -> list[Component]:
    return [_question(scene, subject, vary) for vary in QUESTIONS]


def _question(scene: Scene, subject: Subject, vary: str) -> html.Div:
    name, question = f"{subject.id}:{vary}", QUESTIONS[vary]
    running = scene.traces.get(name)
    if running is None:
        start = button("Trace", "small", **does("startTrace"), **data(trace=name), **aria(label=f"Trace: {question}"))
        obstacle = _obstacle(subject.profile, vary)
        return html.Div(
            [html.Span(question), html.Span(obstacle, className="hint") if obstacle else start], className="question"
        )
    star = html.Span("★ ", style={"color": path_colour(scene, name)}, **aria(hidden="true"))
    hide = icon_button(
        "close", f"Hide the trace: {question}", **sets(traces=[other for other in scene.view.traces if other != name])
    )
    title = html.Div([html.Strong([star, question]), hide], className="question")
    return html.Div([title, *_answer(scene, name, running)], className="stack answer", **data(answer=vary))


def _obstacle(profile: Profile, vary: str) -> str:
    if vary in NEEDS_OUTLIERS and not profile.outliers_used:
        return "needs outliers"
    return "has only one" if vary == "features" and profile.features < 2 else ""


def _answer(scene: Scene, name: str, running: RunningTrace) -> list[Component]:
    parts: list[Component] = [] if running.job.status == "done" else [job_status(running.job)]
    trace = running.trace
    if trace is None or not trace.steps:
        return parts
    if any(step.mean_auc is not None for step in trace.steps):
        label = f"Mean and best AUC against {QUANTITIES[trace.vary]}"
        parts.append(graph(trace_chart(trace, path_colour(scene, name)), label, 180))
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


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(Input(TRACE_WANTED, "data"), State(VIEW, "data"))
    def start(wanted: Json, stored: Json) -> None:
        view, name = Scene.of(stored, workspace).view, wanted["trace"]
        subject, _, vary = name.rpartition(":")
        try:
            found = find_trace(name, view.atlas, workspace)
            if found is None or found.job.stopped:
                workspace.start_trace(subject, vary, view.atlas)
        except InputError as error:
            change_view(str(error))
        else:
            change_view(new_step=True, traces=list(dict.fromkeys([*view.traces, name])))
