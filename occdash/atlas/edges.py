"""What to write along the edges of a flat map: its two directions in words, and ticks of their typical values."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log10

import numpy as np

from occdash.arrays import Floats
from occdash.atlas.atlas import AtlasMap
from occdash.atlas.summary import is_real_fit, quantities
from occdash.method.embedding import fit_plane

_PROBLEMS_PER_SLICE = 10  # at least, for a median that is more than one problem's value
_MOST_SLICES = 40


@dataclass(frozen=True)
class Tick:
    """Problems drawn at this `position` along an axis typically have the value in `label`."""

    position: float
    label: str


@dataclass(frozen=True)
class Edge:
    """A `quantity` ("mean_auc" or "sample_size") that runs along an `axis` of the drawing: 0 across, 1 upward.

    `start` has the words for the left or the bottom end, and `end` those for the other. `title` says what the
    `ticks` are, and `r_squared` is the share of the quantity's variance that this axis alone explains.
    """

    quantity: str
    axis: int
    start: str
    end: str
    title: str
    ticks: tuple[Tick, ...]
    r_squared: float


@dataclass(frozen=True)
class _Scale:
    """The words for a quantity's two ends, and the label of each value that may get a tick."""

    low: str
    high: str
    title: str
    labels: dict[float, str]


_SCALES = {
    "mean_auc": _Scale(
        "classes overlap",
        "classes apart",
        "typical mean AUC",
        {auc: str(auc) for auc in (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)},
    ),
    "sample_size": _Scale(
        "few rows for each feature",
        "many rows for each feature",
        "typical rows for each feature",
        {log10(size): str(size) for size in (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300)},
    ),
}


def edges(atlas_map: AtlasMap, points: Floats | None = None) -> tuple[Edge, ...]:
    """The directions that really run along an axis of `points`, at most one for each axis, the horizontal first.

    `points` (problems, 2) are the map's problems as they are drawn: by default `atlas_map.xy`, or else its neighbour
    layout or two axes of its 3D map. The targets alone say nothing of overlap, so their map has no edge for it.
    """
    points = atlas_map.xy if points is None else points
    values = quantities(atlas_map.entries)
    names = ["sample_size"] if atlas_map.name == "targets-only" else list(_SCALES)
    candidates = [_edge(name, axis, points[:, axis], values[name]) for name in names for axis in (0, 1)]
    chosen: list[Edge] = []
    for edge in sorted(filter(None, candidates), key=lambda edge: -edge.r_squared):
        if all(edge.axis != other.axis and edge.quantity != other.quantity for other in chosen):
            chosen.append(edge)
    return tuple(sorted(chosen, key=lambda edge: edge.axis))


def _edge(quantity: str, axis: int, positions: Floats, values: Floats) -> Edge | None:
    line = fit_plane(positions[:, None], values)
    if not is_real_fit(line, len(values)):
        return None
    scale = _SCALES[quantity]
    rises = line.slope[0] > 0
    sign = 1 if rises else -1
    found = _where_typical(sign * positions, values, list(scale.labels))
    ticks = [Tick(sign * position, scale.labels[value]) for value, position in found.items()]
    start, end = (scale.low, scale.high) if rises else (scale.high, scale.low)
    return Edge(quantity, axis, start, end, scale.title, tuple(ticks[::sign]), line.r_squared)


def _where_typical(positions: Floats, values: Floats, wanted: Sequence[float]) -> dict[float, float]:
    """Where the running median of rising `values` passes each of those `wanted`, if it does."""
    from scipy.optimize import isotonic_regression

    count = int(np.clip(len(values) // _PROBLEMS_PER_SLICE, 2, _MOST_SLICES))
    slices = np.array_split(positions.argsort(kind="stable"), count)
    middles = [np.median(positions[rows]) for rows in slices]
    medians = isotonic_regression([np.median(values[rows]) for rows in slices]).x
    return {value: float(np.interp(value, medians, middles)) for value in wanted if medians[0] <= value <= medians[-1]}
