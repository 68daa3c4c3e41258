"""The table below the map. assets/pages/map/table.js links its selection with the map's."""

import json

from dash import html
from dash_ag_grid import AgGrid

from occdash.arrays import Json
from occdash.web.map.components import aria, button, data, icon, toggles
from occdash.web.map.rows import summary_row
from occdash.web.map.scene import Scene

_AS_SHOWN = {"function": "params.data.shown[params.colDef.field]"}


def _numeric(field: str, name: str, width: int) -> Json:
    return {"field": field, "headerName": name, "type": "rightAligned", "valueFormatter": _AS_SHOWN, "width": width}


# They fit side by side on a screen of 1,280 pixels. Names are wrapped, since many differ only at their end.
_COLUMNS = [
    {"field": "name", "headerName": "Problem", "flex": 3, "minWidth": 180, "wrapText": True, "autoHeight": True},
    {"field": "domain", "flex": 1, "minWidth": 92, "wrapText": True, "autoHeight": True},
    {"field": "paper_id", "headerName": "Paper no.", "type": "rightAligned", "width": 56},
    _numeric("targets", "Normal rows", 70),
    _numeric("targets_used", "Rows used", 66),
    _numeric("outliers", "Outliers", 70),
    _numeric("features", "Features", 74),
    _numeric("sample_size", "Sample size", 72),
    _numeric("mean_auc", "Mean AUC", 56),
    {
        "field": "best_detector",
        "headerName": "Best detector",
        "width": 106,
        "tooltipField": "best_detector",
        "valueFormatter": _AS_SHOWN,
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
    """The grid's code is large, so the browser makes the grid only when the table is first opened."""
    grid = AgGrid(
        id="table", columnDefs=_COLUMNS, getRowId="params.data.id", dashGridOptions=_OPTIONS, style={"height": "100%"}
    )
    bar = [button([icon("table"), "Table"], "quiet small", **toggles("table")), html.Span(id="count", role="status")]
    holder = html.Div(id="table-holder", className="table-holder", **data(grid=json.dumps(grid.to_plotly_json())))
    children = [html.Div(bar, className="drawer-bar"), holder]
    return html.Section(children, className="drawer", **aria(label="Table of problems"))


def count_bar() -> html.Div:
    """What a saved page has in the table's place."""
    return html.Div(html.Span(id="count", role="status"), className="drawer drawer-bar")


def table_rows(scene: Scene) -> list[Json]:
    """The uploads that have a profile, then the problems that pass the filters."""
    return [summary_row(subject) for subject in scene.subjects(scene.listed)]
