"""What the details show while nothing is selected: how to read the map, and what to do next."""

from dash import html
from dash.development.base_component import Component

from occdash.atlas.atlas import Atlas
from occdash.web.map import formatting
from occdash.web.map.components import button, data, does, icon, icon_button, link_button, note, section, sets
from occdash.web.map.figures.overlays import path_colour
from occdash.web.map.panels.pieces import problem_button, standings
from occdash.web.map.panels.regions import region_list
from occdash.web.map.panels.tour import tour_link
from occdash.web.map.panels.uploads import upload_action
from occdash.web.map.panels.what_if import QUESTIONS
from occdash.web.map.scene import Scene

_MEANINGS = {
    "sample_size": ("Larger sample size", "More target rows for each feature, so detectors have more to learn from."),
    "mean_auc": ("Higher mean AUC", "Outliers overlap less with the targets, so detectors tell them apart better."),
}


def welcome(scene: Scene, tour_atlas: Atlas | None) -> list[Component]:
    pitch = (
        "Upload a table to see which of its rows are suspect, which detector to use, and where it lands among "
        f"{len(scene.atlas.entries):,} other problems. It helps if you know some rows to be normal, but you need not."
    )
    actions: list[Component] = [
        button([icon("upload"), "Place your data"], "primary", **upload_action("open")),
        button("Try an example", **upload_action("example")),
    ]
    intro = [
        html.H2("Which outlier detector suits your data?"),
        html.P(pitch, className="muted"),
        html.Div(actions, className="row"),
    ]
    leaders = [
        standings(scene.map.entries, 5),
        link_button(f"All {len(scene.atlas.detectors)} detectors", **sets(panel="detectors", detector="")),
    ]
    return [
        *(note(text, "warning") for text in scene.atlas.warnings),
        *_on_the_map(scene),
        html.Div(intro, className="stack section"),
        _reading(scene, tour_atlas),
        region_list(scene),
        section("Best all round on this atlas", *leaders),
    ]


def _reading(scene: Scene, tour_atlas: Atlas | None) -> html.Section:
    lines = [
        html.P(
            [html.Span("→", className="glyph"), html.Span([html.Strong(f"{title}. "), meaning])], className="lettered"
        )
        for name, (title, meaning) in _MEANINGS.items()
        if name in scene.directions
    ]
    point = html.Span(
        [
            html.Strong("A point is a problem: "),
            "a table's normal rows (the targets) against its odd ones (the outliers). Click one for its details.",
        ]
    )
    lines.insert(0, html.P([html.Span("●", className="glyph"), point], className="lettered"))
    tour = [html.Div(tour_link(1, tour_atlas, [icon("play"), "Take the tour"], "button"))] if tour_atlas else []
    return section("Reading the map", *lines, *tour)


def _on_the_map(scene: Scene) -> list[html.Section]:
    view, items = scene.view, []
    for upload in scene.uploads.values():
        detail = formatting.sizes(upload.placement.profile) if upload.placement else upload.job.summary
        remove = icon_button("close", f"Take {upload.name} off the map", **does("hideUpload"), **data(id=upload.id))
        items.append(
            html.Li([html.Span("★", className="glyph upload"), problem_button(upload.id, upload.name, detail), remove])
        )
    for name in view.traces:
        subject, _, vary = name.rpartition(":")
        star = html.Span("★", className="glyph", style={"color": path_colour(scene, name)})
        remove = icon_button(
            "close",
            f"Take this trace of {scene.name(subject)} off the map",
            **sets(traces=[other for other in view.traces if other != name]),
        )
        items.append(html.Li([star, problem_button(subject, scene.name(subject), QUESTIONS[vary]), remove]))
    return [section("Added to the map", html.Ul(items, className="items"))] if items else []
