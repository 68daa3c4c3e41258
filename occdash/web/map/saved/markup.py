"""The dashboard's components as plain HTML."""

import json
from collections.abc import Mapping
from typing import Any

from dash import dcc
from dash.development.base_component import Component
from markupsafe import Markup, escape

from occdash.web.map.stores import FILTERS

FRAME_KEYS = ("dims", "axes", "layout", "gallery")
LIVE_KEYS = (*FRAME_KEYS, "colour", *FILTERS, "select", "compare", "panel", "zoom", "camera")
_ATTRIBUTES = {"className": "class", "htmlFor": "for"}


def markup(node: Any, contents: Mapping[str, Any] | None = None) -> Markup:
    """`contents` fills elements by their ids, as callbacks would. A button that would need the server is disabled."""
    contents = contents or {}
    if isinstance(node, list | tuple):
        return Markup("").join(markup(child, contents) for child in node)
    if node is None or isinstance(node, dcc.Store):
        return Markup("")
    if not isinstance(node, Component):
        return escape(node)
    properties = dict(node.to_plotly_json()["props"])
    if isinstance(node, dcc.Graph):
        return Markup('<div id="{}"><div></div></div>').format(properties["id"])
    children = contents.get(properties.get("id", ""), properties.pop("children", None))
    if style := properties.get("style"):
        properties["style"] = "; ".join(f"{name}: {value}" for name, value in style.items())
    if not set(json.loads(properties.get("data-set", "{}"))) <= set(LIVE_KEYS):
        properties["disabled"] = True
    attributes = Markup("").join(
        Markup(' {}="{}"').format(_ATTRIBUTES.get(name, name.lower()), value) for name, value in properties.items()
    )
    return Markup("<{0}{1}>{2}</{0}>").format(type(node).__name__.lower(), attributes, markup(children, contents))
