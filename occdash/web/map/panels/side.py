"""The panel beside the map, and which of its faces it shows."""

from collections.abc import Sequence
from typing import Any

from dash import Dash, Input, Output, State, dcc, html, no_update, set_props
from dash.development.base_component import Component

from occdash.arrays import Json
from occdash.web.map.components import aria, chooses, data, section
from occdash.web.map.figures.patches import checksum
from occdash.web.map.panels import problem
from occdash.web.map.panels.about import about
from occdash.web.map.panels.comparison import comparison
from occdash.web.map.panels.detectors import all_detectors, one_detector
from occdash.web.map.panels.filters import filters
from occdash.web.map.panels.jobs import REVISION
from occdash.web.map.panels.regions import one_region
from occdash.web.map.panels.selection import selection
from occdash.web.map.panels.suites import loading_line, suites
from occdash.web.map.panels.tour import TOUR_ATLAS
from occdash.web.map.panels.uploads import upload_status
from occdash.web.map.panels.welcome import welcome
from occdash.web.map.panels.what_if import what_if
from occdash.web.map.scene import Scene
from occdash.web.map.stores import PANEL_CHANGED, VIEW
from occdash.web.map.view import PANELS
from occdash.web.server.workspace import Workspace

_DRAWN = "panel-drawn"
_TABS = {
    "details": "Details",
    "detectors": "Detectors",
    "filters": "Filters",
    "suites": "Suites",
    "about": "How it works",
}

# Parts of a problem's details that follow a running job, by their ids. They are redrawn alone, so that the controls
# round them keep their values.
LiveParts = dict[str, Any]


def side_panel(panels: Sequence[str] = PANELS) -> html.Aside:
    tabs = [html.Button(_TABS[name], className=name, **chooses(panel=name)) for name in panels]
    panel = html.Div(
        id="panel", className="panel", tabIndex=0, role="region", **data(keeps_focus=""), **aria(label="Panel")
    )
    return html.Aside(
        [html.Nav(tabs, className="tabs", **aria(label="Panels")), panel, dcc.Store(id=_DRAWN)], className="side"
    )


def _content(scene: Scene, workspace: Workspace) -> list[Component]:
    """Of every face but that of one problem."""
    view = scene.view
    if view.panel == "about":
        return about(scene)
    if view.panel == "filters":
        return filters(scene)
    if view.panel == "suites":
        return suites(scene)
    if view.panel == "detectors":
        return one_detector(scene, view.detector) if view.detector else all_detectors(scene)
    if scene.region and not view.select:
        return one_region(scene, scene.region)
    if not view.select:
        return welcome(scene, workspace.atlases.get(TOUR_ATLAS))
    if len(view.select) > 1:
        return selection(scene)
    return comparison(scene, *scene.subjects([*view.select, view.compare]))


def _live_parts(scene: Scene) -> LiveParts:
    """Empty unless the panel shows one problem."""
    view = scene.view
    if view.panel != "details" or len(view.select) != 1 or len(scene.subjects([*view.select, view.compare])) == 2:
        return {}
    upload = scene.uploads.get(view.select[0])
    parts: LiveParts = {"upload-status": upload_status(upload, view.atlas)} if upload else {}
    for subject in scene.subjects(view.select):
        parts["what-if"] = what_if(scene, subject)
    return parts


def _details(scene: Scene, live: LiveParts, workspace: Workspace) -> list[Component]:
    [subject_id] = scene.view.select
    parts: list[Component] = [problem.problem_heading(scene, subject_id)]
    if subject_id in scene.uploads:
        parts.append(html.Div(live["upload-status"], id="upload-status"))
    for subject in scene.subjects([subject_id]):
        parts += problem.overview_of(scene, subject)
        hint = "Change the problem step by step, and follow it across the map from a star through circles."
        parts += [
            problem.detector_aucs(subject.profile),
            *problem.nearest(scene, subject),
            section("What if", html.Div(live["what-if"], id="what-if", className="stack"), hint=hint),
        ]
        if subject.entry:
            parts.append(problem.source(subject.entry, *loading_line(subject.entry, scene.atlas)))
        parts.insert(1, problem.shortcuts(parts))
    return parts


def _still_parts(scene: Scene) -> int:
    """A checksum of all that a problem's details depend on, apart from their live parts."""
    view = scene.view
    uploads = [
        (
            upload.id,
            upload.name,
            upload.job.status,
            upload.portrait_shared,
            upload.placement and upload.placement.position.xy if upload.id in view.select else bool(upload.placement),
        )
        for upload in scene.uploads.values()
    ]
    return checksum([view.atlas, view.map, view.select, view.others, view.real, uploads])


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        Output("panel", "children"),
        Output(_DRAWN, "data"),
        Input(PANEL_CHANGED, "data"),
        Input(REVISION, "data"),
        State(VIEW, "data"),
        State(_DRAWN, "data"),
    )
    def show(signal: Json | None, _revision: str, view: Json, drawn: Json | None) -> Any:
        if signal is None:
            return no_update
        scene = Scene.of(view, workspace)
        live = _live_parts(scene)
        content = None if live else _content(scene, workspace)
        now = {"whole": _still_parts(scene) if live else checksum(content)} | {
            name: checksum(part) for name, part in live.items()
        }
        if drawn and drawn["whole"] == now["whole"]:
            for name in live:
                if drawn[name] != now[name]:
                    set_props(name, {"children": live[name]})
            return no_update, now
        subject = checksum(
            [scene.view.panel, scene.view.detector, scene.view.select or scene.view.region, scene.view.compare]
        )
        return html.Div(content or _details(scene, live, workspace), **data(subject=subject)), now
