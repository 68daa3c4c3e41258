"""The bar at the top: the atlas, the search, and taking things away."""

from collections.abc import Mapping

from dash import Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component

from occdash.arrays import Json
from occdash.atlas.atlas import Atlas
from occdash.atlas.summary import COMMON_NAMES, common_name
from occdash.tables.table import counted
from occdash.web.map import formatting
from occdash.web.map.components import aria, button, data, does, icon, icon_button, sets
from occdash.web.map.figures.picture import LAYERS, SIZES
from occdash.web.map.panels.suites import searched
from occdash.web.map.panels.uploads import upload_buttons
from occdash.web.map.playground.pieces import playground_link
from occdash.web.map.scene import Scene
from occdash.web.map.stores import SEARCH_CHANGED, VIEW
from occdash.web.server.workspace import Workspace

_RESULTS_SHOWN = 7
_SAVING = "One HTML file with this view, which anyone can open without a server"


def header(atlases: Mapping[str, Atlas]) -> html.Header:
    options = [html.Option(f"{name} atlas · {len(atlas.entries):,}", value=name) for name, atlas in atlases.items()]
    search = [
        html.Label([icon("search"), html.Span("Search", className="visually-hidden")], htmlFor="search"),
        dcc.Input(id="search", type="search", placeholder="Search problems and detectors", autoComplete="off"),
        html.Div(id="search-results", className="search-results"),
    ]
    tools = [
        playground_link("button quiet widest-only"),
        icon_button("theme", "Switch between light and dark", **does("switchTheme")),
        icon_button("download", "Export", **does("openMenu"), **aria(controls="export-menu", haspopup="true")),
        _export_menu(),
        button("Save as a page", "saving", title=_SAVING, **does("export"), **data(format="page")),
        button([icon("link"), html.Span("Copy link", className="wide-only")], **does("copyLink")),
    ]
    return html.Header(
        [
            html.H1("occdash", className="brand"),
            html.Select(options, className="field atlas", **data(key="atlas"), **aria(label="Atlas")),
            html.Div(search, className="search", role="search"),
            html.Div(tools, className="header-tools"),
            html.Div(upload_buttons(), className="header-uploads"),
        ],
        className="header",
    )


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
        item("Distances (G) as CSV", "distances"),
    ]
    return html.Div(children, id="export-menu", className="menu")


def search_results(scene: Scene) -> list[Component]:
    """The last part says which text these are the results for, so that Enter can wait for the latest."""
    if not (typed := scene.view.search.strip().casefold()):
        return []
    # A name that starts with what was typed is more likely the one wanted.
    found = sorted(
        scene.matching_entries,
        key=lambda entry: (str(entry.paper_id) != typed, not entry.name.casefold().startswith(typed)),
    )
    rows = [
        _result(entry.name, [entry.domain, formatting.sizes(entry.profile)], select=[entry.id], panel="details")
        for entry in found[:_RESULTS_SHOWN]
    ]
    for name in scene.atlas.detectors:
        known_as = [_letters(text) for text in (name, *COMMON_NAMES.get(name, ()))]
        if (exact := _letters(typed) in known_as) or (
            len(_letters(typed)) > 2 and any(_letters(typed) in text for text in known_as)
        ):
            row = _result(name, ["detector", common_name(name)], panel="detectors", detector=name)
            rows.insert(0 if exact else len(rows), row)
    rows[:0] = [_result(title, details, **changes) for title, details, changes in searched(typed, scene.atlas)]
    count = f"{counted(len(found), 'match', 'matches')} on the map"
    status = count if rows else "No problem matches. Try fewer words, or clear the filters."
    return [*rows, html.P(status, className="hint", role="status", **data(results_for=scene.view.search))]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _result(name: str, details: list[str], **changes: object) -> html.Button:
    cells = [html.Span(name), html.Small(" · ".join(filter(None, details)))]
    return html.Button(cells, **sets(**changes, search=""), **does("leaveSearch"))


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(Output("search-results", "children"), Input(SEARCH_CHANGED, "data"), State(VIEW, "data"))
    def search(_: Json, view: Json) -> list[Component]:
        return search_results(Scene.of(view, workspace))
