"""The ways from the map into the playground."""

from functools import cache
from typing import Any

from dash import html
from dash.development.base_component import Component

from occdash.method.boundaries import USUAL_SIDE, boundaries
from occdash.method.protocol import WIDE
from occdash.web.map.components import aria, data
from occdash.web.map.playground.state import FRAME, VERSION, State

_EXAMPLE = State(outliers="inside")


def playground_link(classes: str, label: Any = "Playground", query: str = "") -> html.A:
    return html.A(label, href=f"playground?v={VERSION}&{query}" if query else "playground", className=classes)


@cache
def example_boundary(name: str, with_link: bool) -> tuple[Component, ...]:
    """A detector's boundary on the one example that all share. A plugin has none."""
    if name not in WIDE.names:
        return ()
    rows = _EXAMPLE.rows
    targets, outliers = rows.values[rows.is_target], rows.values[~rows.is_target]
    field = boundaries(targets, [name], WIDE, FRAME, USUAL_SIDE)[name]["field"]
    picture = html.Canvas(
        className="boundary",
        role="img",
        **data(field=field, targets=FRAME.packed(targets), outliers=FRAME.packed(outliers)),
        **aria(label=f"What {name} accepts of a banana"),
    )
    query = f"outliers={_EXAMPLE.outliers}&large={name}"
    link = playground_link("", "Try it in the playground.", query) if with_link else None
    caption = html.P(
        ["What it accepts when fitted on a banana of normal rows, whose hollow holds the outliers. ", link]
    )
    return (html.Div([picture, caption], className="example hint"),)
