"""Where a flat map's points fall in a picture, and what is written along its edges."""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Floats
from occdash.atlas.atlas import AtlasMap
from occdash.atlas.edges import Edge, edges

# In pixels.
_GUTTER = 38  # on the left and below, for a line of ticks and a line of words
_PADDING = 12
_TICK = 4
_TICK_SPACING = 26  # the least, so that labels do not touch


@dataclass(frozen=True)
class Label:
    """Words on a baseline through (x, y). `upright` ones are read from the bottom up."""

    x: float
    y: float
    words: str
    anchor: str
    upright: bool


@dataclass(frozen=True, eq=False)
class MapFrame:
    """A picture of `width` by `height` pixels, in which the map's `centre` is in the middle of the room for points."""

    width: int
    height: int
    centre: Floats
    scale: float
    edges: tuple[Edge, ...]

    @classmethod
    def around(cls, atlas_map: AtlasMap, more: Floats, width: int, height: int) -> "MapFrame":
        """With room for the map's problems and for `more` points. Both axes have one scale."""
        points = np.vstack([atlas_map.xy, more])
        room = np.array([width, height]) - _GUTTER - 2 * _PADDING
        scale = float(min(room / np.ptp(points, axis=0).clip(1e-9)))
        return cls(width, height, (points.min(axis=0) + points.max(axis=0)) / 2, scale, edges(atlas_map))

    def pixels(self, points: Floats) -> Floats:
        middle = np.array([self.width + _GUTTER, self.height - _GUTTER]) / 2
        placed: Floats = middle + (points - self.centre) * [self.scale, -self.scale]
        return placed

    @property
    def edge_lines(self) -> list[str]:
        """Each edge's line with its ticks, as an SVG path."""
        floor = self.height - _GUTTER
        lines = []
        for edge in self.edges:
            if edge.axis == 0:
                ticks = "".join(f"M{x:.1f} {floor}v{_TICK}" for x in self._ticks(edge))
                lines.append(f"M{_GUTTER} {floor}H{self.width}{ticks}")
            else:
                ticks = "".join(f"M{_GUTTER} {y:.1f}h{-_TICK}" for y in self._ticks(edge))
                lines.append(f"M{_GUTTER} 0V{floor}{ticks}")
        return lines

    @property
    def edge_labels(self) -> list[Label]:
        floor = self.height - _GUTTER
        labels = []
        for edge in self.edges:
            ticks = self._ticks(edge).items()
            if edge.axis == 0:
                labels += [Label(x, floor + 16, words, "middle", False) for x, words in ticks]
                labels += [
                    Label(_GUTTER, self.height - 4, edge.start, "start", False),
                    Label((_GUTTER + self.width) / 2, self.height - 4, edge.title, "middle", False),
                    Label(self.width, self.height - 4, edge.end, "end", False),
                ]
            else:
                labels += [Label(_GUTTER - 8, y, words, "middle", True) for y, words in ticks]
                labels += [Label(12, floor, edge.start, "start", True), Label(12, 0, edge.end, "end", True)]
        return labels

    def _ticks(self, edge: Edge) -> dict[float, str]:
        """By pixel along the edge, the labels that have room."""
        kept: dict[float, str] = {}
        for tick in edge.ticks:
            pixel = float(self.pixels(np.full(2, tick.position))[edge.axis])
            if all(abs(pixel - other) >= _TICK_SPACING for other in kept):
                kept[pixel] = tick.label
        return kept
