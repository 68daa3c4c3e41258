"""The filters: a histogram for each range, and the domains."""

import json
from collections import Counter
from typing import Any

import numpy as np
from dash import html
from dash.development.base_component import Component

from occdash.atlas.atlas import ORIGINS, REAL_ORIGINS
from occdash.web.map.components import aria, button, chooses, data, section, sets, toggles
from occdash.web.map.filters import NO_FILTERS, RANGE_TITLES, ranges
from occdash.web.map.panels.suites import pick_button
from occdash.web.map.scene import Scene
from occdash.web.map.view import domain_key

ORIGIN_CHOICES = {"All": (), "Real anomalies": REAL_ORIGINS, "Other classes": ("classes",)}

_COUNT_EDGES = np.array([step * 10**power for power in range(10) for step in (1, 2, 3, 5, 7)], dtype=float)
_AUC_EDGES = np.linspace(0, 1, 21).round(2)


def filters(scene: Scene) -> list[Component]:
    """assets/pages/explorer/filters.js counts what passes, and fills the heading and the histograms."""
    buttons = [*([pick_button()] if scene.live else []), button("Clear all", "small", **sets(**NO_FILTERS))]
    hint = "Drag across a histogram to choose a range. What is filtered out is dimmed on the map, not removed."
    head = html.Div(
        [
            html.Div([html.H2(**data(shows="passing")), html.Div(buttons, className="row")], className="title-row"),
            html.P(hint, className="hint"),
        ]
    )
    histograms = [_range(scene, key) for key in RANGE_TITLES if not np.isnan(ranges(scene.columns)[key]).all()]
    region = [section("Region", html.P(scene.region.name))] if scene.region else []
    return [head, *region, *_origins(scene), *histograms, _domains(scene)]


def origin_choice(scene: Scene) -> list[Component]:
    """Buttons that set the filter on origin, on a map that has both kinds of problem."""
    if not ("classes" in scene.columns.origins and any(entry.real_anomalies for entry in scene.map.entries)):
        return []
    buttons = [button(label, **chooses(origin=origins)) for label, origins in ORIGIN_CHOICES.items()]
    return [html.Div(html.Div(buttons, className="segments", role="group", **aria(label="Which outliers")))]


def _range(scene: Scene, key: str) -> html.Section:
    values = ranges(scene.columns)[key]
    steps = _AUC_EDGES if key == "auc" else _COUNT_EDGES
    first = min(int(np.searchsorted(steps, np.nanmin(values), "right")) - 1, len(steps) - 2)
    last = max(int(np.searchsorted(steps, np.nanmax(values))), first + 1)
    title = RANGE_TITLES[key]
    ends = [html.Select(className="field", **aria(label=f"{title}, {end}")) for end in ("from", "to")]
    parts = [html.Div(className="histogram"), html.Div(ends, className="range-ends")]
    return section(title, html.Div(parts, **data(range=key, edges=json.dumps(steps[first : last + 1].tolist()))))


def _domains(scene: Scene) -> html.Section:
    counts = Counter(entry.domain for entry in scene.map.entries)
    chips = [
        _chip(name or "none given", count, **toggles("domain", domain_key(name)))
        for name, count in counts.most_common()
    ]
    return section("Domain", html.Div(chips, className="row"))


def _origins(scene: Scene) -> list[html.Section]:
    counts = Counter(scene.columns.origins)
    chips = [
        _chip(name, counts[name], title=f"The outliers are {meaning}", **toggles("origin", name))
        for name, meaning in ORIGINS.items()
        if counts[name]
    ]
    hint = "Real anomalies are more than just another class of the table. The catalogue's are model-labelled."
    return (
        [section("Origin of the outliers", *origin_choice(scene), html.Div(chips, className="row"), hint=hint)]
        if chips
        else []
    )


def _chip(label: str, count: int, **attributes: Any) -> html.Button:
    return html.Button([label, html.Span(count, className="muted")], className="chip", **attributes)
