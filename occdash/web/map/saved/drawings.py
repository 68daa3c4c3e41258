"""The dashboard's figures for every layout and colouring, each without what a visitor chooses."""

from dataclasses import astuple

import numpy as np

from occdash.arrays import Json
from occdash.web.map.figures.canvas import Canvas
from occdash.web.map.figures.colouring import colouring
from occdash.web.map.figures.map import map_figure
from occdash.web.map.figures.theme import THEMES
from occdash.web.map.panels import legend
from occdash.web.map.panels.filters import NO_FILTERS
from occdash.web.map.saved import panels
from occdash.web.map.saved.markup import FRAME_KEYS, markup
from occdash.web.map.scene import Scene
from occdash.web.map.view import AXES, colours_of, has_gallery

# Which names fit depends on the map's size: on a phone, on a desk, and then at three depths of zoom.
_SIZES = ((380, 380, 1), (820, 500, 1), (1150, 700, 1.4), (2460, 1500, 3), (5740, 3500, 7))
_DEALT = ("dimmed", "missing", "problems")  # the traces among which the browser deals out the problems
_LIGHT = THEMES["light"]


def frames(scene: Scene) -> list[Json]:
    flat: list[Json] = [
        {"layout": layout} for layout in ("mds", "neighbours")[: 1 + (scene.map.xy_neighbours is not None)]
    ]
    galleries = [keys | {"gallery": True} for keys in flat if has_gallery(scene.atlas)]
    solid: list[Json] = [{"dims": 3, "axes": axes} for axes in ("", *AXES)]
    # A close-up names any problem, unless names were asked for: then they are those that pass the filters.
    start = scene.with_view(dims=2, axes="", layout="mds", gallery=False, **({} if scene.view.labels else NO_FILTERS))
    return [_frame(start.with_view(**keys)) for keys in [*flat, *galleries, *solid]]


def _frame(scene: Scene) -> Json:
    solid, colours, figures = len(scene.axes) == 3, colouring(scene, _LIGHT), []
    for width, height, enlarged in _SIZES[:2] if scene.view.dims == 3 or scene.view.gallery else _SIZES:
        figure = map_figure(scene, colours, Canvas(solid, width=width, height=height, enlarged=enlarged))
        for trace in figure["data"]:
            if trace["name"] in _DEALT:
                trace |= {key: [] for key in (*"xyz"[: len(scene.axes)], "customdata", "hovertext")}
                trace["marker"] |= {"color": []} if trace["name"] == "problems" else {}
        figures.append(figure | {"width": width, "height": height, "enlarged": enlarged})
    return {
        "view": {key: getattr(scene.view, key) for key in FRAME_KEYS},
        "points": scene.points.round(5).tolist(),
        "placed": {name: point for name in scene.uploads if (point := scene.point(name))},
        "figures": figures,
        "caption": markup(legend.caption(scene, webgl=True)),
        "key": markup(legend.gallery_key(scene)),
        "stress": scene.distortion,
        "welcome": markup(panels.welcome(scene)),
    }


def colourings(scene: Scene) -> Json:
    found = {}
    for name in colours_of(scene.atlas):
        colours = colouring(coloured := scene.with_view(colour=name, gallery=False), _LIGHT)
        found[name] = {
            "values": np.where(np.isnan(colours.values), None, colours.values.round(3)).tolist(),  # type: ignore[call-overload]
            "hover": colours.hover,
            "scale": colours.scale,
            "key": markup(legend.legend(coloured, colours)),
        }
    return found


def dark_colours() -> dict[str, str]:
    """For each colour of the light theme, in which all is drawn."""
    light, dark = (np.hstack(astuple(THEMES[name])).tolist() for name in ("light", "dark"))
    return dict(zip(light, dark, strict=True))
