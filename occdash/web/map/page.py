"""The page's frame, which the parts fill. assets/pages/explorer/page.css arranges it."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from dash import html
from dash.development.base_component import Component

from occdash.atlas.atlas import Atlas
from occdash.web.map.components import aria, chooses, data, does, link_button
from occdash.web.map.filters import FILTERS
from occdash.web.map.panels.header import header
from occdash.web.map.panels.stage import stage
from occdash.web.map.panels.table import table_drawer
from occdash.web.map.parts import PARTS
from occdash.web.map.view import VERSION, View

TABS = {
    "details": "Details",
    "detectors": "Detectors",
    "filters": "Filters",
    "suites": "Suites",
    "about": "How it works",
}


def live_page(atlases: Mapping[str, Atlas], stores: Sequence[Component]) -> html.Div:
    lost: list[Any] = [
        "The server did not answer, so the page may be out of date. ",
        link_button("Reload", **does("reload")),
    ]
    more = [
        html.Div(lost, id="offline", className="note error offline", role="alert", hidden=True),
        html.Dialog(id="upload-dialog", **aria(labelledby="upload-title")),
        *stores,
    ]
    # The atlas has no default, so links always name it: another server may have another first.
    return page(header(atlases), table_drawer(), list(TABS), View(""), *more)


def page(
    top: Component, drawer: Component, tabs: Sequence[str], defaults: View, *more: Any, **attributes: Any
) -> html.Div:
    """A link leaves out the keys that are as in `defaults`."""
    settings = {
        "version": VERSION,
        "defaults": defaults.to_json(),
        "filters": FILTERS,
        "parts": {
            name: {field: getattr(part, field) for field in ("keys", "loose", "follows_jobs", "portfolio_keys")}
            for name, part in PARTS.items()
        },
    }
    children = [
        top,
        html.Main([stage(), _side(tabs), drawer]),
        html.Button(id="cue", className="cue", hidden=True, **does("goToPanel")),
        html.Div(id="notices", className="notices", role="status"),
        *more,
    ]
    return html.Div(children, className="page", **data(settings=json.dumps(settings)), **attributes)


def _side(tabs: Sequence[str]) -> html.Aside:
    buttons = [html.Button(TABS[name], className=name, **chooses(panel=name)) for name in tabs]
    panel = html.Div(id="panel", className="panel", tabIndex=0, role="region", **aria(label="Panel"))
    return html.Aside([html.Nav(buttons, className="tabs", **aria(label="Panels")), panel], className="side")
