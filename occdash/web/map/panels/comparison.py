"""Two problems side by side."""

import numpy as np
from dash import html
from dash.development.base_component import Component

from occdash.atlas.descriptions import portrait_caveat
from occdash.atlas.fold import fold_between
from occdash.atlas.likeness import how_far, why_together
from occdash.atlas.summary import pair_gaps
from occdash.web.map import formatting
from occdash.web.map.components import chooses, data_table, fold, link_button, note, section, sets
from occdash.web.map.panels.pieces import heading, likeness, rank, ranking, shares
from occdash.web.map.panels.problem import figures_of
from occdash.web.map.scene import Scene, Subject

_PAIRS_SHOWN = 8


def comparison(scene: Scene, one: Subject, other: Subject) -> list[Component]:
    sitters = [_sitter(letter, subject) for letter, subject in (("A", one), ("B", other))]
    left, right = figures_of(one.profile), figures_of(other.profile)
    rows = [
        (label, left.get(label, formatting.NO_VALUE), right.get(label, formatting.NO_VALUE)) for label in left | right
    ]
    sizes = html.Div(data_table(("Figure", "A", "B"), rows), className="side-by-side")
    return [
        heading("Comparison", compare=""),
        html.Div(sitters, className="pair"),
        _distance(scene, one, other),
        sizes,
        *_aucs(one, other),
    ]


def _sitter(letter: str, subject: Subject) -> html.Figure:
    name = link_button(subject.name, **sets(select=[subject.id], compare=""))
    caveat = portrait_caveat(subject.portrait, subject.profile) if subject.portrait else ""
    title = html.P([html.Span(letter, className=f"letter {letter.lower()}"), name], className="lettered")
    return html.Figure(
        [likeness(subject), html.Figcaption([title, html.P(caveat, className="caveat")])], className="sitter"
    )


def _distance(scene: Scene, one: Subject, other: Subject) -> Component:
    if not (scene.point(one.id) and scene.point(other.id)):
        switch = link_button("Compare them on the targets-only map.", **sets(map="targets-only"))
        return note(["One of them has too few outliers for this map. ", switch])
    gaps = pair_gaps(scene.map, one.profile, other.profile)
    rows = [
        (f"{gap.first} and {gap.second}", f"{gap.on_one:.0%}", f"{gap.on_other:.0%}", f"{gap.share:.1%}")
        for gap in gaps[:_PAIRS_SHOWN]
    ]
    distance = scene.map.distance_between(one.profile, other.profile)
    far = [] if np.isnan(distance) else [f"They are {how_far(scene.map, distance)}."]
    parts: list[Component] = [html.P(text) for text in (*far, *why_together(scene.map, one.profile, other.profile))]
    if why := fold_between(scene.map, one.profile, other.profile):
        parts.append(note(why, "warning"))
    table = data_table(("Detectors", "On A", "On B", "Share of G"), rows)
    return section("What sets them apart", *parts, fold(f"The {len(rows)} pairs of detectors that differ most", table))


def _aucs(one: Subject, other: Subject) -> list[Component]:
    if one.profile.mean_auc is None or other.profile.mean_auc is None:
        return []
    left, right = one.profile.auc_by_detector, other.profile.auc_by_detector
    rows = [
        rank(
            name,
            shares(**{dot: auc for dot, auc in (("a", left[name]), ("b", right[name])) if auc is not None}),
            formatting.auc(left[name]),
            formatting.auc(right[name]),
            kind="dots",
            **chooses(colour=f"auc:{name}"),
        )
        for name in sorted(left, key=lambda name: -(left[name] or 0))
    ]
    return [
        section(
            "Detectors", ranking(("AUC", "", "A", "B"), rows, "two"), hint="The tick is chance, and a dash a failure."
        )
    ]
