"""What the panels at the side have in common. Their looks are in assets/04-panels.css."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from dash import html
from dash.development.base_component import Component

from occdash.atlas.atlas import Entry
from occdash.atlas.profile import Profile
from occdash.atlas.summary import HOME_GROUND, leaderboard
from occdash.web.map import formatting
from occdash.web.map.components import icon_button, portrait, sets
from occdash.web.map.scene import Scene, Subject


def heading(title: str, subtitle: Any = "", **on_close: object) -> html.Div:
    """`on_close` is the change of the view that its button makes."""
    close = [icon_button("close", "Close", **sets(**on_close))] if on_close else []
    return html.Div([html.Div([html.H2(title), *close], className="title-row"), html.P(subtitle, className="hint")])


def shares(**values: float) -> dict[str, str]:
    """Places along a track, from 0 to 1, as a style."""
    return {f"--{name}": f"{min(max(value, 0), 1):.1%}" for name, value in values.items()}


def ranking(header: Sequence[str], rows: Sequence[Component], kind: str = "") -> html.Div:
    head = html.Div([html.Span(label) for label in header], className="rank head")
    return html.Div([head, *rows], className=f"ranking {kind}")


def rank(name: str, track: dict[str, str], *figures: str, kind: str = "bar", **attributes: Any) -> html.Button:
    """A row of a ranking: a name, a bar (or two dots) along a track, and figures."""
    cells = [html.Span(name), html.Span(className=f"track {kind}", style=track), *map(html.Span, figures)]
    return html.Button(cells, className="rank", **attributes)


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
        f"Bars run from chance (0.5) to 1. Home: how often it is within {HOME_GROUND} of the best. "
        "Ran: how often it could be fitted; a failure counts as AUC 0.5. In all three, each family counts once."
    )
    table = ranking(("Detector", "", "AUC", "Home", "Ran"), rows, "three")
    return html.Div([table, html.P(key, className="hint")], className="stack")


def medians(profiles: Sequence[Profile]) -> dict[str, str]:
    aucs = [auc for profile in profiles if (auc := profile.mean_auc) is not None]
    return {
        "Median sample size": formatting.number(float(np.median([profile.sample_size for profile in profiles]))),
        "Median features": formatting.number(float(np.median([profile.features for profile in profiles]))),
        "Median mean AUC": formatting.auc(float(np.median(aucs)) if aucs else None),
    }


def likeness(subject: Subject) -> Component:
    """Its portrait, or an empty square if it has none to show."""
    if subject.portrait is None:
        return html.Div("No portrait", className="portrait none")
    return portrait(subject.portrait, f"Portrait of {subject.name}")


def class_keys(targets: str = "targets", outliers: str = "outliers") -> list[html.Span]:
    """What a portrait's two colours stand for."""
    names = {"target": targets, "outlier": outliers}
    return [
        html.Span(name, className="key", style={"--swatch": f"var(--{kind})"}) for kind, name in names.items() if name
    ]


def portrait_strip(scene: Scene, captions: Mapping[str, str], *, comparing: bool = False) -> html.Ol:
    """Problems by id, each with a caption below its name. `comparing` offers to compare it with the selected one."""
    items = []
    for subject in scene.subjects(captions):
        cells = [likeness(subject), html.Span(subject.name), html.Small(captions[subject.id])]
        buttons = [
            html.Button(cells, className="tile", title=subject.name, **sets(select=[subject.id], panel="details"))
        ]
        if comparing:
            buttons.append(icon_button("compare", f"Compare with {subject.name}", **sets(compare=subject.id)))
        items.append(html.Li(buttons))
    return html.Ol(items, className="strip")


def problem_button(subject_id: str, name: str, detail: str) -> html.Button:
    return html.Button(
        [html.Span(name), html.Small(detail)], className="item", **sets(select=[subject_id], panel="details")
    )
