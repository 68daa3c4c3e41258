"""The words round the map: its caption, and the key to its colours and marks."""

from collections.abc import Iterable
from typing import Any

from dash import html
from dash.development.base_component import Component

from occdash.arrays import Json
from occdash.web.map.colouring import Colouring
from occdash.web.map.scene import Scene

CLASS_NAMES = {"target": "normal rows", "outlier": "outliers"}  # by the colour that they have in a portrait

_CLOSENESS = {
    "unfolded": "Two lie close when detectors do about as well on both, and disagree with each other in the same way.",
    "all-rows": "As in the paper, two lie close when detectors disagree with each other in the same way on both.",
    "targets-only": "Two lie close when detectors treat their normal rows alike. That says nothing of class overlap.",
}


def caption(scene: Scene) -> list[Any]:
    lead = html.Strong(f"Each {'picture' if scene.view.gallery else 'point'} is a one-class problem. ")
    return [lead, f"{_CLOSENESS[scene.map.name]} {layout_caveat(scene)}".strip()]


def layout_caveat(scene: Scene) -> str:
    """What to know of a layout other than the usual 2D or 3D one."""
    if scene.layout.by_neighbours:
        return "This layout (t-SNE) keeps neighbours together, so its long distances mean little."
    if scene.view.axes:
        across, upward = scene.view.axes.split(",")
        return f"Axis {across} of the 3D map runs across and axis {upward} upward, so what looks close may not be."
    return ""


def class_keys(names: dict[str, str] = CLASS_NAMES) -> list[html.Span]:
    """What a portrait's two colours stand for."""
    return [_swatch(name, f"var(--{colour})") for colour, name in names.items() if name]


def colour_key(colours: Colouring) -> list[Component]:
    themed = [f"light-dark({light}, {dark})" for light, dark in zip(*colours.palettes.values(), strict=True)]
    parts: list[Component] = [html.Strong(colours.title)]
    if colours.ticks:
        stops = ", ".join(f"{colour} 0 {(at + 1) / len(themed):.1%}" for at, colour in enumerate(themed))
        ticks = [html.Span(label, style={"--at": f"{place:.1%}"}) for place, label in colours.ticks]
        parts.append(html.Div(ticks, className="ramp", style={"--ramp": f"linear-gradient(to right, {stops})"}))
    parts += [_swatch(name, colour) for name, colour in zip(colours.labels, themed, strict=False)]
    if colours.remark:
        parts.append(html.Span(colours.remark, className="muted"))
    if missing := colours.shades.count(None):
        words = f"{colours.missing} ({missing:,})"
        parts.append(_swatch(words, "var(--faint)") if colours.fades else html.Span(words, className="key cross"))
    return parts


def mark_keys(entries: Iterable[Json]) -> list[html.Span]:
    """The entries of marks.py on the page."""
    keys = []
    for entry in entries:
        style = entry["style"]
        is_hollow = style.get("fill") == "surface"
        colour = style["stroke"] if is_hollow else style.get("fill") or style["stroke"]
        classes = f"{style.get('symbol', 'line')}{' hollow' * is_hollow}"
        keys.append(_swatch(entry["label"], colour if colour.startswith("#") else f"var(--{colour})", classes))
    return keys


def _swatch(label: str, colour: str, classes: str = "") -> html.Span:
    return html.Span(label, className=f"key {classes}".strip(), style={"--swatch": colour})
