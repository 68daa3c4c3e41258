"""The controls above the map."""

from dash import html
from dash.development.base_component import Component

from occdash.atlas.atlas import Atlas
from occdash.atlas.summary import common_name
from occdash.web.map.colouring import TITLES
from occdash.web.map.components import aria, button, chooses, data, icon_button, toggles
from occdash.web.map.view import AXES, has_gallery

_BY_DETECTOR = {"auc:": "A detector's AUC", "shortfall:": "A detector's shortfall"}  # its name follows the colon
_MAPS = {
    "unfolded": ("Unfolded", "The paper's distance plus the differences in AUC, so that difficulty is an axis"),
    "all-rows": ("Paper's map", "Detectors are compared on targets and outliers, as in the paper"),
    "targets-only": ("Targets only", "Detectors are compared on the targets alone"),
}


def toolbar() -> html.Div:
    kinds = [html.Option(text, value=kind) for kind, text in (TITLES | _BY_DETECTOR).items()]
    colour = html.Select([*kinds, html.Optgroup(id="colour-results", label="Compared")], id="colour", className="field")
    detector = html.Select(id="colour-detector", className="field", hidden=True, **aria(label="Detector"))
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
            detector,
            html.Div(id="layout-choice", className="segments", role="group", **aria(label="Layout")),
            axes,
            html.Div(
                [
                    icon_button("label", "Labels", **toggles("labels")),
                    icon_button("no-regions", "Hide the regions", **toggles("hide_regions")),
                ],
                className="dots-only",
            ),
            html.Div(id="map-choice", className="segments end", role="group", **aria(label="Which map")),
        ],
        className="toolbar",
    )


def choices(atlas: Atlas) -> dict[str, list[Component]]:
    """What fills the toolbar's menus, by their ids."""
    return {
        "colour_detector": [html.Option(name, value=name, title=common_name(name)) for name in atlas.detectors],
        "layout_choice": _layouts(atlas),
        "map_choice": [button(_MAPS[name][0], title=_MAPS[name][1], **chooses(map=name)) for name in atlas.maps],
    }


def _layouts(atlas: Atlas) -> list[Component]:
    def choice(label: str, title: str, **keys: object) -> html.Button:
        return button(label, title=title, **chooses(**{"dims": 2, "layout": "mds", "gallery": False} | keys))

    return [
        *([choice("Gallery", "Draw the problems as portraits", axes="", gallery=True)] if has_gallery(atlas) else []),
        choice("2D", "Keep all distances as true as they can be", axes=""),
        choice("3D", "The same in three dimensions, with less error", dims=3),
        choice("Neighbours", "Keep each problem near its nearest", axes="", layout="neighbours"),
    ]
