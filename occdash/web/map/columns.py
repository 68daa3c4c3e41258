"""What the page looks up for all the problems of a map at once."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from occdash.arrays import Floats
from occdash.atlas.atlas import AtlasMap
from occdash.atlas.summary import shortfalls
from occdash.web.map.view import domain_key


@dataclass(frozen=True)
class MapColumns:
    """Each has a row for each problem. `auc` and `shortfall` have a column for each detector, NaN where it failed."""

    ids: list[str]
    searchable: list[str]
    domain_keys: list[str]
    origins: list[str]
    regions: list[str]
    targets: Floats
    features: Floats
    sample_size: Floats
    mean_auc: Floats
    auc: Floats
    shortfall: Floats


@lru_cache(maxsize=8)  # every gesture needs these, and they never change
def columns_of(atlas_map: AtlasMap) -> MapColumns:
    entries = atlas_map.entries
    profiles = [entry.profile for entry in entries]
    auc = np.array([profile.auc for profile in profiles])
    numbers = {
        name: np.array([getattr(profile, name) for profile in profiles], dtype=float)
        for name in ("targets", "features", "sample_size", "mean_auc")
    }
    return MapColumns(
        ids=[entry.id for entry in entries],
        searchable=[f"{entry.name} {entry.id} {entry.domain} {entry.paper_id or ''}".lower() for entry in entries],
        domain_keys=[domain_key(entry.domain) for entry in entries],
        origins=[entry.origin for entry in entries],
        regions=[atlas_map.region_by_id[entry.id].id for entry in entries],
        auc=auc,
        shortfall=np.where(np.isnan(auc), np.nan, shortfalls(profiles)),
        **numbers,
    )
