"""The middle of the page: the place of the viewer, with its controls above it and its key below."""

from dash import html

from occdash.web.map.components import aria, data, does, icon_button, toggles
from occdash.web.map.panels.toolbar import toolbar

_TOOLS = {
    "pan": ("pan", "Drag to move"),
    "select": ("box", "Select with a box"),
    "lasso": ("lasso", "Select with a lasso"),
}


def stage() -> html.Section:
    drag_tools = [
        icon_button(name, label, **does("useTool"), **data(tool=tool), **aria(pressed=str(tool == "pan").lower()))
        for tool, (name, label) in _TOOLS.items()
    ]
    tools = [
        html.Div(drag_tools, className="drag-tools"),
        icon_button("plus", "Zoom in", **does("zoomIn")),
        icon_button("minus", "Zoom out", **does("zoomOut")),
        icon_button("fit", "Show the whole map", **does("resetZoom")),
    ]
    keys = [html.Div(id=f"{name}-key") for name in ("colour", "results", "suite", "mark")]
    fading = html.Button("Only mine", className="chip only-mine", title="Fade the atlas", **toggles("only_mine"))
    legend = html.Div(
        [html.Div(id="class-key"), html.Div(keys, className="legend-keys")], id="legend", className="legend-card"
    )
    corners = [legend, html.Div([fading, *tools], className="map-tools")]
    children = [
        toolbar(),
        html.Div(id="tour", className="tour"),
        html.P(id="caption", className="caption"),
        html.Div(id="map-frame", className="map-frame"),
        html.Div(corners, className="map-corners"),
    ]
    return html.Section(children, className="stage", **aria(label="Map"))
