"""The words round the map: its caption, its legend, and how much of the atlas it shows."""

from typing import Any

import numpy as np
from dash import html
from dash.development.base_component import Component

from occdash.tables.table import counted
from occdash.web.map.components import link_button, sets
from occdash.web.map.figures.colouring import Colouring
from occdash.web.map.figures.overlays import DIRECTIONS
from occdash.web.map.panels.filters import NO_FILTERS
from occdash.web.map.panels.pieces import class_keys
from occdash.web.map.panels.suites import legend_keys
from occdash.web.map.scene import Scene


def caption(scene: Scene, webgl: bool) -> list[Any]:
    lead = html.Strong(f"Each {'picture' if scene.view.gallery else 'point'} is a one-class problem; ")
    if scene.map.name != "targets-only":
        text = f"two lie close when {len(scene.atlas.detectors)} outlier detectors disagree alike on them."
    else:
        text = "two lie close when detectors disagree alike on their targets. That says nothing of class overlap."
    if scene.by_neighbours:
        text += " This layout keeps neighbours together, so its long distances mean little."
    if scene.view.axes:
        across, upward = scene.view.axes.split(",")
        text += f" Axis {across} of the 3D map runs across, and axis {upward} upward."
    return [
        lead,
        text,
        "" if webgl or scene.view.dims == 2 else " Turning it in 3D needs WebGL, which this browser lacks.",
    ]


def legend(scene: Scene, colours: Colouring) -> list[Component]:
    parts: list[Component] = [*gallery_key(scene), html.Strong(colours.title)]
    if colours.ticks:
        stops = ", ".join(f"{colour} {place:.1%}" for place, colour in colours.scale)
        ticks = [html.Span(label, style={"--at": f"{place:.1%}"}) for place, label in colours.ticks]
        ramp = html.Div(ticks, className="ramp", style={"--ramp": f"linear-gradient(to right, {stops})"})
        parts += [ramp, html.Span(colours.remark, className="muted")]
    parts += [html.Span(name, className="key", style={"--swatch": colour}) for name, colour in colours.categories]
    if missing := np.isnan(colours.values[scene.matches]).sum():
        parts.append(html.Span(f"{colours.missing} ({missing:,})", className="key missing"))
    return [*parts, *legend_keys(scene)]


def gallery_key(scene: Scene) -> list[Component]:
    """The two classes, and the arrows for which the gallery has no room."""
    if not scene.view.gallery:
        return []
    headings = [
        html.Span(DIRECTIONS[name], className="key heading", style={"--turn": scene.heading(name)})
        for name in scene.directions
    ]
    return [html.Div([*class_keys(), *headings], className="gallery-key")]


def count(scene: Scene) -> list[Any]:
    total, passing = len(scene.matches), int(scene.matches.sum())
    selected = f" · {len(scene.view.select):,} selected" if len(scene.view.select) > 1 else ""
    if passing == total:
        return [counted(total, "problem") + selected]
    text = f"{passing:,} of {total:,} problems" if passing else "No problem matches"
    return [f"{text}{selected} · ", link_button("Clear filters", **sets(**NO_FILTERS))]
