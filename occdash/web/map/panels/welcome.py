"""What the details show while nothing is selected: how to read the map, and what to do next."""

from dash import html
from dash.development.base_component import Component

from occdash.comparison.leads import LEAD_STEPS
from occdash.tables.table import counted
from occdash.web import formatting
from occdash.web.map.components import (
    aria,
    button,
    chooses,
    data,
    does,
    icon,
    icon_button,
    link_button,
    note,
    section,
    sets,
)
from occdash.web.map.marks import path_colour
from occdash.web.map.panels.own_tables import own_tables
from occdash.web.map.panels.pieces import problem_button, standings
from occdash.web.map.panels.regions import region_list
from occdash.web.map.panels.tour import tour_link
from occdash.web.map.panels.uploads import upload_action
from occdash.web.map.panels.what_if import QUESTIONS
from occdash.web.map.playground.pieces import playground_link
from occdash.web.map.scene import Scene
from occdash.web.map.view import leads_of

_MEANINGS = {
    "mean_auc": ("Class overlap.", "Where outliers overlap with the normal rows, no detector tells them apart well."),
    "sample_size": ("Sample size.", "With more normal rows for each feature, detectors have more to learn from."),
}
_BY_CONSTRUCTION = "On this map difficulty is an axis by construction. The paper's map has to find it unaided. "


def welcome(scene: Scene) -> list[Component]:
    leaders = [
        standings(scene.map.entries, 5),
        link_button(f"All {len(scene.atlas.detectors)} detectors", **sets(panel="detectors", detector="")),
    ]
    return [
        *(note(text, "warning") for text in scene.atlas.warnings),
        *([own_tables(scene)] if len(scene.uploads) > 1 else []),
        *_on_the_map(scene),
        *_compared(scene),
        html.Div(_invitation(scene) if scene.live else _origin(scene), className="stack section"),
        _reading(scene),
        region_list(scene),
        section("Best all round on this atlas", *leaders),
    ]


def _invitation(scene: Scene) -> list[Component]:
    pitch = (
        "Upload a table to see which of its rows are suspect, which detector to use, and where it lands among "
        f"{len(scene.atlas.entries):,} other problems. It helps if you know some rows to be normal, but you need not."
    )
    actions = [
        button([icon("upload"), "Place your data"], "primary", **upload_action("open")),
        button("Try an example", **upload_action("example")),
    ]
    title = html.H2("Which outlier detector suits your data?")
    return [title, html.P(pitch, className="muted"), html.Div(actions, className="row")]


def _origin(scene: Scene) -> list[Component]:
    title = html.H2(f"A map of {len(scene.map.entries):,} one-class problems")
    return [title, html.P(f"The atlas {scene.atlas.name}, saved from occdash.", className="muted")]


def _reading(scene: Scene) -> html.Section:
    def line(glyph: str, lead: str, text: str) -> html.P:
        words = html.Span([html.Strong(lead), f" {text}"])
        return html.P([html.Span(glyph, className="glyph", **aria(hidden="true")), words], className="lettered")

    what = "a table's normal rows against its outliers. Click one for its details"
    parts: list[Component] = [
        line("●", "A picture is a problem:", f"{what}, and zoom in for more.")
        if scene.view.gallery
        else line("●", "A point is a problem:", f"{what}."),
        *(line("↔↕"[edge.axis], *_MEANINGS[edge.quantity]) for edge in scene.layout.edges),
    ]
    if scene.map.name == "unfolded":
        parts.append(
            html.P([_BY_CONSTRUCTION, link_button("Show the paper's map.", **sets(map="all-rows"))], className="hint")
        )
    if scene.live:
        tour = tour_link(1, [icon("play"), "Take the tour"], "button")
        parts.append(html.Div([tour, playground_link("button", "Open the playground")], className="row"))
    return section("Reading the map", *parts)


def _compared(scene: Scene) -> list[html.Section]:
    """For someone who was sent a comparison, and has not seen its report."""
    least = min(map(abs, LEAD_STEPS))
    sections = []
    for colour, found in leads_of(scene.view, scene.atlas).items():
        ahead = sum(lead >= least for lead in found.by_id.values())
        behind = sum(lead <= -least for lead in found.by_id.values())
        words = (
            f"It was run on {counted(len(found.by_id), 'problem')}, where {found.rival} ranks best of the atlas's "
            f"detectors. It leads {found.rival} by {least} of AUC or more on {ahead:,}, and trails as far on "
            f"{behind:,}."
        )
        colouring = html.Div(button("Colour the map by its lead", **chooses(colour=colour)))
        sections.append(section(f"A new detector: {found.plugin}", html.P(words), colouring))
    return sections


def _on_the_map(scene: Scene) -> list[html.Section]:
    view, items, undrawn = scene.view, [], []
    for upload in scene.uploads.values() if len(scene.uploads) == 1 else ():
        detail = formatting.sizes(upload.placement.profile) if upload.placement else upload.job.summary
        remove = icon_button("close", f"Take {upload.name} off the map", **does("hideUpload"), **data(id=upload.id))
        cells = [html.Span("★", className="glyph upload"), problem_button(upload.id, upload.name, detail)]
        items.append(html.Li([*cells, remove if scene.live else None]))
    for name in view.traces:
        subject, _, vary = name.rpartition(":")
        star = html.Span("★", className="glyph", style={"color": path_colour(scene, name)})
        remove = icon_button(
            "close",
            f"Take this trace of {scene.name(subject)} off the map",
            **sets(traces=[other for other in view.traces if other != name]),
        )
        if scene.path(name):
            label = problem_button(subject, scene.name(subject), QUESTIONS[vary])
            items.append(html.Li([star, label, remove if scene.live else None]))
        else:
            why, remedy = _undrawn(scene, name)
            label = problem_button(subject, scene.name(subject), f"{why} · {QUESTIONS[vary]}")
            undrawn.append(html.Li([label, *remedy, remove if scene.live else None]))
    lists = {"Added to the map": items, "Traces that are not drawn": undrawn}
    return [section(title, html.Ul(listed, className="items")) for title, listed in lists.items() if listed]


def _undrawn(scene: Scene, name: str) -> tuple[str, list[Component]]:
    """Why a trace has no path here, and a button that helps."""
    running = scene.traces[name]
    if running is None or (running.job.stopped and scene.live):
        start = button("Run", "small", **does("startTrace"), **data(trace=name))
        return "Not run on this atlas" if running is None else running.job.summary, [start]
    if running.job.active or running.trace is None or running.trace.map == scene.map.name:
        return running.job.summary if running.job.active else "No step has a position", []
    return f"On the {running.trace.map} map", [button("Show", "small", **sets(map=running.trace.map))]
