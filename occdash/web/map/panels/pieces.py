"""What the panels at the side have in common. Their looks are in assets/pages/explorer/panels.css."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from dash import html
from dash.development.base_component import Component
from markupsafe import Markup

from occdash.atlas.atlas import Entry
from occdash.atlas.profile import Profile
from occdash.atlas.summary import HOME_GROUND, leaderboard
from occdash.web import formatting
from occdash.web.map.components import aria, data, icon_button, portrait, sets
from occdash.web.map.markup import markup, tag
from occdash.web.map.scene import Scene, Subject


def heading(title: str, subtitle: Any = "", **on_close: object) -> html.Div:
    """`on_close` is the change of the view that its button makes."""
    close = [icon_button("close", "Close", **sets(**on_close))] if on_close else []
    below = [html.P(subtitle, className="hint")] if subtitle else []
    return html.Div([html.Div([html.H2(title), *close], className="title-row"), *below])


def shares(**values: float) -> dict[str, str]:
    """Places along a track, from 0 to 1, as a style."""
    return {f"--{name}": f"{min(max(value, 0), 1):.1%}" for name, value in values.items()}


def ranking(header: Sequence[str], rows: Sequence[Markup], kind: str = "") -> html.Div:
    head = html.Div([html.Span(label) for label in header], className="rank head")
    return html.Div([head, *rows], className=f"ranking {kind}")


def rank(name: str, track: dict[str, str], *figures: str, kind: str = "bar", **attributes: Any) -> Markup:
    """A row of a ranking: a name, a bar (or two dots) along a track, and figures."""
    bar = tag("span", className=f"track {kind}", style=track)
    cells = [tag("span", name), bar, *(tag("span", figure) for figure in figures)]
    return tag("button", cells, className="rank", **attributes)


def standings(entries: Sequence[Entry], most: int | None = None) -> Component:
    """The leaderboard of some problems. A row opens that detector."""
    board = leaderboard(entries)
    if not board:
        return html.P("These problems have no outliers, so detectors cannot be ranked on them.", className="muted")
    rows = [
        rank(
            standing.detector,
            shares(value=(standing.mean_auc - 0.5) * 2),
            f"{standing.mean_auc:.3f}",
            f"{standing.home_ground:.0%}",
            f"{standing.coverage:.0%}",
            **sets(panel="detectors", detector=standing.detector),
        )
        for standing in board[:most]
    ]
    key = (
        f"Bars run from chance (0.5) to 1. Near best: how often its AUC is within {HOME_GROUND} of the best. "
        "Ran: how often it could be fitted; a failure counts as AUC 0.5. In all three, each family counts once."
    )
    table = ranking(("Detector", "", "AUC", "Near best", "Ran"), rows, "three")
    return html.Div([table, html.P(key, className="hint")], className="stack")


def medians(profiles: Sequence[Profile]) -> dict[str, str]:
    aucs = [auc for profile in profiles if (auc := profile.mean_auc) is not None]
    return {
        "Median sample size": formatting.number(float(np.median([profile.sample_size for profile in profiles]))),
        "Median features": formatting.number(float(np.median([profile.features for profile in profiles]))),
        "Median mean AUC": formatting.auc(float(np.median(aucs)) if aucs else None),
    }


def likeness(subject: Subject) -> Component | Markup:
    """Its portrait, or an empty square if it has none to show."""
    if subject.portrait is None:
        return html.Div("No portrait", className="portrait none")
    label = f"Portrait of {subject.name}"
    if subject.entry:  # The browser has the atlas's portraits already.
        return tag("canvas", className="portrait", role="img", **data(problem=subject.id), **aria(label=label))
    return portrait(subject.portrait, label)


def _face(subject: Subject) -> Markup:
    return Markup(markup([likeness(subject), tag("span", subject.name)]))


_entry_face = lru_cache(maxsize=2048)(_face)  # In a saved page, each problem is a neighbour some thirty times.


def portrait_strip(scene: Scene, captions: Mapping[str, str], *, comparing: bool = False) -> html.Ol:
    """Problems by id, each with a caption below its name. `comparing` offers to compare it with the selected one."""
    items = []
    for subject in scene.subjects(captions):
        cells = [(_entry_face if subject.entry else _face)(subject), tag("small", captions[subject.id])]
        selecting = sets(select=[subject.id], panel="details")
        buttons: list[Any] = [tag("button", cells, className="tile", title=subject.name, **selecting)]
        if comparing:
            buttons.append(icon_button("compare", f"Compare with {subject.name}", **sets(compare=subject.id)))
        items.append(tag("li", buttons))
    return html.Ol(items, className="strip")


def problem_button(subject_id: str, name: str, detail: str) -> html.Button:
    return html.Button(
        [html.Span(name), html.Small(detail)], className="item", **sets(select=[subject_id], panel="details")
    )
