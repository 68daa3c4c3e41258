"""One problem, an atlas's or an upload."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from dash import html
from dash.development.base_component import Component

from occdash.atlas.atlas import ORIGINS, Atlas, Entry, Neighbour
from occdash.atlas.descriptions import description, portrait_caveat, sample_size_text
from occdash.atlas.fold import fold_at
from occdash.atlas.likeness import usual_distance
from occdash.atlas.profile import Profile
from occdash.tables.table import counted
from occdash.web import formatting
from occdash.web.map.charts import heat_maps
from occdash.web.map.components import (
    aria,
    button,
    chooses,
    data,
    does,
    facts,
    fold,
    link_button,
    note,
    section,
    sets,
    toggles,
)
from occdash.web.map.panels.legend import class_keys
from occdash.web.map.panels.pieces import heading, likeness, portrait_strip, rank, ranking, shares
from occdash.web.map.panels.regions import region_link
from occdash.web.map.panels.suites import loading_line
from occdash.web.map.panels.uploads import upload_status
from occdash.web.map.panels.what_if import what_if
from occdash.web.map.scene import Scene, Subject
from occdash.web.server.workspace import UploadView

_BEST_SHOWN, _NEAREST_SHOWN = 4, 6
_FEW_UPLOADS = 3
_SHORTCUTS = {
    "Best detectors": "Detectors",
    "Nearest problems": "Nearest",
    "What if": "What if",
    "Source": "Source",
}


def details(scene: Scene) -> list[Component]:
    """Of the one that is selected. An upload has no figures until it is placed."""
    if not scene.view.select:  # It was an upload, and has just been deleted.
        return [heading("This upload is gone", select=[])]
    subject_id = scene.view.select[0]
    parts: list[Component] = []
    if upload := scene.uploads.get(subject_id):
        parts.append(upload_status(scene, upload))
    for subject in scene.subjects([subject_id]):
        parts += [*overview_of(scene, subject), detector_aucs(subject.profile), *nearest(scene, subject)]
    parts += what_if(scene, subject_id)
    if entry := scene.atlas.by_id.get(subject_id):
        parts.append(source(entry, scene.atlas))
    return [problem_heading(scene, subject_id), shortcuts(parts), *parts]


def problem_heading(scene: Scene, subject_id: str) -> html.Div:
    if entry := scene.atlas.by_id.get(subject_id):
        return _entry_heading(entry)
    subtitle: Any = "An uploaded table"
    if scene.live:
        hiding = does("hideUpload") | data(id=subject_id)
        subtitle = [f"{subtitle} · ", link_button("Take it off the map", title="It stays in Your uploads", **hiding)]
    return heading(scene.name(subject_id), subtitle, select=[])


@lru_cache(maxsize=1)  # A saved page asks once for each map.
def _entry_heading(entry: Entry) -> html.Div:
    in_paper = f"no. {entry.paper_id} in the paper" * bool(entry.paper_id)
    return heading(entry.name, " · ".join(filter(None, [entry.domain, in_paper])), select=[])


def figures_of(profile: Profile) -> dict[str, Any]:
    def used(count: int, of_them: int) -> list[Any]:
        return [f"{count:,}", html.Small(f"{of_them:,} used")] if of_them < count else [f"{count:,}"]

    figures: dict[str, Any] = {
        "Normal rows": used(profile.targets, profile.targets_used),
        "Outliers": used(profile.outliers, profile.outliers_used),
        "Features": f"{profile.features:,}",
        "Sample size": sample_size_text(profile.sample_size),
    }
    if profile.mean_auc is not None:
        figures |= {"Mean AUC": formatting.auc(profile.mean_auc), "Best AUC": formatting.auc(profile.best_auc)}
    return figures


def overview_of(scene: Scene, subject: Subject) -> list[Component]:
    """Its portrait and what that shows, its figures, and where it lies."""
    upload = scene.uploads.get(subject.id)
    parts = _portrayal(subject, upload) if upload else _entry_portrayal(subject, None)
    if not scene.point(subject.id):
        other = link_button("Show it on the targets-only map.", **sets(map="targets-only"))
        return [*parts, note(["With too few outliers, it has no place on this map. ", other])]
    if region := scene.region_of(subject.id):
        return [*parts, html.P(["It lies in the region ", region_link(region), "."])]
    return parts


def _portrayal(subject: Subject, upload: UploadView | None) -> list[Component]:
    told = html.P(description(subject.profile), className="lead")
    return [*_picture(subject, upload), told, facts(figures_of(subject.profile))]


_entry_portrayal = lru_cache(maxsize=1)(_portrayal)


def _picture(subject: Subject, upload: UploadView | None) -> list[Component]:
    picture = subject.portrait
    if picture is None:
        private = upload and not (upload.owned or upload.portrait_shared)
        return [html.P("Its portrait is made from its rows, and is not shared.", className="hint")] if private else []
    shown = [(len(picture.targets), subject.profile.targets), (len(picture.outliers), subject.profile.outliers)]
    nouns = ("normal row", "outlier")
    names = [
        f"{some} of " * (some < every) + counted(every, noun) if every else ""
        for (some, every), noun in zip(shown, nouns, strict=True)
    ]
    caption: list[Component] = [html.Div(class_keys({"target": names[0], "outlier": names[1]}), className="keys")]
    if caveat := portrait_caveat(picture, subject.profile):
        caption.append(html.P(caveat, className="caveat"))
    if upload and upload.owned:
        switch = aria(pressed=str(upload.portrait_shared).lower()) | does("sharePortrait") | data(id=upload.id)
        who = "Anyone with the link sees it." if upload.portrait_shared else "Only you see it."
        caption.append(
            html.Div([html.Button("Show it in links", className="chip", **switch), who], className="row hint")
        )
    return [html.Figure([likeness(subject), html.Figcaption(caption)], className="sitter")]


def shortcuts(parts: list[Component]) -> html.Nav:
    """Buttons that scroll to those of the sections among `parts` that people come for."""
    titles = (part.children[0].children for part in parts if isinstance(part, html.Section))
    return _shortcuts_to(tuple(title for title in titles if title in _SHORTCUTS))


@lru_cache(maxsize=16)
def _shortcuts_to(titles: tuple[str, ...]) -> html.Nav:
    buttons = [button(_SHORTCUTS[title], "quiet small", **does("jump"), **data(section=title)) for title in titles]
    return html.Nav(buttons, className="shortcuts", **aria(label="Sections"))


@lru_cache(maxsize=1)
def detector_aucs(profile: Profile) -> html.Section:
    failures = [
        html.P([html.Strong(name), f" failed. {reason}"], className="hint") for name, reason in profile.failures.items()
    ]
    if profile.mean_auc is None:
        return section(
            "Detectors", *failures, hint="An AUC needs at least 3 outliers, so there is none for this problem."
        )
    rows = [
        rank(
            profile.detectors[at],
            shares(value=auc, low=auc - profile.auc_spread[at], high=auc + profile.auc_spread[at]),
            f"{auc:.3f}",
            f"±{profile.auc_spread[at]:.2f}",
            kind="bar spread",
            **chooses(colour=f"auc:{profile.detectors[at]}"),
        )
        for at in np.argsort(-profile.auc, kind="stable")
        if not np.isnan(auc := profile.auc[at])
    ]
    hint = "AUC with its standard deviation over folds; the tick is chance. Choose one to colour the map by it."
    rest = [ranking((), rows[_BEST_SHOWN:], "two"), *failures]
    hidden = len(rows[_BEST_SHOWN:]) + len(failures)
    others = [fold(f"The other {hidden}", *rest)] if hidden else []
    return section("Best detectors", ranking((), rows[:_BEST_SHOWN], "two"), *others, hint=hint)


def nearest(scene: Scene, subject: Subject) -> list[html.Section]:
    if not scene.point(subject.id):
        return []
    parts: list[Component] = [_limits(scene, subject)] if scene.live else []
    hint = "The most alike first, each with its mean AUC and its distance."
    if neighbours := scene.neighbours(subject):
        hint += f" For scale, two problems are typically {usual_distance(scene.map):.2f} apart."
        parts += _strips(scene, subject, neighbours)
    else:
        none = "The atlas has no other family" + " with real anomalies" * scene.view.real + "."
        parts.append(html.P(none, className="muted"))
    if scene.live and (others := [other for other in scene.subjects(scene.view.uploads) if other.id != subject.id]):
        buttons = [
            button(f"Compare with {formatting.shortened(other.name, 30)}", "small", **sets(compare=other.id))
            for other in others
        ]
        row = html.Div(buttons, className="row")
        parts.append(row if len(buttons) <= _FEW_UPLOADS else fold("Compare with another upload", row))
    return [section("Nearest problems", *parts, _disagreement(scene, subject.profile), hint=hint)]


def _limits(scene: Scene, subject: Subject) -> html.Div:
    limits = {"others": "Leave out its own family"} if subject.entry else {}
    if scene.view.real or any(entry.real_anomalies for entry in scene.map.entries):
        limits["real"] = "Real anomalies only"
    chips = [html.Button(text, className="chip", **toggles(key)) for key, text in limits.items()]
    return html.Div(chips, className="row")


def _strips(scene: Scene, subject: Subject, neighbours: Sequence[Neighbour]) -> list[Component]:
    def strip(some: Sequence[Neighbour]) -> Component:
        aucs = {other.id: formatting.auc(other.profile.mean_auc) for other in scene.subjects(near.id for near in some)}
        captions = {near.id: f"AUC {aucs[near.id]} · {near.distance:.3f}" for near in some}
        return portrait_strip(scene, captions, comparing=scene.live)

    first, rest = neighbours[:_NEAREST_SHOWN], neighbours[_NEAREST_SHOWN:]
    folded = fold_at(scene.map, subject.profile, scene.public_neighbours(subject))
    return [
        *([note(str(folded), "warning")] if folded else []),
        strip(first),
        *([fold(f"{len(rest)} more", strip(rest))] if rest else []),
    ]


def _disagreement(scene: Scene, profile: Profile) -> html.Details:
    matrix = profile.disagreement_matrix(scene.map.name, scene.atlas.protocol.balance_classes)
    chart = heat_maps([matrix], profile.detectors, range(len(profile.detectors)))
    hint = "The share of test rows on which two detectors disagree. This pattern, D, decides where the problem lies."
    as_map = link_button("Show it as a map of the detectors", **sets(panel="detectors", detector=""))
    return fold("How detectors disagree on it", html.P(hint, className="hint"), chart, as_map)


@lru_cache(maxsize=1)
def source(entry: Entry, atlas: Atlas) -> html.Section:
    facts_known = {
        "Normal class": entry.target,
        "Family": entry.family,
        "Credit": entry.credit,
        "Licence": entry.licence,
        "Note": entry.note,
    }
    lines: list[Component] = [
        html.P([html.Span(f"{label}: ", className="muted"), text]) for label, text in facts_known.items() if text
    ]
    # An atlas can come from anyone, and only a web address is safe to follow.
    if entry.url.startswith(("https://", "http://")):
        lines.append(
            html.P(html.A("Download the table from its source", href=entry.url, rel="noreferrer", target="_blank"))
        )
    origin = entry.origin or ("classes" if entry.kind == "multiclass" else "")
    hint = f"The outliers are {ORIGINS[origin]}." if origin in ORIGINS else ""
    return section("Source", html.Div(lines, className="source"), *loading_line(entry, atlas), hint=hint)
