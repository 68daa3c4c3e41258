"""Small pieces that every panel is made of. Their looks are in assets/ui/controls.css."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from dash import html
from dash.development.base_component import Component

from occdash.atlas.portraits import Portrait
from occdash.web.map.markup import tag


def sets(**changes: object) -> dict[str, Any]:
    """Attributes that make a button change the view, as in `button("3D", **sets(dims=3))`."""
    return {"data-set": json.dumps(changes)}


def chooses(**changes: object) -> dict[str, Any]:
    """As `sets`, for a button that shows as pressed while the view has these values."""
    return sets(**changes) | {"aria-pressed": "false"}


def toggles(key: str, item: str | None = None) -> dict[str, Any]:
    """Attributes that make a button flip a switch of the view, or put `item` in and out of one of its lists."""
    return {"data-toggle": key, "aria-pressed": "false"} | ({"data-item": item} if item else {})


def does(action: str) -> dict[str, Any]:
    """Attributes that make a button run the browser's action of that name."""
    return {"data-action": action}


def data(**values: object) -> dict[str, Any]:
    return {f"data-{name.replace('_', '-')}": value for name, value in values.items()}


def aria(**values: str) -> dict[str, Any]:
    return {f"aria-{name}": value for name, value in values.items()}


def icon(name: str) -> html.Span:
    """One of the icons of assets/ui/icons.css."""
    return html.Span(className=f"icon icon-{name}", **aria(hidden="true"))


def button(label: Any, kind: str = "", **attributes: Any) -> html.Button:
    """`kind` holds any of the classes primary, quiet, small and danger."""
    return html.Button(label, type="button", className=f"button {kind}".strip(), **attributes)


def icon_button(name: str, label: str, **attributes: Any) -> html.Button:
    classes = f"button quiet icon-only icon-{name}"
    return html.Button(type="button", className=classes, title=label, **aria(label=label), **attributes)


def link_button(label: str, **attributes: Any) -> html.Button:
    """A button that reads as a link in running text."""
    return html.Button(label, type="button", className="link", **attributes)


def portrait(picture: Portrait, label: str) -> html.Canvas:
    """A square as wide as its holder, which assets/ui/portraits.js paints. `label` is for those who cannot see it."""
    return html.Canvas(className="portrait", role="img", **data(portrait=picture.to_text()), **aria(label=label))


def section(title: str, *children: Any, hint: str = "") -> html.Section:
    hints = [html.P(hint, className="hint")] if hint else []
    return html.Section([html.H3(title), *hints, *children], className="section")


def fold(summary: str, *children: Any, **attributes: Any) -> html.Details:
    """What few people need, behind a line that opens it."""
    return html.Details([html.Summary(summary), html.Div(children, className="stack")], className="fold", **attributes)


def note(text: Any, kind: str = "info") -> html.Div:
    """`kind` is info, warning or error."""
    return html.Div(text, className=f"note {kind}", role="alert" if kind == "error" else "note")


def facts(values: Mapping[str, Any]) -> html.Dl:
    """Headline figures, each under its label."""
    return html.Dl(
        [tag("div", [tag("dt", label), tag("dd", value)]) for label, value in values.items()], className="facts"
    )


def data_table(header: Iterable[str], rows: Iterable[Iterable[str | Component]]) -> html.Table:
    head = html.Thead(html.Tr([html.Th(label, scope="col") for label in header]))
    return html.Table(
        [head, html.Tbody([html.Tr([html.Td(cell) for cell in row]) for row in rows])], className="data-table"
    )
