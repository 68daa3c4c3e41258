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
from occdash.web.map.playground.pieces import playground_link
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
    tour = [tour_link(1, tour_atlas, [icon("play"), "Take the tour"], "button")] if tour_atlas else []
    leaders = [
        standings(scene.map.entries, 5),
        link_button(f"All {len(scene.atlas.detectors)} detectors", **sets(panel="detectors", detector="")),
    ]
    return [
        *(note(text, "warning") for text in scene.atlas.warnings),
        *_on_the_map(scene),
        html.Div(intro, className="stack section"),
        reading(scene, html.Div([*tour, playground_link("button", "Open the playground")], className="row")),
        region_list(scene),
        section("Best all round on this atlas", *leaders),
    ]


def reading(scene: Scene, *more: Component) -> html.Section:
    def arrow(name: str) -> html.Span:
        turn = "0rad" if len(scene.directions[name].slope) > 2 else scene.heading(name)
        return html.Span("→", className="glyph", style={"rotate": turn, "alignSelf": "flex-start"})

    lines = [
        html.P([arrow(name), html.Span([html.Strong(f"{title}. "), meaning])], className="lettered")
        for name, (title, meaning) in _MEANINGS.items()
        if name in scene.directions
    ]
    point = html.Span(
        [
            html.Strong(f"A {'picture' if scene.view.gallery else 'point'} is a problem: "),
            "a table's normal rows (the targets) against its odd ones (the outliers). Click one for its details",
            ", and zoom in for more." if scene.view.gallery else ".",
        ]
    )
    lines.insert(0, html.P([html.Span("●", className="glyph"), point], className="lettered"))
    return section("Reading the map", *lines, *more)


def _on_the_map(scene: Scene) -> list[html.Section]:
    view, items, undrawn = scene.view, [], []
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
        if scene.path(name):
            items.append(html.Li([star, problem_button(subject, scene.name(subject), QUESTIONS[vary]), remove]))
        else:
            why, remedy = _undrawn(scene, name)
            label = problem_button(subject, scene.name(subject), f"{why} · {QUESTIONS[vary]}")
            undrawn.append(html.Li([label, *remedy, remove]))
    lists = {"Added to the map": items, "Traces that are not drawn": undrawn}
    return [section(title, html.Ul(listed, className="items")) for title, listed in lists.items() if listed]


def _undrawn(scene: Scene, name: str) -> tuple[str, list[Component]]:
    """Why a trace has no path here, and a button that helps."""
    running = scene.traces[name]
    if running is None or running.job.stopped:
        start = button("Run", "small", **does("startTrace"), **data(trace=name))
        return "Not run on this atlas" if running is None else running.job.summary, [start]
    if running.job.active or running.trace is None or running.trace.map == scene.map.name:
        return running.job.summary if running.job.active else "No step has a position", []
    return f"On the {running.trace.map} map", [button("Show", "small", **sets(map=running.trace.map))]
