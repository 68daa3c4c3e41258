"""Dash's components as HTML. The dashboard and a saved page both get their panels in this form, and so agree."""

from html import escape
from typing import Any

from dash.development.base_component import Component
from markupsafe import Markup

_ATTRIBUTES = {"className": "class", "htmlFor": "for"}
_NO_PROPERTIES = {"children", "available_properties", "available_wildcard_properties"}


def markup(node: Any) -> str:
    """Of components, text and lists of them. Text is escaped unless it is `Markup`."""
    if isinstance(node, str):
        return str(node) if isinstance(node, Markup) else escape(node, quote=False)
    if node is None:
        return ""
    if isinstance(node, (list, tuple)):
        return "".join(map(markup, node))
    if not isinstance(node, Component):
        return escape(str(node))
    # `to_plotly_json` would take several times as long.
    given = {name: value for name, value in vars(node).items() if name[0] != "_" and name not in _NO_PROPERTIES}
    return str(tag(type(node).__name__.lower(), node.children, **given))


def tag(name: str, children: Any = None, /, **attributes: Any) -> Markup:
    """An element as HTML, made much faster than a component. It is for what a saved page holds by the thousand."""
    written = [_attribute(*pair) for pair in attributes.items() if pair[1] is not None and pair[1] is not False]
    return Markup(f"<{name}{''.join(written)}>{markup(children)}</{name}>")


def _attribute(name: str, value: Any) -> str:
    if name == "style":
        value = "; ".join(f"{key}: {setting}" for key, setting in value.items())
    return f' {_ATTRIBUTES.get(name, name)}="{escape(str(value))}"'
