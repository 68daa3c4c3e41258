"""The bar at the top: the atlas, the search, and taking things away."""

from collections.abc import Mapping

from dash import html

from occdash.arrays import Json
from occdash.atlas.atlas import Atlas
from occdash.atlas.summary import COMMON_NAMES, common_name
from occdash.web.map.components import aria, button, data, does, icon, icon_button
from occdash.web.map.panels.suites import findable_suites
from occdash.web.map.panels.uploads import upload_buttons
from occdash.web.map.picture import LAYERS, SIZES
from occdash.web.map.playground.pieces import playground_link
from occdash.web.map.scene import Scene

_SAVING = "One HTML file with this view, which anyone can open without a server"


def header(atlases: Mapping[str, Atlas]) -> html.Header:
    options = [html.Option(f"{name} atlas · {len(atlas.entries):,}", value=name) for name, atlas in atlases.items()]
    tools = [
        playground_link("button quiet widest-only"),
        _theme_button(),
        icon_button("download", "Export", **does("openMenu"), **aria(controls="export-menu", haspopup="true")),
        _export_menu(),
        button("Save as a page", "saving", title=_SAVING, **does("export"), **data(format="page")),
        _link_button(),
    ]
    return html.Header(
        [
            html.H1("occdash", className="brand"),
            html.Select(options, className="field atlas", **data(key="atlas"), **aria(label="Atlas")),
            _search(),
            html.Div(tools, className="header-tools"),
            html.Div(upload_buttons(), className="header-uploads"),
        ],
        className="header",
    )


def saved_header() -> html.Header:
    tools = html.Div([_theme_button(), _link_button()], className="header-tools")
    return html.Header([html.H1("occdash", className="brand"), _search(), tools], className="header")


def _search() -> html.Div:
    """Dash has no plain input, so assets/pages/explorer/search.js adds the box."""
    label = html.Label([icon("search"), html.Span("Search", className="visually-hidden")], htmlFor="search")
    return html.Div(
        [label, html.Div(id="search-results", className="search-results")], className="search", role="search"
    )


def _theme_button() -> html.Button:
    return icon_button("theme", "Switch between light and dark", **does("switchTheme"))


def _link_button() -> html.Button:
    return button([icon("link"), html.Span("Copy link", className="wide-only")], id="copy-link", **does("copyLink"))


def _export_menu() -> html.Div:
    def item(label: str, what: str, kind: str = "") -> html.Button:
        return button(label, f"quiet {kind}", **does("export"), **data(format=what))

    sizes = [html.Option(size.title, value=name) for name, size in SIZES.items()]
    layers = [
        html.Button(layer.capitalize(), className="chip", **data(layer=layer), **aria(pressed="true"))
        for layer in LAYERS
    ]
    settings = [
        html.Select(sizes, id="picture-size", className="field", **aria(label="Size of the picture")),
        html.Div(layers, className="row", role="group", **aria(label="Layers of the picture")),
    ]
    children = [
        item("Save as a page", "page", "narrow-only"),
        item("Map as PNG", "png"),
        item("Map as SVG", "svg"),
        html.Div(settings, className="picture-settings"),
        item("Table as CSV", "table"),
        item("Selection as CSV", "selection"),
        item("Distances as CSV", "distances"),
    ]
    return html.Div(children, id="export-menu", className="menu")


def findable(scene: Scene) -> list[Json]:
    """What the search finds beside problems: each with the names that it is `known_as`, and how to show it."""
    detectors = [
        {
            "name": name,
            "details": " · ".join(filter(None, ["detector", common_name(name)])),
            "known_as": [name, *COMMON_NAMES.get(name, ())],
            "changes": {"panel": "detectors", "detector": name},
        }
        for name in scene.atlas.detectors
    ]
    return [*(findable_suites(scene.atlas) if scene.live else ()), *detectors]
