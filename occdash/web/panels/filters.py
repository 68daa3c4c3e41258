"""The filters: a histogram for each range, and the domains."""

from collections import Counter

import numpy as np
from dash import html
from dash.development.base_component import Component

from occdash.data.table import counted
from occdash.web.components import aria, button, data, section, sets, toggles
from occdash.web.filters import ranges
from occdash.web.scene import Scene
from occdash.web.view import domain_key

NO_FILTERS = {"search": "", "domain": [], "targets": [], "features": [], "auc": []}
_TITLES = {"targets": "Targets", "features": "Features", "auc": "Mean AUC"}
_COUNT_EDGES = np.array([step * 10**power for power in range(10) for step in (1, 2, 3, 5, 7)], dtype=float)
_AUC_EDGES = np.linspace(0, 1, 21).round(2)


def filters(scene: Scene) -> list[Component]:
    shown = f"{scene.matches.sum():,} of {counted(len(scene.matches), 'problem')}"
    clear = button("Clear all", "small", **sets(**NO_FILTERS))
    hint = "Drag across a histogram to choose a range. What is filtered out is dimmed on the map, not removed."
    head = html.Div([html.Div([html.H2(shown), clear], className="title-row"), html.P(hint, className="hint")])
    histograms = [_range(scene, key) for key in _TITLES if not np.isnan(ranges(scene.columns)[key]).all()]
    return [head, *histograms, _domains(scene)]


def _range(scene: Scene, key: str) -> html.Section:
    values, bounds = ranges(scene.columns)[key], getattr(scene.view, key)
    steps = _AUC_EDGES if key == "auc" else _COUNT_EDGES
    first = min(int(np.searchsorted(steps, np.nanmin(values), "right")) - 1, len(steps) - 2)
    last = max(int(np.searchsorted(steps, np.nanmax(values))), first + 1)
    edges = np.union1d(steps[first : last + 1], bounds)
    total, passing = (np.histogram(part[~np.isnan(part)], edges)[0] for part in (values, values[scene.matches]))
    bars = [
        html.Span(style={"--all": f"{every / total.max():.1%}", "--passing": f"{some / max(every, 1):.1%}"})
        for every, some in zip(total, passing, strict=True)
    ]

    options = [html.Option(f"{edge:,.10g}", value=str(edge)) for edge in edges]
    selects = [
        html.Select(options, className="field", **aria(label=f"{_TITLES[key]}, {end}")) for end in ("from", "to")
    ]
    ends = html.Div(selects, className="range-ends")
    return section(_TITLES[key], html.Div([html.Div(bars, className="histogram"), ends], **data(range=key)))


def _domains(scene: Scene) -> html.Section:
    counts = Counter(entry.domain for entry in scene.map.entries)
    chips = [
        html.Button(
            [domain or "none given", html.Span(count, className="muted")],
            className="chip",
            **toggles("domain", domain_key(domain)),
        )
        for domain, count in counts.most_common()
    ]
    return section("Domain", html.Div(chips, className="row"))
