"""Several tables of a user's on one atlas: which of them are alike, and which public problem is like each."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isnan

from occdash.atlas.atlas import Atlas, Entry, Neighbour
from occdash.atlas.placement import Placement
from occdash.atlas.profile import MapName


@dataclass(frozen=True)
class Likeness:
    """What one table is like. `nearest` is a problem of the atlas, and `nearest_own` the key of another own table."""

    region: str
    mean_auc: float | None
    nearest: Entry
    nearest_own: str | None


def likenesses(placements: Mapping[str, Placement], atlas: Atlas) -> dict[str, Likeness]:
    """Each table is judged on its main map. If no other lies there, the nearest own one is sought on the next."""
    found = {}
    for key, placement in placements.items():
        own = (near for name in placement.positions for near in own_neighbours(key, placements, atlas, name))
        found[key] = Likeness(
            region=atlas.map(placement.main_map).region_of(placement.profile).name,
            mean_auc=placement.profile.mean_auc,
            nearest=atlas.by_id[placement.main_position.neighbours[0].id],
            nearest_own=next((near.id for near in own), None),
        )
    return found


def own_neighbours(key: str, placements: Mapping[str, Placement], atlas: Atlas, name: MapName) -> list[Neighbour]:
    """The other tables on one map, the nearest to the table `key` first."""
    atlas_map, profile = atlas.map(name), placements[key].profile
    others = (
        Neighbour(other, atlas_map.distance_between(profile, placement.profile))
        for other, placement in placements.items()
        if other != key and name in placement.positions
    )
    return sorted((near for near in others if not isnan(near.distance)), key=lambda near: near.distance)
