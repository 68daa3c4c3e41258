"""Several tables of a user's on one atlas: which of them are alike, and which public problem is like each."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isnan

from occdash.atlas.atlas import Atlas, AtlasMap, Entry, Neighbour
from occdash.atlas.placement import Placement


@dataclass(frozen=True)
class Likeness:
    """What one table is like. `nearest` is a problem of the atlas, and `nearest_own` the key of another own table."""

    region: str
    mean_auc: float | None
    nearest: Entry
    nearest_own: str | None


def likenesses(placements: Mapping[str, Placement], atlas: Atlas) -> dict[str, Likeness]:
    """Each table is judged on its main map. If no other lies there, the nearest own one is sought on the next."""
    by_map = {name: own_neighbours(placements, atlas_map) for name, atlas_map in atlas.maps.items()}
    found = {}
    for key, placement in placements.items():
        own = (near for name in placement.positions for near in by_map[name][key])
        found[key] = Likeness(
            region=atlas.map(placement.main_map).region_of(placement.profile).name,
            mean_auc=placement.profile.mean_auc,
            nearest=atlas.by_id[placement.main_position.neighbours[0].id],
            nearest_own=next((near.id for near in own), None),
        )
    return found


def own_neighbours(placements: Mapping[str, Placement], atlas_map: AtlasMap) -> dict[str, list[Neighbour]]:
    """For each table that lies on a map, the others that do, the nearest first."""
    keys = [key for key, placement in placements.items() if atlas_map.name in placement.positions]
    distances = atlas_map.distances_among([placements[key].profile for key in keys])
    found = {}
    for key, row in zip(keys, distances.tolist(), strict=True):
        others = (near for near in map(Neighbour, keys, row) if near.id != key and not isnan(near.distance))
        found[key] = sorted(others, key=lambda near: near.distance)
    return found
