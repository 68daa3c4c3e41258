"""Which detector to use on an upload, and how sure that is."""

import math
from collections.abc import Sequence
from typing import Any

from dash import Dash, Input, Output, State, html, no_update

from occdash.advice.results import ROC_RATES, Advice, Ranked
from occdash.advice.wording import SHOWN_FALSE_ALARM
from occdash.arrays import Json
from occdash.web.components import data_table, link_button, note, section, sets
from occdash.web.figures.advice import roc_figure
from occdash.web.figures.base import graph
from occdash.web.panels.fields import false_alarm_field
from occdash.web.panels.pieces import rank, ranking, shares
from occdash.web.scene import Scene
from occdash.web.server.wording import without_flags
from occdash.web.server.workspace import Workspace
from occdash.web.stores import VIEW

CATCH_RATE = "catch-rate"  # A store: the false-alarm rate at which outliers caught are shown.
_RANKS_SHOWN = 6
_CURVES_SHOWN = 3


def advice_sections(advice: Advice, detectors: Sequence[str]) -> list[html.Section]:
    """`detectors` are the atlas's, which have a page to link to."""
    members = [name for name in advice.detector.split("+") if name in detectors]
    links = [link_button(f"About {name}", **sets(panel="detectors", detector=name)) for name in members]
    verdict = section(
        "Which detector to use",
        html.Div([html.Strong(advice.headline), html.Div(links, className="row")], id="advice", className="note"),
        html.Ul([html.Li(reason) for reason in advice.reasons], className="reasons"),
        *(note(without_flags(warning), "warning") for warning in advice.warnings),
    )
    sections = [verdict]
    if advice.findings:
        sections.append(section("Diagnosis", *(html.P(found.text) for found in advice.findings), _suspects(advice)))
    if advice.ranking:
        rate = false_alarm_field(CATCH_RATE, SHOWN_FALSE_ALARM, lowest=ROC_RATES[1])
        measured = html.Div(_measured(advice, SHOWN_FALSE_ALARM), id="advice-ranking", className="stack")
        sections.append(section("How many outliers you would catch", rate, measured))
    return sections


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(Output("advice-ranking", "children"), Input(CATCH_RATE, "data"), State(VIEW, "data"))
    def at_another_rate(chosen: Json, view: Json) -> Any:
        placed = Scene.of(view, workspace).uploads.get(chosen["upload"])
        return _measured(placed.advice, float(chosen["rate"])) if placed and placed.advice else no_update


def _measured(advice: Advice, false_alarm: float) -> list[Any]:
    ran = [ranked for ranked in advice.ranking if not ranked.failure]
    others = None
    if rest := ran[_RANKS_SHOWN:]:
        others = html.Details([html.Summary(f"The other {len(rest)}"), _ranking(rest, false_alarm)], className="more")
    key = (
        "Dots are AUCs, with their 95% intervals. Blue ones cannot be told from the best. "
        f"Caught: the outliers found while {100 * false_alarm:g}% of the targets raise a false alarm."
    )
    return [
        _ranking(ran[:_RANKS_SHOWN], false_alarm),
        others,
        html.P(key, className="hint"),
        graph(roc_figure(ran[:_CURVES_SHOWN], false_alarm), "ROC curves of the best detectors", 230),
        html.P("ROC curves of the best. The dotted line is what guessing would catch.", className="hint"),
    ]


def _ranking(rows: Sequence[Ranked], false_alarm: float) -> html.Div:
    start = min(math.floor(20 * min(ranked.low for ranked in rows)) / 20, 0.95)
    header = ("Detector", f"scale {start:g} to 1", "AUC", "Caught")
    return ranking(header, [_rank(ranked, start, false_alarm) for ranked in rows], "two intervals")


def _rank(ranked: Ranked, start: float, false_alarm: float) -> html.Button:
    marks = {"value": ranked.auc, "low": ranked.low, "high": ranked.high}
    interval = f"95% interval {ranked.low:.3f} to {ranked.high:.3f}"
    return rank(
        ranked.detector,
        shares(**{name: (auc - start) / (1 - start) for name, auc in marks.items()}),
        f"{ranked.auc:.3f}",
        f"{ranked.caught(false_alarm):.0%}",
        kind="interval tied" if ranked.tied else "interval",
        title=f"{interval}; cannot be told from the best" if ranked.tied else interval,
        **sets(panel="detectors", detector=ranked.detector),
    )


def _suspects(advice: Advice) -> html.Details | None:
    if not advice.suspects:
        return None
    rows = [(f"{row.row:,}", f"{row.votes} of {row.detectors}", row.column) for row in advice.suspects]
    table = data_table(("Row", "Rejected by", "Most unusual in"), rows)
    return html.Details([html.Summary("The targets that most detectors reject"), table], className="more")
