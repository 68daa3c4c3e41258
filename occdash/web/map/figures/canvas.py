"""What the map is drawn on, and how points become a Plotly trace there."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import fill
from typing import Any

import numpy as np

from occdash.arrays import Floats, Json
from occdash.web.map import formatting
from occdash.web.map.figures.theme import THEMES, Theme

GAP = None  # between the pieces of a broken line
_LINE_LETTERS = 26

Points = Floats | Sequence[Sequence[float] | None]


@dataclass(frozen=True)
class Canvas:
    """`tool` is what a drag does in 2D: pan, select or lasso. The size is in pixels."""

    solid: bool = False  # three axes
    theme: Theme = THEMES["light"]
    webgl: bool = True
    tool: str = "pan"
    width: int = 1000
    height: int = 700
    enlarged: float = 1  # the magnification at which the whole map would have this size
    in_print: bool = False  # where nobody can hover or pan, so text is whole or left out

    def trace(self, name: str, points: Points, *, many: bool = False, **style: Any) -> Json:
        """WebGL draws `many` points faster; SVG draws a few of them, and their text, more crisply."""
        kind = "scatter3d" if self.solid else "scattergl" if many and self.webgl else "scatter"
        coordinates = {letter: _along(axis, points) for axis, letter in enumerate("xyz" if self.solid else "xy")}
        hover = {} if "hovertemplate" in style else {"hoverinfo": "skip"}
        return {"type": kind, "name": name, "mode": "markers", **coordinates, **hover, **style}

    def name(self, text: str, length: int) -> str:
        return fill(text, _LINE_LETTERS) if self.in_print else formatting.shortened(text, length)

    def size(self, pixels: float) -> float:
        """Plotly draws a 3D marker about twice as wide as a 2D marker of the same size."""
        return round(pixels * 0.55 if self.solid else pixels, 1)


def _along(axis: int, points: Points) -> list[float | None]:
    if isinstance(points, np.ndarray):
        return list(points[:, axis].round(5).tolist())
    return [None if point is None else round(point[axis], 5) for point in points]
