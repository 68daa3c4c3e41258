"""Two problems side by side."""

import numpy as np
from dash import html
from dash.development.base_component import Component

from occdash.atlas.descriptions import portrait_caveat
from occdash.atlas.fold import fold_between
from occdash.atlas.likeness import detector_order, how_far, why_together
from occdash.atlas.summary import pair_gaps
from occdash.web import formatting
from occdash.web.map.charts import heat_maps
from occdash.web.map.components import chooses, data_table, fold, link_button, note, section, sets
from occdash.web.map.panels.pieces import heading, likeness, rank, ranking, shares
from occdash.web.map.panels.problem import details, figures_of
from occdash.web.map.scene import Scene, Subject

_PAIRS_SHOWN = 8


def comparison(scene: Scene) -> list[Component]:
    """The selected problem and the one that it is compared with. Until both have figures, it is the first's details."""
    subjects = scene.subjects([*scene.view.select[:1], scene.view.compare])
    if len(subjects) < 2:
        return details(scene)
    one, other = subjects
    sitters = [_sitter(letter, subject) for letter, subject in (("A", one), ("B", other))]
    left, right = figures_of(one.profile), figures_of(other.profile)
    rows = [
        (label, left.get(label, formatting.NO_VALUE), right.get(label, formatting.NO_VALUE)) for label in left | right
    ]
    sizes = html.Div(data_table(("Figure", "A", "B"), rows), className="side-by-side")
    return [
        heading("Comparison", compare=""),
        html.Div(sitters, className="pair"),
        _why(scene, one, other),
        sizes,
        *_aucs(one, other),
        *_disagreements(scene, one, other),
    ]


def _sitter(letter: str, subject: Subject) -> html.Figure:
    name = link_button(subject.name, **sets(select=[subject.id], compare=""))
    caveat = portrait_caveat(subject.portrait, subject.profile) if subject.portrait else ""
    title = html.P([html.Span(letter, className=f"letter {letter.lower()}"), name], className="lettered")
    return html.Figure(
        [likeness(subject), html.Figcaption([title, html.P(caveat, className="caveat")])], className="sitter"
    )


def _why(scene: Scene, one: Subject, other: Subject) -> Component:
    if not (scene.point(one.id) and scene.point(other.id)):
        switch = link_button("Compare them on the targets-only map.", **sets(map="targets-only"))
        return note(["One of them has too few outliers for this map. ", switch])
    distance = scene.map.distance_between(one.profile, other.profile)
    far = [] if np.isnan(distance) else [f"They are {how_far(scene.map, distance)}."]
    parts: list[Component] = [html.P(text) for text in (*far, *why_together(scene.map, one.profile, other.profile))]
    if why := fold_between(scene.map, one.profile, other.profile):
        parts.append(note(why, "warning"))
    return section("Why they lie where they do", *parts)


def _disagreements(scene: Scene, one: Subject, other: Subject) -> list[Component]:
    if not (scene.point(one.id) and scene.point(other.id)):
        return []
    profiles = (one.profile, other.profile)
    balanced = scene.atlas.protocol.balance_classes
    matrices = [profile.disagreement_matrix(scene.map.name, balanced) for profile in profiles]
    order = detector_order(scene.map, *profiles)
    names = ", ".join(scene.atlas.detectors[at] for at in order)
    rows = [
        (f"{gap.first} and {gap.second}", f"{gap.on_one:.0%}", f"{gap.on_other:.0%}", f"{gap.share:.1%}")
        for gap in pair_gaps(scene.map, *profiles)[:_PAIRS_SHOWN]
    ]
    table = data_table(("Detectors", "On A", "On B", "Share of G"), rows)
    parts = [
        html.Div([html.Span(letter, className=f"letter {letter.lower()}") for letter in "AB"], className="pair"),
        heat_maps(matrices, scene.atlas.detectors, order),
        html.P(f"Rows and columns of both, in order: {names}.", className="hint"),
        fold(f"The {len(rows)} pairs of detectors that differ most", table),
    ]
    return [section("How detectors disagree on each", *parts, hint="A cell is for two detectors. This pattern is D.")]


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
