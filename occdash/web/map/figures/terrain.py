"""Faint contours of where the problems lie thickest, which give the eye landmarks."""

import numpy as np
from scipy.ndimage import gaussian_filter

from occdash.arrays import Floats, Json

_CELLS = 56


def terrain(points: Floats) -> Json:
    """A kernel density of the drawn points, at half of Scott's width, which would blur the clusters."""
    span = np.ptp(points, axis=0).max() or 1
    width = 0.5 * (points.std(axis=0).mean() or span) * len(points) ** (-1 / 6)
    cell = (span + 8 * width) / _CELLS
    corner = points.min(axis=0) - 4 * width
    edges = [start + cell * np.arange(_CELLS + 1) for start in corner]
    density = gaussian_filter(np.histogram2d(points[:, 0], points[:, 1], edges)[0], max(width / cell, 1.2))
    return {
        "type": "contour",
        "name": "terrain",
        "x0": corner[0] + cell / 2,
        "y0": corner[1] + cell / 2,
        "dx": cell,
        "dy": cell,
        "z": np.sqrt(density / density.max()).T.round(3).tolist(),
        "contours": {"start": 0.25, "end": 0.9, "size": 0.16},
        "colorscale": [[0, "rgba(125,145,185,0)"], [0.17, "rgba(125,145,185,0.035)"], [1, "rgba(125,145,185,0.05)"]],
        "line": {"color": "rgba(125,145,185,0.22)", "width": 0.7, "smoothing": 1.3},
        "showscale": False,
        "hoverinfo": "skip",
    }
