"""Several problems at once."""

from dash import html
from dash.development.base_component import Component

from occdash.tables.table import counted
from occdash.web.map.components import button, data, does, facts, icon, link_button, section, sets
from occdash.web.map.panels.pieces import heading, medians, standings
from occdash.web.map.panels.suites import selection_buttons
from occdash.web.map.scene import Scene


def selection(scene: Scene) -> list[Component]:
    """assets/pages/explorer/panel.js counts and lists the problems, so that a saved page can do so for any."""
    ids = scene.view.select
    subjects = scene.subjects(ids)
    entries = [subject.entry for subject in subjects if subject.entry]
    parts: list[Component] = [heading("Selection", "Shift-click a point to add it or take it out.", select=[])]
    if scene.live:
        export = button([icon("download"), "Export as CSV"], "small", **does("export"), **data(format="selection"))
        buttons = [export, *selection_buttons(entries)]
        if len(subjects) == len(ids) == 2:
            comparing = sets(select=ids[:1], compare=ids[1])
            buttons.insert(0, button([icon("compare"), "Compare the two"], "small primary", **comparing))
        parts.append(html.Div(buttons, className="row"))
    if entries:
        families = counted(len({entry.family for entry in entries}), "family", "families")
        hint = f"Over the atlas's problems among them, from {families}, each counted once."
        more = link_button("The few that cover them, and how they differ", **sets(panel="detectors", detector=""))
        parts.append(facts(medians([subject.profile for subject in subjects])))
        parts.append(section("Which detectors do best here", standings(entries), more, hint=hint))
    return [*parts, section("In the selection", html.Ul(className="items", **data(shows="selected")))]
