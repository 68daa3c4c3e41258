"""What all figures share. The small charts take their text and grid colours from the page's CSS, in either theme."""

import html as markup

from dash import dcc, html

from occdash.arrays import Json
from occdash.web.map.components import aria

ACCENT = "#3d7be8"
MUTED = "#8b93a1"
# Okabe and Ito's palette, which people with any common colour blindness can tell apart, with a darker yellow.
CATEGORICAL = ("#2f7fd1", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#d6c51f")
CLEAR = "rgba(0,0,0,0)"
FONT = "Inter, system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif"
# Plotly's own toolbar offers to send the chart to an outside service.
CONFIG: Json = {"displayModeBar": False, "showSendToCloud": False, "displaylogo": False, "showTips": False}
HOVER_LABEL = {
    "bgcolor": "#1d2129",
    "bordercolor": "#454c59",
    "align": "left",
    "font": {"color": "#fff", "family": FONT},
}


def plain(text: str) -> str:
    """Text that Plotly shows as it is: it would read tags as markup, and %{...} as a template."""
    return markup.escape(text, quote=False).replace("%", "&#37;")


def plain_lines(text: str) -> str:
    return "<br>".join(map(plain, text.splitlines()))


def chart_layout(**overrides: object) -> Json:
    """A small chart's layout. A dict among `overrides` adds to the default of its key."""
    axis = {"fixedrange": True, "automargin": True, "zeroline": False}
    layout: Json = {
        "font": {"family": FONT, "size": 11, "color": MUTED},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "colorway": CATEGORICAL,
        "hoverlabel": HOVER_LABEL,
        "showlegend": False,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "xaxis": axis,
        "yaxis": axis,
    }
    return layout | {
        key: layout.get(key, {}) | value if isinstance(value, dict) else value for key, value in overrides.items()
    }


def graph(figure: Json, label: str, height: int = 220) -> html.Div:
    """A small chart. `label` says what it shows, for those who cannot see it."""
    chart = dcc.Graph(figure=figure, config=CONFIG, responsive=True, style={"height": f"{height}px"})  # type: ignore[arg-type]
    return html.Div(chart, className="chart", role="img", **aria(label=label))
