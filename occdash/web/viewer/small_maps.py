"""A small map that shows where one table lies: the atlas in grey, its nearest problems ringed, and it as a star."""

from collections.abc import Sequence
from functools import lru_cache

from occdash.arrays import Json
from occdash.atlas.atlas import AtlasMap
from occdash.atlas.placement import Position
from occdash.web.viewer.layouts import layout_of


@lru_cache(maxsize=8)
def backdrop(atlas_map: AtlasMap) -> Json:
    """The viewer's data without the table."""
    grey = ["backdrop"]
    return {
        "layout": layout_of(atlas_map).to_json(with_regions=False),
        "colouring": {"shades": [0] * len(atlas_map.entries), "palettes": {"light": grey, "dark": grey}},
        "cards": {entry.id: {"name": entry.name} for entry in atlas_map.entries},
    }


def star(point: Sequence[float], name: str) -> Json:
    return {"kind": "upload", "id": "own table", "point": list(point), "card": {"name": name}}


def small_map(atlas_map: AtlasMap, position: Position) -> tuple[Json, Json]:
    """The viewer's data and its view."""
    data = backdrop(atlas_map) | {"marks": [star(position.xy, "Your table")]}
    return data, {"near": [neighbour.id for neighbour in position.neighbours]}
