"""Scoring new rows with an upload's detector, and taking the result away. assets/scoring.js works the controls."""

import json
from typing import Any
from urllib.parse import quote

from dash import Dash, Input, Output, State, dcc, html, no_update

from occdash.advice.results import Advice
from occdash.advice.snippet import snippet
from occdash.arrays import Json
from occdash.data.choices import Choices
from occdash.data.table import ReadOptions, counted
from occdash.detectors.registry import is_built_in
from occdash.model.model import DEFAULT_FALSE_ALARM
from occdash.model.summary import ScoreSummary, Suspect
from occdash.web.components import aria, button, data, icon, note, section
from occdash.web.figures.base import graph
from occdash.web.figures.scoring import histogram_figure, timeline_figure
from occdash.web.panels.fields import false_alarm_field, select_field
from occdash.web.panels.jobs import REVISION, job_status
from occdash.web.server.scorings import ScoringView, current_scoring
from occdash.web.server.wording import READ_CHOICES, without_flags
from occdash.web.server.workspace import UploadView, Workspace

_DRAWN = "scoring-drawn"
_SUSPECTS_SHOWN = 5


def scoring_sections(placed: UploadView, advice: Advice, workspace: Workspace, atlas: str) -> list[html.Section]:
    scoring = current_scoring(workspace, placed.id, atlas)
    if placed.owned:
        hint = "Each row gets a p-value, and a flag at the rate that you allow. Only this browser sees the rows."
        controls = [_controls(placed, advice, scoring, workspace, atlas)]
    else:
        hint, controls = "Scoring shows rows, so it is for the browser that uploaded this table.", []
    drawn = {"upload": placed.id, "atlas": atlas, "state": repr(scoring and scoring.job)}
    result = html.Div(_result(scoring), id="scoring-result", className="stack")
    code = html.Pre(_snippet(placed, advice, scoring, workspace, atlas), id="snippet", tabIndex=0)
    return [
        section("Score new rows", *controls, result, dcc.Store(id=_DRAWN, data=drawn), hint=hint),
        section(
            "Take it away",
            html.Div(_download("Report as one HTML file", f"uploads/{placed.id}/report?atlas={quote(atlas)}")),
            html.Details(
                [html.Summary("The same pipeline in Python"), code, button("Copy", "small", **data(scoring="copy"))],
                className="more",
            ),
        ),
    ]


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        Output("scoring-result", "children"),
        Output("snippet", "children"),
        Output(_DRAWN, "data"),
        Input(REVISION, "data"),
        State(_DRAWN, "data"),
    )
    def follow(_revision: str, drawn: Json) -> Any:
        scoring = current_scoring(workspace, drawn["upload"], drawn["atlas"])
        now = drawn | {"state": repr(scoring and scoring.job)}
        placed = None if now == drawn else workspace.placed(drawn["upload"], drawn["atlas"])
        if not (placed and placed.advice):
            return no_update
        return _result(scoring), _snippet(placed, placed.advice, scoring, workspace, drawn["atlas"]), now


def _controls(
    placed: UploadView, advice: Advice, scoring: ScoringView | None, workspace: Workspace, atlas: str
) -> html.Div:
    detector, false_alarm = _chosen(advice, scoring)
    others = {name: name for name in (*workspace.atlases[atlas].detectors, detector) if is_built_in(name)}
    others.pop(advice.detector, None)
    fields = [
        select_field("Detector", "detector", {advice.detector: f"{advice.detector} (advised)"} | others, detector),
        false_alarm_field("false_alarm", false_alarm),
    ]
    buttons = [button([icon("upload"), "Score a new table"], "primary", **data(scoring="pick"))]
    if placed.unlabelled:
        buttons.append(button(f"Score {counted(placed.unlabelled, 'unlabelled row')}", **data(scoring="unlabelled")))
    sending = html.Progress(id="scoring-sending", hidden=True, **aria(label="Sending the table"))
    marks = data(upload_id=placed.id, limit=str(workspace.limits.max_upload_bytes))
    children = [html.Div(fields, className="pair"), html.Div(buttons, className="row"), sending]
    return html.Div(children, id="scoring", className="stack", **marks)


def _result(scoring: ScoringView | None) -> html.Div | None:
    if scoring is None:
        return None
    name = scoring.table["name"] if scoring.table else "The unlabelled rows"
    children: list[Any] = [html.H4(name), job_status(scoring.job)]
    children += [html.P(without_flags(text), className="hint") for text in scoring.notes]
    if scoring.summary:
        children += _summary(scoring.summary, scoring.job.id)
    if scoring.table and not scoring.job.active:
        children.append(_read_options(scoring))
    asked = json.dumps({"table": scoring.table, "options": scoring.options})  # A change of one control keeps the rest.
    return html.Div(children, id="scored", className="stack", **data(asked=asked))


def _summary(summary: ScoreSummary, job_id: str) -> list[Any]:
    parts: list[Any] = [html.P(summary.headline, role="status")]
    parts += [note(without_flags(warning), "warning") for warning in summary.warnings]
    if summary.timeline:
        parts.append(graph(timeline_figure(summary.timeline), "Scores over time", 190))
    if summary.scored:
        suspects = [_suspect(suspect) for suspect in summary.suspects]
        parts += [
            graph(histogram_figure(summary.histogram), "The distribution of the scores", 180),
            html.H4("The most suspect rows"),
            html.Ul(suspects[:_SUSPECTS_SHOWN], className="suspects"),
        ]
        if rest := suspects[_SUSPECTS_SHOWN:]:
            more = [html.Summary(f"The next {len(rest)}"), html.Ul(rest, className="suspects")]
            parts.append(html.Details(more, className="more"))
    return [*parts, html.Div(_download(f"Download {counted(summary.rows, 'row')} as CSV", f"scores/{job_id}"))]


def _suspect(suspect: Suspect) -> html.Li:
    verdict = (
        html.Span("flagged", className="chip flagged") if suspect.flagged else html.Span("passed", className="chip")
    )
    head = [html.Strong(f"Row {suspect.row:,}"), html.Span(f"p = {suspect.p_value:.2g}", className="muted"), verdict]
    cells = [
        html.P([f"{cell.column}: {cell.value} ", html.Span(f"({cell.usual})", className="muted")])
        for cell in suspect.unusual
    ]
    return html.Li([html.Div(head, className="row"), *cells])


def _read_options(scoring: ScoringView) -> html.Details:
    fields = [
        select_field(title, name, {None: "Detect", **choices}, scoring.options[name])
        for name, (title, choices) in READ_CHOICES.items()
    ]
    if len(scoring.sheets) > 1:
        sheets = {sheet: sheet or "Detect" for sheet in (None, *scoring.sheets)}
        fields.insert(0, select_field("Sheet", "sheet", sheets, scoring.options["sheet"]))
    children = [html.Summary("How this file is read"), html.Div(fields, className="pair")]
    return html.Details(children, className="more")


def _chosen(advice: Advice, scoring: ScoringView | None) -> tuple[str, float]:
    return (scoring.detector, scoring.false_alarm) if scoring else (advice.detector, DEFAULT_FALSE_ALARM)


def _snippet(placed: UploadView, advice: Advice, scoring: ScoringView | None, workspace: Workspace, atlas: str) -> str:
    options, choices = ReadOptions.from_json(placed.settings["options"]), Choices.from_json(placed.settings["choices"])
    return snippet(placed.name, options, choices, *_chosen(advice, scoring), workspace.atlases[atlas].protocol)


def _download(label: str, route: str) -> html.A:
    return html.A([icon("download"), label], href=f"api/{route}", download="", className="button")
