"""The dashboard's callbacks. The browser owns the view, and puts its questions through assets/pages/map/dash.js.

Each channel is a store for the question, a callback, and a store for the answer. Dash drops a question that is still
under way when the next comes on the same channel, so the page never shows an answer that is out of date.
"""

from collections.abc import Callable

from dash import Dash, Input, Output, dcc

from occdash.arrays import Json
from occdash.errors import InputError
from occdash.web.assets import main_module
from occdash.web.map.exports import export
from occdash.web.map.parts import PARTS
from occdash.web.map.scene import Scene, find_trace
from occdash.web.map.view import read_link
from occdash.web.server.workspace import Workspace

Answering = Callable[[Json, Workspace], Json]


def _read_link(question: Json, workspace: Workspace) -> Json:
    def has_upload(upload: str, atlas: str) -> bool:
        return bool(workspace.placed(upload, atlas))

    opened = read_link(question["query"], workspace.atlases, has_upload, switched=question["switched"])
    return {"view": opened.view.to_json(), "notices": opened.notices}


def _make_parts(question: Json, workspace: Workspace) -> Json:
    scene = Scene.of(question["view"], workspace)
    return {name: PARTS[name].make(scene) for name in question["names"]}


def _start_trace(question: Json, workspace: Workspace) -> Json:
    atlas = Scene.of(question["view"], workspace).view.atlas
    subject, _, vary = question["trace"].rpartition(":")
    try:
        found = find_trace(question["trace"], atlas, workspace)
        if found is None or found.job.stopped:
            workspace.start_trace(subject, vary, atlas)
    except InputError as error:
        return {"refusal": str(error)}
    return {}


def _export(question: Json, workspace: Workspace) -> Json:
    return export(Scene.of(question["view"], workspace), question)


_CHANNELS: dict[str, Answering] = {
    "link": _read_link,
    "map": _make_parts,
    "panel": _make_parts,
    "trace": _start_trace,
    "export": _export,
}


def stores() -> list[dcc.Store]:
    return [dcc.Store(id=f"{channel}-{side}") for channel in _CHANNELS for side in ("question", "answer")]


def register(app: Dash, workspace: Workspace) -> None:
    for channel, answering in _CHANNELS.items():
        _connect(app, workspace, channel, answering)
    # The page's script works on the frame, so it starts once Dash has drawn that.
    script = app.get_asset_url(main_module("map"))
    app.clientside_callback(f"() => {{ import({script!r}); }}", Input("map-frame", "id"), prevent_initial_call=False)


def _connect(app: Dash, workspace: Workspace, channel: str, answering: Answering) -> None:
    @app.callback(Output(f"{channel}-answer", "data"), Input(f"{channel}-question", "data"))
    def answer(question: Json) -> Json:
        return {"channel": channel, "number": question["number"], "answer": answering(question, workspace)}

    deliver = "(detail) => { document.dispatchEvent(new CustomEvent('dash-answer', { detail })); }"
    app.clientside_callback(deliver, Input(f"{channel}-answer", "data"))
