"""Where on a flat map each region lies. Regions overlap, so a territory is only where one leads."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from occdash.arrays import Floats
from occdash.atlas.atlas import Region

_RAYS = 48  # along which an outline is sought
_STEPS = 24  # along a ray
_THIN = 0.06  # of a region's greatest density: where its outline runs, if no other region comes first
_SMOOTHING = np.array([1, 3, 5, 6, 5, 3, 1]) / 24  # the weights of neighbouring rays


@dataclass(frozen=True)
class Territory:
    """The part of the map in which a region's problems lie thicker than any other's."""

    middle: Floats
    outline: Floats

    @property
    def spots(self) -> Floats:
        """Places for a name, from the middle outward."""
        rings = [self.middle + share * (self.outline[::4] - self.middle) for share in (0.3, 0.6, 0.9)]
        return np.vstack([self.middle, *rings])


def territories(regions: Sequence[Region], points: Floats) -> dict[Region, Territory]:
    """Each is found along rays from the place where its region leads by most."""
    width = 0.55 * (points.std(axis=0).mean() or 1) * len(points) ** (-1 / 6)
    angles = np.linspace(0, 2 * np.pi, _RAYS, endpoint=False)
    headings = np.column_stack([np.cos(angles), np.sin(angles)])

    def densities(places: Floats) -> Floats:
        squares = sum(np.subtract.outer(places[:, axis], points[:, axis]) ** 2 for axis in (0, 1))
        kernels = np.exp(squares / (-2 * width**2))
        return np.array([kernels[:, region.rows].sum(axis=1) for region in regions])

    found = {}
    at_points = densities(points)
    for number, region in enumerate(regions):
        floor = _THIN * at_points[number].max()

        def lead(density: Floats, number: int = number, floor: float = floor) -> Floats:
            return np.asarray(density[number] - np.delete(density, number, axis=0).max(axis=0, initial=floor))

        middle = np.average(points, axis=0, weights=lead(at_points).clip(0) ** 4 + 1e-12 * at_points[number])
        middle = points[np.linalg.norm(points - middle, axis=1).argsort()[: 1 + len(points) // 50]].mean(axis=0)
        reach = np.linspace(0, np.linalg.norm(points[list(region.rows)] - middle, axis=1).max() + 3 * width, _STEPS)
        inside = lead(densities((middle + reach[:, None, None] * headings).reshape(-1, 2))).reshape(_STEPS, -1) > 0
        radii = np.maximum(reach[inside.cumprod(axis=0).sum(axis=0).clip(max=_STEPS - 1)] - reach[1], width)
        smooth = np.convolve(np.pad(radii, len(_SMOOTHING) // 2, mode="wrap"), _SMOOTHING, "valid")
        found[region] = Territory(middle, middle + headings * smooth[:, None])
    return found
