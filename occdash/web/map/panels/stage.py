"""The map on the page. After its first drawing it is changed by patches, which keep the zoom and the camera."""

from typing import Any

from dash import Dash, Input, Output, State, dcc, html, no_update

from occdash.arrays import Json
from occdash.web.map.components import aria, data, does, icon_button
from occdash.web.map.figures.base import CONFIG
from occdash.web.map.figures.canvas import Canvas
from occdash.web.map.figures.colouring import colouring
from occdash.web.map.figures.map import BLANK, map_figure
from occdash.web.map.figures.patches import checksum, fingerprints, patch_to
from occdash.web.map.figures.theme import THEMES
from occdash.web.map.links import change_view
from occdash.web.map.panels import legend
from occdash.web.map.panels.jobs import REVISION
from occdash.web.map.panels.toolbar import toolbar
from occdash.web.map.scene import Scene
from occdash.web.map.stores import DISPLAY, MAP_CHANGED, VIEW
from occdash.web.server.workspace import Workspace

MAP_CONFIG: Any = CONFIG | {"scrollZoom": True, "doubleClick": False}
_DRAWN = "map-drawn"  # what is on screen, so that only the difference is sent
_WORDS = ("caption", "legend", "count", "stress")
_TOOLS = {
    "pan": ("pan", "Drag to move"),
    "select": ("box", "Select with a box"),
    "lasso": ("lasso", "Select with a lasso"),
}
_KEYBOARD_HELP = (
    "Map of problems. Arrow keys move it, plus and minus zoom, 0 resets. Select with the search or the table."
)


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
    frame = html.Div(
        dcc.Graph(id="map", figure=BLANK, config=MAP_CONFIG, responsive=True),
        id="map-frame",
        className="map-frame",
        tabIndex=0,
        role="application",
        **aria(label=_KEYBOARD_HELP),
    )
    corners = [html.Div(id="legend", className="legend-card"), html.Div(tools, className="map-tools")]
    return html.Section(
        [
            toolbar(),
            html.Div(id="tour", className="tour", tabIndex=-1, **data(keeps_focus="")),
            html.P(id="caption", className="caption"),
            frame,
            html.Div(corners, className="map-corners"),
            dcc.Store(id=_DRAWN),
        ],
        className="stage",
        **aria(label="Map"),
    )


def register(app: Dash, workspace: Workspace) -> None:
    app.clientside_callback("(drawn) => occdash.noteDrawn(drawn.uploads)", Input(_DRAWN, "data"))

    @app.callback(
        Output("map", "figure"),
        Output(_DRAWN, "data"),
        *(Output(name, "children") for name in _WORDS),
        Input(MAP_CHANGED, "data"),
        Input(DISPLAY, "data"),
        Input(REVISION, "data"),
        State(VIEW, "data"),
        State(_DRAWN, "data"),
    )
    def draw(signal: Json | None, display: Json, _revision: str, view: Json, drawn: Json | None) -> Any:
        if signal is None:
            return no_update
        scene, canvas = _fit_to_display(Scene.of(view, workspace), display)
        colours = colouring(scene, canvas.theme)
        figure = map_figure(scene, colours, canvas)
        words = (
            legend.caption(scene, canvas.webgl),
            legend.legend(scene, colours),
            legend.count(scene),
            scene.distortion,
        )
        # A patch cannot change the axes or the number of traces, and must not outlive the link that it began with.
        frame = [
            signal["visit"],
            scene.view.map,
            scene.view.dims,
            scene.axes,
            figure["layout"]["meta"]["home"],
            len(figure["data"]),
        ]
        now: Json = {
            "frame": checksum([frame, figure["layout"].get("scene", {}) | {"camera": None, "annotations": None}]),
            "parts": fingerprints(figure),
            "words": [checksum(part) for part in words],
            # assets/00-view.js keeps an upload that is not drawn out of links.
            "uploads": {
                name: {"name": upload.name, "drawn": bool(scene.point(name)), "portrait": upload.portrait_shared}
                for name, upload in scene.uploads.items()
            },
            "landed": _follow_upload(scene, drawn["landed"] if drawn else {}),
        }
        if not drawn or drawn["frame"] != now["frame"]:
            return figure, now, *words
        patch = no_update if now["parts"] == drawn["parts"] else patch_to(figure, now["parts"], drawn["parts"])
        news = [
            no_update if new == old else part
            for part, new, old in zip(words, now["words"], drawn["words"], strict=True)
        ]
        return patch, now, *news


def _fit_to_display(scene: Scene, display: Json) -> tuple[Scene, Canvas]:
    if not display["webgl"] and len(scene.axes) == 3:
        scene = scene.with_view(axes="1,2")
    size = max(display["width"], 100), max(display["height"], 100)
    return scene, Canvas(len(scene.axes) == 3, THEMES[display["theme"]], display["webgl"], display["tool"], *size)


def _follow_upload(scene: Scene, landed: dict[str, bool]) -> dict[str, bool]:
    """Go to the selected upload's own map as it lands, or when it first shows up and is not on this one.

    `landed` says of each upload seen so far whether it had a position. Returns the same for now.
    """
    for name, upload in scene.uploads.items():
        if upload.placement and not landed.get(name) and scene.view.select == (name,):
            watched = name in landed
            if scene.view.map not in (upload.placement.map, upload.placement.main_map) and (
                watched or not scene.point(name)
            ):
                change_view(map=upload.placement.main_map)
    return {name: upload.placement is not None for name, upload in scene.uploads.items()}
