"""Taking the view away: as a page, as a picture, or the table, the selection and G as CSV."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from dash import Dash, Input, Output, State, dcc, no_update, set_props
from dash.development.base_component import Component

from occdash.api.exporting import entry_record, placed_record, records_frame
from occdash.arrays import Json
from occdash.atlas.atlas import Identity
from occdash.atlas.summary import best_detectors
from occdash.errors import InputError
from occdash.tables.export import to_csv
from occdash.web.map.figures.picture import picture
from occdash.web.map.links import change_view
from occdash.web.map.rows import sorted_rows
from occdash.web.map.saved.contents import only_drawn
from occdash.web.map.saved.page import saved_page
from occdash.web.map.scene import Scene, Subject
from occdash.web.map.stores import VIEW
from occdash.web.server.workspace import Workspace


def export_machinery() -> list[Component]:
    return [dcc.Store(id="export-wanted"), dcc.Download(id="export"), dcc.Store(id="picture")]


def problems_frame(scene: Scene, ids: Iterable[str]) -> pd.DataFrame:
    """The columns of `occdash export` for some problems and uploads, and then the best detector."""
    if not (subjects := scene.subjects(ids)):
        return pd.DataFrame()
    frame = records_frame(_record(scene, subject) for subject in subjects)
    frame["best_detector"] = [", ".join(best_detectors(subject.profile)) for subject in subjects]
    return frame


def distances_frame(scene: Scene) -> pd.DataFrame:
    """G between all the problems of the map. The columns are the rows' ids, in the same order."""
    entries = scene.map.entries
    ids = [entry.id for entry in entries]
    names = pd.DataFrame({"id": ids, "name": [entry.name for entry in entries]})
    return pd.concat([names, pd.DataFrame(scene.map.distances.round(6), columns=ids)], axis=1)


def _record(scene: Scene, subject: Subject) -> Json:
    if subject.entry:
        return entry_record(scene.map, subject.entry)
    identity = Identity(subject.id, subject.name, family="", domain="upload")
    return placed_record(scene.map, identity, subject.profile, scene.position(subject.id))


def _page(scene: Scene) -> Any:
    try:
        page = saved_page(scene)
    except InputError as error:
        change_view(str(error))
        return no_update
    held = [f"{one.name}{' with its portrait' * bool(one.portrait)}" for one in only_drawn(scene).uploads.values()]
    contents = f"the name and the results of {', '.join(held)}, but no rows" if held else "no upload"
    change_view(f"Saved. The file opens in any browser, and holds {contents}.")
    return {"content": page, "filename": f"occdash-{scene.atlas.name}.html", "type": "text/html"}


def register(app: Dash, workspace: Workspace) -> None:
    app.clientside_callback("(picture) => occdash.savePicture(picture)", Input("picture", "data"))

    @app.callback(Output("export", "data"), Input("export-wanted", "data"), State(VIEW, "data"))
    def export(wanted: Json, view: Json) -> Any:
        scene, what = Scene.of(view, workspace), wanted["format"]
        if what == "page":
            return _page(scene)
        if what in ("png", "svg"):
            scene = scene if wanted["webgl"] or len(scene.axes) == 2 else scene.with_view(axes="1,2")
            figure = picture(scene, wanted["size"], wanted["layers"], wanted["theme"])
            set_props("picture", {"data": wanted | {"figure": figure}})
            return no_update
        if what == "distances":
            frame = distances_frame(scene)
        else:
            ids = scene.view.select if what == "selection" else scene.listed
            frame = problems_frame(scene, [row["id"] for row in sorted_rows(scene, ids)])
        if frame.empty:
            change_view("Select some problems first." if what == "selection" else "No problem passes the filters.")
            return no_update
        # The byte-order mark makes Excel read the names as UTF-8.
        return {"content": "\ufeff" + to_csv(frame), "filename": f"occdash-{what}.csv", "type": "text/csv"}
