"""The map as a picture that stands alone: laid out for its size, with a title above it and its key below."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import chain
from textwrap import fill

import numpy as np

from occdash.arrays import Json
from occdash.errors import InputError
from occdash.web.map.figures import key
from occdash.web.map.figures.base import plain, plain_lines
from occdash.web.map.figures.canvas import Canvas
from occdash.web.map.figures.colouring import Colouring, colouring
from occdash.web.map.figures.labels import Room
from occdash.web.map.figures.map import map_figure
from occdash.web.map.figures.regions import outline_points
from occdash.web.map.figures.theme import THEMES
from occdash.web.map.scene import Scene


@dataclass(frozen=True)
class Size:
    """The map's `width` and `height` in pixels. Printed `millimetres` wide, its text has about 7 points."""

    title: str
    width: int
    height: int
    millimetres: int | None = None


SIZES = {
    "screen": Size("A screen or a slide", 1200, 760),
    "page": Size("A page, 180 mm", 900, 620, 180),
    "column": Size("A column, 88 mm", 440, 420, 88),
}
LAYERS = ("title", "regions", "arrows", "names", "key")

_LETTER, _LINE, _EDGE = 6.6, 15, 8  # in pixels, for text of 11
_SWATCH, _ENTRY_LETTERS, _BAR = 46, 52, 36


def picture(scene: Scene, size: str = "screen", layers: Collection[str] = LAYERS, theme: str = "light") -> Json:
    """What is meant for print is light in any `theme`. assets/08-export.js lays the gallery beneath it."""
    if size not in SIZES:
        raise InputError(f"A picture has no size {size!r}. Choose from: {', '.join(SIZES)}.")
    if unknown := [layer for layer in layers if layer not in LAYERS]:
        raise InputError(f"A picture has no layer {unknown[0]!r}. Choose from: {', '.join(LAYERS)}.")
    area = SIZES[size]
    theme = "light" if area.millimetres else theme
    canvas = Canvas(len(scene.axes) == 3, THEMES[theme], False, "pan", area.width, area.height, in_print=True)
    zoomed = bool(scene.view.zoom)
    scene = _framed(scene if "regions" in layers else scene.with_view(hide_regions=True), canvas)
    colours = colouring(scene, canvas.theme)
    figure = map_figure(scene, colours, canvas)
    _leave_out(figure, {"arrows", "directions"} if "arrows" not in layers else set())
    _leave_out(figure, {"names", "labels"} if "names" not in layers else set())
    _name_on_hover(figure, scene)
    _give_halos(figure, canvas.theme.background)

    layout = figure["layout"]
    layout["meta"] |= {"theme": theme, "millimetres": area.millimetres, "names": "names" in layers, "zoomed": zoomed}
    layout |= {"paper_bgcolor": canvas.theme.background, "annotations": layout.get("annotations", [])}
    above = _add_title(figure, scene, canvas) if "title" in layers else 0
    below = _add_key(figure, scene, colours, canvas) if "key" in layers else 0
    margin = {"l": 0, "r": 0, "t": above, "b": below, "autoexpand": False}
    layout |= {"width": area.width, "height": above + area.height + below, "margin": margin}
    return figure


def _framed(scene: Scene, canvas: Canvas) -> Scene:
    """With a zoom of the canvas's shape. Round the whole map, it takes in every outline and the whole suite."""
    if canvas.solid:
        return scene
    if scene.view.zoom:
        corners = np.reshape(scene.view.zoom, (2, 2)).T
    else:
        guests = scene.suite.suite.guests.values() if scene.suite and not scene.view.gallery else ()
        beyond = [scene.drawn_at(at) for guest in guests if (at := guest.placement.positions.get(scene.map.name))]
        corners = np.vstack([scene.extent, *outline_points(Room(scene, canvas)), *beyond])
    pixels = np.array([canvas.width, canvas.height])
    spare = 0 if scene.view.zoom or scene.view.gallery else 2 * _EDGE
    half = pixels / 2 * (np.ptp(corners, axis=0) / (pixels - spare)).max()
    middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
    zoom = tuple(np.column_stack([middle - half, middle + half]).ravel().tolist())
    return replace(scene.with_view(zoom=zoom), own_suite=scene.suite)


def _leave_out(figure: Json, names: set[str]) -> None:
    figure["data"] = [trace for trace in figure["data"] if trace["name"] not in names]
    if scene := figure["layout"].get("scene"):
        scene["annotations"] = [text for text in scene["annotations"] if text["name"] not in names]


def _name_on_hover(figure: Json, scene: Scene) -> None:
    """In place of the page's cards, for a figure that stays alive in Python."""
    for trace in figure["data"]:
        trace["showlegend"] = False
        if trace.get("hoverinfo") == "none":
            lines = trace.get("hovertext") or [""] * len(trace["customdata"])
            names = [plain(scene.name(subject)) for subject in trace["customdata"]]
            trace["hovertext"] = [f"<b>{name}</b><br>{line}" for name, line in zip(names, lines, strict=True)]
            trace["hoverinfo"] = "text"


def _give_halos(figure: Json, colour: str) -> None:
    """Text over dots needs one, which on the page comes from CSS."""
    for trace in figure["data"]:
        if "textfont" in trace and trace["type"] == "scatter":
            trace["textfont"]["shadow"] = ", ".join([f"0 0 2px {colour}"] * 4)


def _write(figure: Json, canvas: Canvas, text: str, *, above: bool, at: float = 0) -> int:
    """Lines in the margin, `at` pixels from the map. Returns their height."""
    letter = 1.25 * _LETTER if above else _LETTER
    lines = "\n".join(fill(line, int((canvas.width - 2 * _EDGE) / letter)) for line in text.splitlines())
    font = {"size": 13, "weight": 600} if above else {"size": 11, "color": canvas.theme.muted}
    place = {"y": 1, "yanchor": "bottom"} if above else {"y": 0, "yanchor": "top", "yshift": -at}
    left = {"xref": "paper", "yref": "paper", "x": 0, "xanchor": "left", "xshift": _EDGE, "align": "left"}
    figure["layout"]["annotations"].append(
        {"text": plain_lines(lines), "font": font, "showarrow": False} | left | place
    )
    return len(lines.splitlines()) * (_LINE + 3 * above) + 4


def _add_title(figure: Json, scene: Scene, canvas: Canvas) -> int:
    title = f"{len(scene.map.entries):,} one-class problems · {scene.atlas.name} atlas, {scene.map.name} map"
    return _write(figure, canvas, title, above=True) + _EDGE


def _add_key(figure: Json, scene: Scene, colours: Colouring, canvas: Canvas) -> int:
    """Each part is a trace without points. Returns the key's height."""
    drawn = {trace["name"] for trace in figure["data"] if trace["x"]}
    nothing = {"type": "scatter", "x": [None], "y": [None], "hoverinfo": "skip"}
    layout, data = figure["layout"], figure["data"]
    layout |= {axis: layout.get(axis, {"visible": False}) for axis in ("xaxis", "yaxis")}
    height = _write(figure, canvas, " · ".join(filter(None, [f"Colour: {colours.title}", colours.remark])), above=False)
    if colours.ticks:
        bar = {"orientation": "h", "x": 0, "xanchor": "left", "y": -height / canvas.height, "yanchor": "top"}
        bar |= {"len": 300, "lenmode": "pixels", "thickness": 9, "xpad": 20, "ypad": 2, "outlinewidth": 0}
        places, labels = zip(*colours.ticks, strict=True)
        ticks = {"tickvals": places, "ticktext": labels, "tickfont": {"size": 11}, "tickangle": 0}
        scale = {"color": [0], "cmin": 0, "cmax": 1, "colorscale": colours.scale, "colorbar": bar | ticks}
        data.append(nothing | {"name": "scale", "mode": "markers", "marker": scale, "showlegend": False})
        height += _BAR
    marks = [(fill(text, _ENTRY_LETTERS), style) for text, style in key.marks(scene, colours, canvas.theme, drawn)]
    if marks:
        data += [nothing | style | {"name": plain_lines(text), "showlegend": True} for text, style in marks]
        entries = [text.splitlines() for text, _ in marks]
        columns = max(1, int(canvas.width / (_SWATCH + _LETTER * max(map(len, chain(*entries))))))
        legend = {"orientation": "h", "x": 0, "y": -height / canvas.height, "yanchor": "top", "font": {"size": 11}}
        legend |= {"entrywidthmode": "fraction", "entrywidth": 0.99 / columns, "maxheight": 2000, "itemclick": False}
        layout |= {"showlegend": True, "legend": legend}
        height += 10 + sum(
            4 + _LINE * max(map(len, entries[at : at + columns])) for at in range(0, len(marks), columns)
        )
    return height + _write(figure, canvas, "\n".join(key.remarks(scene)), above=False, at=height) + _EDGE
