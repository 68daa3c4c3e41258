"""The table, the selection and G as CSV. The browser exports the figure itself."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from dash import Dash, Input, Output, State, dcc, no_update
from dash.development.base_component import Component

from occdash.arrays import Json
from occdash.data.export import to_csv
from occdash.web.links import change_view
from occdash.web.rows import summary_row
from occdash.web.scene import Scene, Subject
from occdash.web.server.workspace import Workspace
from occdash.web.stores import VIEW


def export_machinery() -> list[Component]:
    return [dcc.Store(id="export-wanted"), dcc.Download(id="export")]


def problems_frame(scene: Scene, ids: Iterable[str]) -> pd.DataFrame:
    """A row for each problem, with its position on the scene's map and each detector's AUC."""
    return pd.DataFrame([_full_row(scene, subject) for subject in scene.subjects(ids)], dtype=object)


def distances_frame(scene: Scene) -> pd.DataFrame:
    """G between all the problems of the map. The columns are the rows' ids, in the same order."""
    entries = scene.map.entries
    ids = [entry.id for entry in entries]
    names = pd.DataFrame({"id": ids, "name": [entry.name for entry in entries]})
    return pd.concat([names, pd.DataFrame(scene.map.distances.round(6), columns=ids)], axis=1)


def _full_row(scene: Scene, subject: Subject) -> Json:
    xy, xyz = scene.position(subject.id, 2) or (None,) * 2, scene.position(subject.id, 3) or (None,) * 3
    position = dict(zip(("x", "y", "axis_1", "axis_2", "axis_3"), (*xy, *xyz), strict=True))
    aucs = {f"auc_{name}": auc for name, auc in subject.profile.auc_by_detector.items()}
    return summary_row(subject) | {"family": subject.entry and subject.entry.family} | position | aucs


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(Output("export", "data"), Input("export-wanted", "data"), State(VIEW, "data"))
    def export(wanted: Json, view: Json) -> Any:
        scene, what = Scene.of(view, workspace), wanted["format"]
        if what == "distances":
            frame = distances_frame(scene)
        elif what == "selection":
            frame = problems_frame(scene, scene.view.select)
        else:
            frame = problems_frame(scene, [*scene.view.uploads, *(entry.id for entry in scene.matching_entries)])
        if frame.empty:
            change_view("Select some problems first." if what == "selection" else "No problem passes the filters.")
            return no_update
        # The byte-order mark makes Excel read the names as UTF-8.
        return {"content": "\ufeff" + to_csv(frame), "filename": f"occdash-{what}.csv", "type": "text/csv"}
