"""The scores of new rows."""

from itertools import pairwise

from occdash.arrays import Json
from occdash.model.summary import Histogram, Timeline
from occdash.web.figures.base import ACCENT, chart_layout, plain

_COLOURS = {"passed": ACCENT, "flagged": "#d55e00"}
_SCORE = {"text": "Score (higher is more unusual)"}
_LOG_ABOVE = 200  # With more rows than this in one bar, a single flagged row would not show.


def histogram_figure(histogram: Histogram) -> Json:
    middles = [(low + high) / 2 for low, high in pairwise(histogram.edges)]
    bars = [
        {
            "type": "bar",
            "name": name,
            "x": middles,
            "y": counts,
            "marker": {"color": _COLOURS[name]},
            "hovertemplate": f"%{{y:,}} {name}, with a score near %{{x:.2f}}<extra></extra>",
        }
        for name, counts in (("passed", histogram.passed), ("flagged", histogram.flagged))
    ]
    scale = {"type": "log", "dtick": 1} if max(*histogram.passed, *histogram.flagged) > _LOG_ABOVE else {}
    layout = chart_layout(
        showlegend=True,
        legend={"traceorder": "normal"},
        barmode="stack",
        bargap=0.08,
        xaxis={"title": _SCORE},
        yaxis={"title": {"text": "Rows"}, **scale},
    )
    return {"data": bars, "layout": layout}


def timeline_figure(timeline: Timeline) -> Json:
    rows = list(zip(timeline.times, timeline.scores, timeline.flagged, strict=True))
    dots = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": [time for time, _, flagged in rows if flagged == wanted],
            "y": [score for _, score, flagged in rows if flagged == wanted],
            "marker": {"color": _COLOURS[name], "size": 6 if wanted else 4},
            "hovertemplate": "%{x}: score %{y:.2f}<extra></extra>",
        }
        for name, wanted in (("passed", False), ("flagged", True))
    ]
    layout = chart_layout(
        showlegend=True, xaxis={"title": {"text": plain(timeline.column)}}, yaxis={"title": {"text": "Score"}}
    )
    return {"data": dots, "layout": layout}
