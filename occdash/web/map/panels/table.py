"""The table below the map. assets/05-finding.js links its selection with the map's."""

import json
from typing import Any

from dash import Dash, Input, Output, State, dcc, html, no_update
from dash_ag_grid import AgGrid

from occdash.arrays import Json
from occdash.web.map.components import aria, button, icon, toggles
from occdash.web.map.panels.jobs import REVISION
from occdash.web.map.rows import summary_row
from occdash.web.map.scene import Scene
from occdash.web.map.stores import TABLE_CHANGED, VIEW
from occdash.web.server.workspace import Workspace

_ROWS = "table-rows"


def _numeric(field: str, name: str, pattern: str, width: int) -> Json:
    formatter = {"function": f"params.value == null ? '' : d3.format('{pattern}')(params.value)"}
    return {"field": field, "headerName": name, "type": "rightAligned", "valueFormatter": formatter, "width": width}


_TIED = "(params.value || '').split(', ').length"
# They fit side by side on a screen of 1,280 pixels. Names are wrapped, since many differ only at their end.
_COLUMNS = [
    {"field": "name", "headerName": "Problem", "flex": 3, "minWidth": 180, "wrapText": True, "autoHeight": True},
    {"field": "domain", "flex": 1, "minWidth": 92, "wrapText": True, "autoHeight": True},
    _numeric("paper_id", "Paper no.", "d", 56),
    _numeric("targets", "Targets", ",d", 70),
    _numeric("targets_used", "Targets used", ",d", 66),
    _numeric("outliers", "Outliers", ",d", 70),
    _numeric("features", "Features", ",d", 74),
    _numeric("sample_size", "Sample size", ",.3~r", 72),
    _numeric("mean_auc", "Mean AUC", ".2f", 56),
    {
        "field": "best_detector",
        "headerName": "Best detector",
        "width": 106,
        "tooltipField": "best_detector",
        "valueFormatter": {"function": f"{_TIED} > 1 ? {_TIED} + ' tie' : params.value"},
    },
]
_OPTIONS = {
    "rowSelection": {"mode": "multiRow", "enableClickSelection": True, "checkboxes": False, "headerCheckbox": False},
    "rowHeight": 28,
    "headerHeight": 38,
    "defaultColDef": {"wrapHeaderText": True},
    "animateRows": False,
    "localeText": {"noRowsToShow": "No problem matches the search and the filters."},
}


def table_drawer() -> html.Section:
    bar = [
        button([icon("table"), "Table"], "quiet small", **toggles("table")),
        html.Span(id="count", role="status"),
        html.Span(id="stress", className="stress"),
    ]
    children = [
        html.Div(bar, className="drawer-bar"),
        html.Div(id="table-holder", className="table-holder"),
        dcc.Store(id=_ROWS),
    ]
    return html.Section(children, className="drawer", **aria(label="Table of problems"))


def table_rows(scene: Scene) -> list[Json]:
    """The uploads that have a profile, then the problems that pass the filters."""
    return [summary_row(subject) for subject in scene.subjects(scene.listed)]


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(Output(_ROWS, "data"), Input(TABLE_CHANGED, "data"), Input(REVISION, "data"), State(VIEW, "data"))
    def list_rows(_signal: Json, _revision: str, view: Json) -> Any:
        return table_rows(Scene.of(view, workspace)) if view["table"] else no_update

    # The grid's code is large, so it is loaded only when the table is first opened.
    grid = AgGrid(
        id="table", columnDefs=_COLUMNS, getRowId="params.data.id", dashGridOptions=_OPTIONS, style={"height": "100%"}
    )
    app.clientside_callback(
        f"(rows) => occdash.fillTable(rows, {json.dumps(grid.to_plotly_json())})", Input(_ROWS, "data")
    )
