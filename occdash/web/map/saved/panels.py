"""The panel of a saved page. The faces that there are few of are the dashboard's, drawn ahead."""

from dash import html
from dash.development.base_component import Component

from occdash.arrays import Json
from occdash.atlas.descriptions import description
from occdash.atlas.fold import fold_at
from occdash.web.map import formatting
from occdash.web.map.components import note, section
from occdash.web.map.figures.overlays import path_colour
from occdash.web.map.panels.about import about
from occdash.web.map.panels.comparison import comparison
from occdash.web.map.panels.filters import NO_FILTERS
from occdash.web.map.panels.pieces import heading, problem_button
from occdash.web.map.panels.problem import figures_of
from occdash.web.map.panels.regions import one_region, region_list
from occdash.web.map.panels.suites import suite_report
from occdash.web.map.panels.welcome import reading
from occdash.web.map.panels.what_if import QUESTIONS
from occdash.web.map.saved.markup import markup
from occdash.web.map.scene import Scene, Subject

_BEST_SHOWN = 4


def welcome(scene: Scene) -> list[Component]:
    title = f"A map of {len(scene.map.entries):,} one-class problems"
    return [
        heading(title, f"The {scene.map.name} map of the atlas {scene.atlas.name}, saved from occdash."),
        *(note(text, "warning") for text in scene.atlas.warnings),
        *_added(scene),
        reading(scene),
        region_list(scene),
    ]


def faces(scene: Scene) -> Json:
    """By the view's `panel`, or by what the details show."""
    whole = scene.with_view(**NO_FILTERS)
    found: dict[str, object] = {"about": about(scene)}
    for region in scene.map.grid:
        found[f"region:{region.id}"] = one_region(whole.with_view(region=region.id), region)
    if scene.suite and scene.suite.suite.entries:
        found["suites"] = suite_report(scene, scene.suite)
    if scene.view.compare:
        found[f"compare:{','.join(scene.picked)}"] = comparison(scene, *scene.subjects(scene.picked))
    return {name: markup(face) for name, face in found.items()}


def details(scene: Scene, subject: Subject) -> Json:
    """What assets/saved/panel.js says of a problem, beside its card."""
    profile, entry, row = subject.profile, subject.entry, scene.map.index.get(subject.id)
    nearest = scene.neighbours(subject, None if row is None else scene.map.distances[row])
    region, fold = scene.region_of(subject.id), fold_at(scene.map, profile, nearest)
    aucs = [(name, round(auc, 3)) for name, auc in profile.auc_by_detector.items() if auc is not None]
    return {
        "about": entry.domain if entry else "A table that was placed on the map",
        "told": description(profile),
        "figures": {label: markup(value) for label, value in figures_of(profile).items()},
        "region": region and [region.id, region.name, ""],
        "best": sorted(aucs, key=lambda pair: -pair[1])[:_BEST_SHOWN],
        "nearest": [(scene.map.index[near.id], round(near.distance, 3)) for near in nearest],
        "fold": str(fold or ""),
        "source": [text for text in (entry.credit, entry.licence) if text] if entry else [],
    }


def _added(scene: Scene) -> list[html.Section]:
    items = [
        html.Li(
            [
                html.Span("★", className="glyph upload"),
                problem_button(upload.id, upload.name, formatting.sizes(upload.profile)),
            ]
        )
        for upload in scene.subjects(scene.uploads)
    ]
    parts: list[Component] = [html.Ul(items, className="items")] if items else []
    for name, running in scene.traces.items():
        subject, _, vary = name.rpartition(":")
        star = html.Span("★", className="glyph", style={"color": path_colour(scene, name)})
        verdict = running.trace.verdict if running and running.trace else None
        words = [html.Strong(f"{scene.name(subject)}: {QUESTIONS[vary].lower()}. "), verdict]
        parts.append(html.P([star, html.Span(words)], className="lettered"))
    return [section("Added to the map", *parts)] if parts else []
