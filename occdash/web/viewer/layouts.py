"""One way of drawing a map: where its problems lie, and the guides that go with that."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from occdash.arrays import Floats, Json
from occdash.atlas.atlas import AtlasMap
from occdash.atlas.edges import Edge, edges
from occdash.atlas.placement import Position
from occdash.atlas.summary import directions
from occdash.web.viewer.styles import STYLES
from occdash.web.viewer.territories import territories

Point = tuple[float, ...]

_DECIMALS = 5
_ARROW_WORDS = {"sample_size": "many rows for each feature", "mean_auc": "classes apart"}


@dataclass(frozen=True, eq=False)
class Layout:
    """The 2D map, its layout `by_neighbours`, or else some `axes` of the 3D map, which are counted from 0."""

    map: AtlasMap
    by_neighbours: bool
    axes: tuple[int, ...]

    @property
    def is_solid(self) -> bool:
        return len(self.axes) == 3

    @cached_property
    def points(self) -> Floats:
        """A row for each of the map's problems."""
        if self.axes:
            return self.map.xyz[:, self.axes]
        return self.map.xy_neighbours if self.by_neighbours else self.map.xy

    def point_of(self, position: Position) -> Point:
        """Where something that was placed on the map is drawn."""
        if self.axes:
            return tuple(position.xyz[axis] for axis in self.axes)
        return self.map.point_among(position.neighbours) if self.by_neighbours else position.xy

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        """Long distances mean little in the layout by neighbours, and so would a direction across it."""
        return () if self.is_solid or self.by_neighbours else edges(self.map, self.points)

    @cached_property
    def arrows(self) -> list[Json]:
        """The 3D map has no edges, so its directions are arrows from its middle to its rim."""
        planes = directions(self.map.entries, self.points) if self.is_solid else {}
        middle = self.points.mean(axis=0)
        arrows = []
        for quantity, plane in planes.items():
            if (quantity, self.map.name) != ("mean_auc", "targets-only"):  # The targets say nothing of overlap.
                heading = plane.slope / np.linalg.norm(plane.slope)
                tip = middle + heading * ((self.points - middle) @ heading).max()
                arrows.append({"start": _listed(middle), "tip": _listed(tip), "label": _ARROW_WORDS[quantity]})
        return arrows

    @cached_property
    def regions(self) -> list[Json]:
        """Each with its outline, and the spots where its name may stand. In 3D they would cover each other."""
        found = {} if self.axes else territories(self.map.regions, self.points)
        return [
            {
                "id": region.id,
                "lines": region.name.replace(", ", ",\n").split("\n"),
                "outline": _listed(territory.outline),
                "spots": _listed(territory.spots),
            }
            for region, territory in found.items()
        ]

    @property
    def camera(self) -> Point | None:
        """The 3D map is first seen from the side on which its left and right are those of the 2D map."""
        side = 1 if self.map.xy[:, 0] @ self.map.xyz[:, 0] >= 0 else -1
        return (0.6 * side, -1.45 * side, 0.7, 0, 0, -0.08) if self.is_solid else None

    def to_json(self, *, with_regions: bool = True) -> Json:
        return {
            "ids": list(self.map.index),
            "points": _listed(self.points),
            "edges": [_edge_json(edge) for edge in self.edges],
            "arrows": self.arrows,
            "regions": self.regions if with_regions else [],
            "axes": [f"axis {axis + 1}" for axis in self.axes],
            "camera": self.camera,
            "styles": STYLES,
        }


@lru_cache(maxsize=48)
def layout_of(atlas_map: AtlasMap, by_neighbours: bool = False, axes: tuple[int, ...] = (), /) -> Layout:
    """The same object each time, so that its guides are worked out once."""
    return Layout(atlas_map, by_neighbours, axes)


def _edge_json(edge: Edge) -> Json:
    return vars(edge) | {"ticks": [vars(tick) for tick in edge.ticks]}


def _listed(points: Floats) -> list[float] | list[list[float]]:
    return list(points.round(_DECIMALS).tolist())
