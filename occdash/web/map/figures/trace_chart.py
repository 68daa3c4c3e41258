"""AUC along a trace."""

import numpy as np

from occdash.arrays import Json
from occdash.atlas.trace import QUANTITIES, Trace
from occdash.web.map.figures.base import MUTED, chart_layout


def trace_chart(trace: Trace, colour: str) -> Json:
    """The axis spans all the steps from the start, so that it holds still while they arrive."""
    values = [step.value for step in trace.steps]
    symbols = ["circle-open" if step.dropped else "circle" for step in trace.steps]
    series = {
        "best AUC": ([step.best_auc for step in trace.steps], {"color": colour}),
        "mean AUC": ([step.mean_auc for step in trace.steps], {"color": MUTED, "dash": "dot"}),
    }
    data = [
        {
            "type": "scatter",
            "name": name,
            "mode": "lines+markers",
            "x": values,
            "y": aucs,
            "line": line,
            "cliponaxis": False,
            "marker": {"size": 7, "symbol": symbols},
            "hovertemplate": f"{name} %{{y:.3f}} at %{{x}}<extra></extra>",
        }
        for name, (aucs, line) in series.items()
    ]
    logarithmic = trace.vary in ("sample-size", "features")
    low, high = (np.log10(end) if logarithmic else end for end in (min(trace.values), max(trace.values)))
    margin = 0.06 * (high - low) or 0.5
    across = {
        "title": {"text": QUANTITIES[trace.vary], "standoff": 4},
        "type": "log" if logarithmic else "linear",
        "tickvals": trace.values,
        "range": [float(low - margin), float(high + margin)],
    }
    return {
        "data": data,
        "layout": chart_layout(xaxis=across, yaxis={"tickformat": ".2f", "nticks": 5}, showlegend=True),
    }
