"""Opening links, and changing the view from the server."""

from dash import Dash, Input, Output, set_props

from occdash.arrays import Json
from occdash.web.map.stores import CHANGE, FILTERS, LINK, OPENED, SIGNALS
from occdash.web.map.view import VERSION, View, read_link
from occdash.web.server.workspace import Workspace


def change_view(notice: str = "", *, new_step: bool = False, **changes: object) -> None:
    """From within a callback, have the browser change the view and show a notice. `new_step` is one in its history."""
    set_props(CHANGE, {"data": {"changes": changes, "notice": notice, "newStep": new_step}})


def register(app: Dash, workspace: Workspace) -> None:
    settings = {"version": VERSION, "defaults": View("").to_json(), "signals": SIGNALS, "filters": FILTERS}

    @app.callback(Output(OPENED, "data"), Input(LINK, "data"))
    def read(link: Json) -> Json:
        def has_upload(upload: str, atlas: str) -> bool:
            return bool(workspace.placed(upload, atlas))

        opened = read_link(link["query"], workspace.atlases, has_upload, switched=link.get("switched", False))
        return {"view": opened.view.to_json(), "notices": opened.notices, "settings": settings, "at": link["at"]}

    app.clientside_callback("() => occdash.start()", Input("map-frame", "id"), prevent_initial_call=False)
    app.clientside_callback("(opened) => occdash.receive(opened)", Input(OPENED, "data"))
    app.clientside_callback("(change) => occdash.obey(change)", Input(CHANGE, "data"))
