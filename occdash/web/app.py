"""The dashboard, put together."""

from importlib.resources import files
from pathlib import Path

from dash import Dash

from occdash import paths
from occdash.web.assets import linked_head
from occdash.web.attach import attach
from occdash.web.map import callbacks
from occdash.web.map.page import live_page
from occdash.web.server.workspace import Workspace


def create_app(
    atlas: str | Path | None = None, data_dir: Path | None = None, prefix: str = "/", jobs: int = -1
) -> Dash:
    """The dashboard; its `server` is the WSGI application.

    `atlas` is a name or a folder, and becomes the default beside the shipped atlases. `data_dir` holds the catalogue's
    tables, for traces. `prefix` is the path under which the page is served, such as /occdash/. `jobs` counts the
    processes that each job may use.
    """
    workspace = Workspace.open(atlas, data_dir, jobs)
    prefix = f"/{prefix.strip('/')}/".replace("//", "/")
    index = files("occdash.web").joinpath("index.html").read_text(encoding="utf-8")
    app = Dash(
        __name__,
        title="occdash",
        description="A map of one-class datasets: see where yours lands, and which detector to use.",
        update_title=None,
        assets_folder=str(paths.shipped("assets")),
        include_assets_files=False,  # Each page has its own.
        index_string=index.replace("{%head%}", linked_head("map", prefix, runs=False)),
        url_base_pathname=prefix,
        prevent_initial_callbacks=True,
        add_log_handler=False,
    )
    app.layout = live_page(workspace.atlases, callbacks.stores())
    callbacks.register(app, workspace)
    attach(app, workspace)
    return app
