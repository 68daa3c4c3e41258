"""A map of the detectors themselves: two lie close when they mostly agree on which rows are outliers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from occdash.arrays import Floats
from occdash.atlas.atlas import AtlasMap, Entry
from occdash.atlas.summary import mean_disagreement
from occdash.method.embedding import embed, principal_axes, refine, stress

_FEWEST_DETECTORS = 3  # for a plane


@dataclass(frozen=True, eq=False)
class DetectorMap:
    """The detectors that ran on some problems, their mean `disagreement` there, and its MDS as `xy`."""

    names: tuple[str, ...]
    disagreement: Floats  # (names, names), and NaN for two that never ran on the same problem
    xy: Floats
    stress: float

    def most_like(self, name: str) -> dict[str, float]:
        """The others, the nearest first, each with the share of rows on which the two agree."""
        row = dict(zip(self.names, self.disagreement[self.names.index(name)].tolist(), strict=True))
        others = [other for other in self.names if other != name and not np.isnan(row[other])]
        return {other: 1 - row[other] for other in sorted(others, key=row.__getitem__)}


def detector_map(atlas_map: AtlasMap, entries: Sequence[Entry]) -> DetectorMap | None:
    """For any problems that can lie on this map. None if too few detectors ran on them, or all of those agree.

    The descent starts from the map of the whole atlas, so that a detector is found in about the same place on all.
    """
    matrix = mean_disagreement(atlas_map, entries)
    ran = np.flatnonzero((~np.isnan(matrix)).sum(axis=1) > 1)
    disagreement = matrix[np.ix_(ran, ran)]
    if len(ran) < _FEWEST_DETECTORS or not np.nanmax(disagreement):
        return None
    distances = _filled(disagreement)
    xy = refine(_usual_points(atlas_map)[ran], distances)
    names = tuple(atlas_map.protocol.names[column] for column in ran)
    return DetectorMap(names, disagreement, xy, stress(xy, distances))


@lru_cache(maxsize=8)
def _usual_points(atlas_map: AtlasMap) -> Floats:
    return principal_axes(embed(_filled(mean_disagreement(atlas_map, atlas_map.entries)), 2))


def _filled(disagreement: Floats) -> Floats:
    """Two detectors that never met are taken to be as far apart as others are on average."""
    filled: Floats = np.where(np.isnan(disagreement), np.nanmean(disagreement), disagreement)
    return filled
