"""A matrix over pairs of detectors."""

from collections.abc import Sequence

import numpy as np

from occdash.arrays import Floats, Json
from occdash.web.map.figures.base import chart_layout, plain

# From clear to full, so that agreement looks empty on a light page and on a dark one.
_SCALE = [[0, "rgba(61,123,232,0.05)"], [1, "rgba(61,123,232,1)"]]


def disagreement_figure(matrix: Floats, detectors: Sequence[str]) -> Json:
    """D, with a gap where a detector failed."""
    names = [plain(name) for name in detectors]
    bar = {"orientation": "h", "thickness": 7, "len": 0.6, "y": 1, "yanchor": "bottom", "x": 1, "xanchor": "right"}
    trace = {
        "type": "heatmap",
        "x": names,
        "y": names,
        "z": np.where(np.isnan(matrix), None, matrix.round(3)).tolist(),  # type: ignore[call-overload]
        "zmin": 0,
        "xgap": 1,
        "ygap": 1,
        "colorscale": _SCALE,
        "colorbar": bar | {"tickformat": ".0%", "outlinewidth": 0, "nticks": 4, "xpad": 12, "ypad": 2},
        "hoverongaps": False,
        "hovertemplate": "%{y} and %{x} disagree on %{z:.0%} of rows<extra></extra>",
    }
    # Margins are set by hand: Plotly's automatic ones draw the chart several times.
    margin = min(6 * max(map(len, detectors)) + 8, 130)
    axis = {
        "type": "category",
        "dtick": 1,
        "showgrid": False,
        "ticks": "",
        "tickfont": {"size": 10},
        "automargin": False,
    }
    layout = chart_layout(
        xaxis=axis | {"tickangle": -90},
        yaxis=axis | {"autorange": "reversed"},
        margin={"l": margin, "b": margin, "t": 36, "r": 0},
    )
    return {"data": [trace], "layout": layout}
