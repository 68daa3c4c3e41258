"""The map as a Plotly figure, for those who go on with it in Python. It is made from the viewer's own data."""

from collections.abc import Collection, Iterator, Sequence
from html import escape
from textwrap import wrap
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from occdash.arrays import Json
from occdash.web.assets import light_colours
from occdash.web.map.colouring import colouring
from occdash.web.map.marks import every_mark, uploads_and_traces
from occdash.web.map.picture import picture
from occdash.web.map.scene import Scene
from occdash.web.viewer.layouts import Point
from occdash.web.viewer.styles import STYLES

# The traces' names are public, and so stay as they are.
_NAMES = {"problem": "problems", "near": "neighbours", "upload": "uploads", "gap": "gaps", "start": "path start"}
_DOT_SIZE = 6
_EDGE = 44  # pixels for the directions, below the map and at its left
_LINE = 16  # pixels for a line of text
_LETTER = 6.6  # pixels for a letter of the key
_LABEL_CELL = (150, 40)  # pixels that a problem's name has to itself


def figure_of(scene: Scene, size: str, layers: Collection[str]) -> Figure:
    about = picture(scene, size, layers)
    marks = list(every_mark(scene))
    data = [*(_outlines(scene) if "regions" in layers else ()), *_traces(scene, marks)]
    data += _arrows(scene) if "arrows" in layers else ()
    data += _names(scene, marks, about) if "names" in layers else ()
    layout = _axes(scene, with_directions="arrows" in layers) | {
        "template": "none",
        "font": {"size": 11, "color": _colour("text")},
        "width": about["width"],
        "showlegend": "key" in layers,
    }
    above = below = 0
    if "title" in layers:
        title = _wrapped(about["title"], about["width"] / 1.25)
        layout["title"] = {"text": title, "font": {"size": 13, "weight": 600}, "x": 0.01}
        above = _LINE * (title.count("<br>") + 2)
    if "key" in layers:
        below = _add_key(data, layout, scene, about, {mark["kind"] for mark in marks})
    margin = {"l": _EDGE, "r": 0, "t": above, "b": max(below, _EDGE), "autoexpand": False}
    return Figure(data, layout | {"height": above + about["height"] + margin["b"], "margin": margin})


def _traces(scene: Scene, marks: list[Json]) -> Iterator[Json]:
    for path in uploads_and_traces(scene).paths:
        yield _trace(scene, "path", path["points"], mode="lines", line=_line(STYLES["path"] | path["style"]))
    for kind in dict.fromkeys(mark["kind"] for mark in marks):
        own = [mark for mark in marks if mark["kind"] == kind]
        cards = [mark.get("card", {"name": "", "lines": []}) for mark in own]
        yield _trace(
            scene,
            _NAMES.get(kind, kind),
            [mark["point"] for mark in own],
            mode="markers",
            marker=_marker([STYLES[kind] | mark.get("style", {}) for mark in own], scene.layout.is_solid),
            customdata=[mark.get("id") for mark in own],
            hovertext=["<br>".join(map(_plain, [card["name"], *card["lines"]])) for card in cards],
            hoverinfo="text",
        )


def _outlines(scene: Scene) -> Iterator[Json]:
    regions = [] if scene.view.hide_regions else scene.layout.regions
    if regions := [region for region in regions if scene.view.region in ("", region["id"])]:
        gap = [None, None]
        rings = [point for region in regions for point in (*region["outline"], region["outline"][0], gap)]
        yield _trace(scene, "outlines", rings, mode="lines", line=_line(STYLES["outline"]), opacity=0.3)
        names = ["<br>".join(region["lines"]) for region in regions]
        yield _texts(scene, "regions", [region["spots"][0] for region in regions], names, "middle center")


def _arrows(scene: Scene) -> Iterator[Json]:
    for arrow in scene.layout.arrows:
        yield _trace(scene, "arrows", [arrow["start"], arrow["tip"]], mode="lines", line={"color": _colour("muted")})
        yield _texts(scene, "directions", [arrow["tip"]], [arrow["label"]])


def _names(scene: Scene, marks: list[Json], about: Json) -> Iterator[Json]:
    """Plotly cannot move a text aside, so names that would collide are stacked, and most labels are left out."""
    pixels = min(about["width"], about["height"]) / np.ptp(scene.layout.points, axis=0).max()

    def by_cell(kinds: Collection[str]) -> list[list[Json]]:
        cells: dict[Point, list[Json]] = {}
        for mark in marks:
            if mark["kind"] in kinds:
                cells.setdefault(tuple(np.array(mark["point"][:2]) * pixels // _LABEL_CELL), []).append(mark)
        return list(cells.values())

    groups = {
        "names": by_cell(("upload", "selected") if len(scene.view.select) <= 2 else ("upload",)),
        "labels": [cell[:1] for cell in by_cell(("problem", "missing") if scene.view.labels else ())],
        "steps": [[mark] for mark in marks if mark["kind"] == "step"],
    }
    for name, cells in groups.items():
        texts = ["<br>".join(_plain(mark.get("label") or mark["card"]["name"]) for mark in cell) for cell in cells]
        if cells:
            yield _texts(scene, name, [cell[0]["point"] for cell in cells], texts)


def _axes(scene: Scene, *, with_directions: bool) -> Json:
    view = scene.view
    flat: list[Json] = [{"visible": False}, {"visible": False, "scaleanchor": "x"}]
    if camera := scene.layout.camera:
        numbers = view.camera or camera
        eye, centre = (dict(zip("xyz", part, strict=True)) for part in (numbers[:3], numbers[3:]))
        titles = {f"{name}axis": {"title": f"axis {at}", "showticklabels": False} for at, name in enumerate("xyz", 1)}
        solid = titles | {"aspectmode": "data", "camera": {"eye": eye, "center": centre}}
        return {"scene": solid, "xaxis": flat[0], "yaxis": flat[0]}
    for edge in scene.layout.edges if with_directions else ():
        flat[edge.axis] |= {
            "visible": True,
            "title": {"text": f"← {edge.start} · {edge.end} →", "standoff": 4},
            "tickvals": [tick.position for tick in edge.ticks],
            "ticktext": [tick.label for tick in edge.ticks],
            **dict.fromkeys(("showgrid", "zeroline"), False),
        }
    if view.zoom:
        flat[0]["range"] = view.zoom[:2]
        flat[1]["range"] = view.zoom[2:]
    return {"xaxis": flat[0], "yaxis": flat[1]}


def _add_key(data: list[Json], layout: Json, scene: Scene, about: Json, kinds: set[str]) -> int:
    """Each entry is a trace without points. Returns how far below the map the key ends."""
    key = about["key"]
    nothing = {"type": "scatter", "x": [None], "y": [None], "hoverinfo": "skip"}
    kinds |= {"path"} if "step" in kinds else set()
    entries = [entry for entry in key["entries"] if entry["kind"] in kinds]
    for entry in entries:
        style = entry["style"]
        look = {"marker": _marker([style]), "mode": "markers"} if "symbol" in style else {"line": _line(style)}
        data.append(nothing | {"mode": "lines", "name": _wrapped(entry["label"], about["width"] - 60)} | look)
    words = "<br>".join(_wrapped(text, about["width"] - 60) for text in (key["heading"], *key["remarks"]))
    names = [trace["name"] for trace in data if trace["x"] == [None]]
    below_map = {"x": 0, "xanchor": "left", "yanchor": "top", "y": -_EDGE / about["height"]}
    note = {"text": words, "align": "left", "showarrow": False, "xref": "paper", "yref": "paper"}
    layout["annotations"] = [note | below_map]
    top = _EDGE + _LINE * (words.count("<br>") + 1.3)
    if key["ticks"]:
        palette = colouring(scene).palettes["light"]
        places, labels = zip(*key["ticks"], strict=True)
        bar = below_map | {"y": -top / about["height"], "orientation": "h", "lenmode": "pixels", "len": 300}
        bar |= {"thickness": 9, "ypad": 0, "xpad": 20, "tickvals": places, "ticktext": labels}
        scale = {"color": [0], "cmin": 0, "cmax": 1, "colorscale": palette, "colorbar": bar}
        data.append(nothing | {"name": "scale", "mode": "markers", "marker": scale, "showlegend": False})
        top += 2 * _LINE
    layout["legend"] = below_map | {"y": -top / about["height"], "maxheight": 2000}
    return round(top + _LINE * (1 + sum(name.count("<br>") + 1.3 for name in names)))


def _trace(scene: Scene, name: str, points: Sequence[Sequence[float | None]], **style: Any) -> Json:
    coordinates = dict(zip("xyz", map(list, zip(*points, strict=True)), strict=False))
    kind = "scatter3d" if scene.layout.is_solid else "scatter"
    return {"type": kind, "name": name, "showlegend": False, "hoverinfo": "skip", **coordinates, **style}


def _texts(scene: Scene, name: str, points: list[Any], texts: list[str], position: str = "top center") -> Json:
    return _trace(scene, name, points, mode="text", text=texts, textposition=position, textfont={"weight": 600})


def _marker(styles: list[Json], is_solid: bool = False) -> Json:
    """The marks of one kind differ only in their colours. Plotly has no star in 3D, and draws all larger there."""
    first = styles[0]
    symbol = {"cross": "x", "star": "diamond" if is_solid else "star"}.get(first["symbol"], first["symbol"])
    size = first.get("size") or first["scale"] * _DOT_SIZE
    fills = [_colour(style.get("fill") or style["stroke"]) for style in styles]
    rims = [_colour(style.get("stroke", "surface")) for style in styles]
    rim = {"color": rims, "width": 0 if symbol == "x" else first.get("width", 0)}
    return {
        "symbol": symbol,
        "size": size / (1 + is_solid),
        "color": fills,
        "line": rim,
        "opacity": first.get("opacity"),
    }


def _line(style: Json) -> Json:
    return {"color": _colour(style["stroke"]), "width": style["width"]}


def _colour(name: str) -> str:
    return light_colours().get(name, name)


def _wrapped(text: str, width: float) -> str:
    return "<br>".join(map(_plain, wrap(text, int(width / _LETTER))))


def _plain(text: str) -> str:
    """Text that Plotly shows as it is: it would read tags as markup, and %{...} as a template."""
    return escape(text, quote=False).replace("%", "&#37;")
