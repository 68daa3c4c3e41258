"""ROC curves."""

from collections.abc import Sequence

from occdash.advice.results import ROC_RATES, Ranked
from occdash.arrays import Json
from occdash.web.figures.base import MUTED, chart_layout, plain


def roc_figure(ranking: Sequence[Ranked], false_alarm: float) -> Json:
    """False alarms are on a log scale, since only the low rates are of any use. The dotted line is chance."""
    curves = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": plain(ranked.detector),
            "x": ROC_RATES[1:],
            "y": ranked.roc[1:],
            "line": {"width": 1.4 if place else 2.6},
            "hovertemplate": "%{y:.0%} caught at %{x:.1%} false alarms<extra>%{fullData.name}</extra>",
        }
        for place, ranked in enumerate(ranking)
    ]
    dotted = {"color": MUTED, "width": 1, "dash": "dot"}
    chance = {"type": "scatter", "mode": "lines", "x": ROC_RATES[1:], "y": ROC_RATES[1:]}
    ticks = {"tickvals": [0.001, 0.01, 0.1, 1], "ticktext": ["0.1%", "1%", "10%", "100%"]}
    chosen = {"type": "line", "x0": false_alarm, "x1": false_alarm, "y0": 0, "y1": 1}
    layout = chart_layout(
        showlegend=True,
        xaxis={"type": "log", "range": [-3, 0.02], "title": {"text": "False alarms"}, **ticks},
        yaxis={"range": [-0.02, 1.02], "tickformat": ".0%", "title": {"text": "Outliers caught"}},
        shapes=[chosen | {"line": {"color": MUTED, "width": 1}}],
    )
    return {"data": [*curves, chance | {"line": dotted, "hoverinfo": "skip", "showlegend": False}], "layout": layout}
