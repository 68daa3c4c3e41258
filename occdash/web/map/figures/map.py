"""The map. It has the same traces whatever is coloured, filtered or selected, so those changes can be patches."""

from itertools import compress

import numpy as np

from occdash.arrays import Bools, Json
from occdash.web.map.cards import card
from occdash.web.map.figures import overlays, suite
from occdash.web.map.figures.base import CLEAR, FONT, HOVER_LABEL
from occdash.web.map.figures.canvas import Canvas
from occdash.web.map.figures.colouring import Colouring
from occdash.web.map.figures.foreground import lift_text
from occdash.web.map.figures.labels import Room, Tag, labels, tags
from occdash.web.map.figures.regions import outlines, place_names
from occdash.web.map.scene import Scene

FADED = 0.28  # the opacity of problems that step back
_ARROW_TIP, _RING = 2, 18  # the widths in pixels of the marks that text stays clear of

BLANK: Json = {
    "data": [],
    "layout": {"xaxis": {"visible": False}, "yaxis": {"visible": False}, "paper_bgcolor": CLEAR, "plot_bgcolor": CLEAR},
}


def map_figure(scene: Scene, colours: Colouring, canvas: Canvas) -> Json:
    """`layout.meta` tells the browser how to reset the viewpoint, and what the gallery shows."""
    size = float(np.clip(0.26 * np.sqrt(canvas.width * canvas.height / len(scene.points)), 4.5, 11).round())
    room, directions, names = _fit_tags(scene, canvas)
    paths = overlays.paths(scene, canvas, room)
    data = [
        outlines(room),
        suite.gaps(scene, canvas, size),
        *_problems(scene, colours, canvas, size),
        suite.members(scene, canvas, size),
        overlays.arrows(scene, canvas),
        tags("directions", directions, canvas, canvas.theme.muted, _ARROW_TIP),
        *paths,
        *overlays.selection(scene, colours, canvas, size, room),
        place_names(room),
        labels(room),
        overlays.uploads(scene, canvas),
        tags("names", names, canvas, canvas.theme.ink, _RING),
    ]
    axes, home = _solid_axes(scene, canvas) if canvas.solid else _flat_axes(scene, canvas)
    if canvas.solid:
        axes["scene"]["annotations"] = lift_text(data)
    meta = {
        "home": home,
        "gallery": scene.view.gallery,
        "picked": {"selected": scene.picked, "near": scene.joined, "faded": _faded(scene)},
        "cards": {one.id: card(one.name, one.profile, one.portrait) for one in scene.subjects(scene.uploads)},
    }
    layout = {
        "font": {"family": FONT, "color": canvas.theme.ink},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
        "showlegend": False,
        "hovermode": "closest",
        "hoverdistance": 12,
        "hoverlabel": HOVER_LABEL,
        "dragmode": "turntable" if canvas.solid else canvas.tool,
        "meta": meta,
    }
    return {"data": data, "layout": layout | axes}


def _fit_tags(scene: Scene, canvas: Canvas) -> tuple[Room, list[Tag], list[Tag]]:
    """Names step aside for the arrows' labels. Where they cannot, the arrows' labels give way."""
    room, directions, names = Room(scene, canvas), overlays.arrow_tags(scene), overlays.name_tags(scene, canvas)
    if canvas.solid:
        middle = room.pixels(scene.points.mean(axis=0))
        directions = [
            Tag(tag.text, tag.point, below=room.pixels(np.array(tag.point))[1] < middle[1]) for tag in directions
        ]
    fitted = room.fit(directions, _ARROW_TIP), room.fit(names, _RING, always=canvas.solid)
    if len(fitted[1]) == len(names):
        return room, *fitted
    room = Room(scene, canvas)
    names = room.fit(names, _RING)
    return room, room.fit(directions, _ARROW_TIP, always=False), names


def _faded(scene: Scene) -> bool:
    """Whether the problems step back, for a selection or a trace to stand out."""
    return any(map(scene.point, scene.picked)) or any(scene.traces.values())


def _problems(scene: Scene, colours: Colouring, canvas: Canvas, size: float) -> list[Json]:
    def trace(name: str, rows: Bools, marker: Json, opacity: float) -> Json:
        return canvas.trace(
            name,
            scene.points[rows],
            many=True,
            marker=marker,
            customdata=list(compress(scene.columns.ids, rows)),
            hovertext=list(compress(colours.hover, rows)),
            **overlays.under_cards(scene, canvas, opacity),
        )

    known, opacity = ~np.isnan(colours.values), FADED if _faded(scene) else 1
    coloured = {
        "size": canvas.size(size),
        "color": colours.values[scene.matches & known].round(4).tolist(),
        "colorscale": colours.scale,
        "cmin": 0,
        "cmax": 1,
        "opacity": 0.9,
    }
    cross = {
        "symbol": "x",
        "size": canvas.size(size) * (0.4 if canvas.solid else 0.9),
        "color": canvas.theme.muted,
        "opacity": 0.6,
    }
    return [
        trace("dimmed", ~scene.matches, {"size": canvas.size(0.75 * size), "color": canvas.theme.faint}, 1),
        trace("missing", scene.matches & ~known, cross, opacity),
        trace("problems", scene.matches & known, coloured, opacity),
    ]


def _flat_axes(scene: Scene, canvas: Canvas) -> tuple[Json, Json]:
    across, upward = scene.extent.T.tolist()
    zoom = list(scene.view.zoom)
    axes: Json = {
        "xaxis": {"visible": False, "range": zoom[:2] or across},
        "yaxis": {"visible": False, "range": zoom[2:] or upward, "scaleanchor": "x"},
    }
    if scene.view.axes:
        first, second = scene.view.axes.split(",")
        shared = {"xref": "paper", "yref": "paper", "showarrow": False, "font": {"color": canvas.theme.muted}}
        axes["annotations"] = [
            shared | {"text": f"axis {first} →", "x": 0.5, "y": 0},
            shared | {"text": f"axis {second} →", "x": 0, "y": 0.5, "textangle": -90, "xshift": 8},
        ]
    return axes, {"xaxis.range": across, "yaxis.range": upward}


def _solid_axes(scene: Scene, canvas: Canvas) -> tuple[Json, Json]:
    def camera(*numbers: float) -> Json:
        eye, centre = (dict(zip("xyz", part, strict=True)) for part in (numbers[:3], numbers[3:]))
        return {"eye": eye, "center": centre, "up": {"x": 0, "y": 0, "z": 1}}

    spans = np.ptp(scene.extent, axis=0)
    # The camera's field is fixed in height, so on a narrow screen the box must be smaller to fit.
    fit = 1.15 * min(1, canvas.width / canvas.height / 1.2)
    home = camera(*scene.home_eye, 0, 0, -0.08)
    box = {
        "camera": camera(*scene.view.camera) if scene.view.camera else home,
        "aspectmode": "manual",
        "aspectratio": dict(zip("xyz", (fit * spans / spans.max()).tolist(), strict=True)),
    }
    for number, (letter, span) in enumerate(zip("xyz", scene.extent.T.tolist(), strict=True), 1):
        box[f"{letter}axis"] = {
            "range": span,
            "title": {"text": f"axis {number}", "font": {"size": 11, "color": canvas.theme.muted}},
            "gridcolor": canvas.theme.grid,
            "showticklabels": False,
            "showspikes": False,
            "zeroline": False,
        }
    return {"scene": box}, {"scene.camera": home}
