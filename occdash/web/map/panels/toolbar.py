"""The controls above the map."""

from dash import Dash, Input, Output, State, html
from dash.development.base_component import Component

from occdash.arrays import Json
from occdash.atlas.atlas import Atlas
from occdash.web.map.components import aria, button, chooses, data, icon, toggles
from occdash.web.map.figures.colouring import TITLES
from occdash.web.map.scene import Scene
from occdash.web.map.stores import ATLAS_CHANGED, VIEW
from occdash.web.map.view import AXES
from occdash.web.server.workspace import Workspace

_MAPS = {
    "all-rows": ("All rows", "Detectors are compared on targets and outliers, as in the paper"),
    "targets-only": ("Targets only", "Detectors are compared on the targets alone"),
}


def toolbar() -> html.Div:
    colour = html.Select(id="colour", className="field", **data(key="colour"))
    flat = [html.Option(f"Axes {pair.replace(',', ' and ')}", value=pair) for pair in AXES]
    axes = html.Select(
        [html.Option("All three axes", value=""), *flat],
        className="field axes-choice",
        **data(key="axes"),
        **aria(label="Axes"),
    )
    return html.Div(
        [
            html.Label([html.Span("Colour", className="wide-only"), colour]),
            html.Div(id="layout-choice", className="segments", role="group", **aria(label="Layout")),
            axes,
            button(
                [icon("label"), html.Span("Labels", className="wide-only")],
                "quiet",
                title="Labels",
                **toggles("labels"),
            ),
            html.Div(id="map-choice", className="segments end", role="group", **aria(label="Which map")),
        ],
        className="toolbar",
    )


def _colour_options(atlas: Atlas) -> list[Component]:
    groups = {
        "The problem": TITLES,
        "A detector's AUC": {f"auc:{name}": f"AUC of {name}" for name in atlas.detectors},
        "A detector's shortfall from the best": {
            f"shortfall:{name}": f"Shortfall of {name}" for name in atlas.detectors
        },
    }
    return [
        html.Optgroup([html.Option(text, value=value) for value, text in options.items()], label=label)
        for label, options in groups.items()
    ]


def _layouts(atlas: Atlas) -> list[Component]:
    close = button(
        "Neighbours", title="Keep each problem near its nearest", **chooses(dims=2, axes="", layout="neighbours")
    )
    return [
        button("2D", title="Keep all distances as true as they can be", **chooses(dims=2, axes="", layout="mds")),
        button("3D", **chooses(dims=3, layout="mds")),
        *([] if atlas.map().xy_neighbours is None else [close]),
    ]


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        Output("colour", "children"),
        Output("layout-choice", "children"),
        Output("map-choice", "children"),
        Input(ATLAS_CHANGED, "data"),
        State(VIEW, "data"),
    )
    def offer(_signal: Json, view: Json) -> tuple[list[Component], ...]:
        atlas = Scene.of(view, workspace).atlas
        maps = [button(_MAPS[name][0], title=_MAPS[name][1], **chooses(map=name)) for name in atlas.maps]
        return _colour_options(atlas), _layouts(atlas), list(maps)
