"""Several problems at once."""

from dash import html
from dash.development.base_component import Component

from occdash.tables.table import counted
from occdash.web.map import formatting
from occdash.web.map.components import button, data, does, facts, icon, section, sets
from occdash.web.map.panels.pieces import heading, medians, problem_button, standings
from occdash.web.map.panels.suites import selection_buttons
from occdash.web.map.scene import Scene

_LISTED = 8


def selection(scene: Scene) -> list[Component]:
    ids = scene.view.select
    subjects = scene.subjects(ids)
    entries = [subject.entry for subject in subjects if subject.entry]
    families = counted(len({entry.family for entry in entries}), "family", "families")
    buttons = [button([icon("download"), "Export as CSV"], "small", **does("export"), **data(format="selection"))]
    if len(subjects) == len(ids) == 2:
        buttons.insert(
            0, button([icon("compare"), "Compare the two"], "small primary", **sets(select=ids[:1], compare=ids[1]))
        )
    parts: list[Component] = [
        heading(f"{len(ids):,} problems", "Shift-click a point to add it or take it out.", select=[]),
        html.Div([*buttons, *selection_buttons(entries)], className="row"),
    ]
    if entries:
        figures = facts(medians([subject.profile for subject in subjects]))
        hint = f"Over the atlas's problems among them, from {families}, each counted once."
        parts += [figures, section("Which detectors do best here", standings(entries), hint=hint)]
    items = [
        html.Li(problem_button(subject.id, subject.name, formatting.sizes(subject.profile)))
        for subject in subjects[:_LISTED]
    ]
    more = f"The first {_LISTED}; the table marks them all." if len(subjects) > _LISTED else ""
    return [*parts, section("In the selection", html.Ul(items, className="items"), hint=more)]
