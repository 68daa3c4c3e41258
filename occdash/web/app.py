"""The dashboard, put together."""

from importlib.resources import files
from pathlib import Path

from dash import Dash

from occdash import paths
from occdash.web.attach import attach
from occdash.web.map import cards, exports, links
from occdash.web.map.layout import page
from occdash.web.map.panels import header, side, stage, table, toolbar, tour, what_if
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
    app = Dash(
        __name__,
        title="occdash",
        description="A map of one-class datasets: see where yours lands, and which detector to use.",
        update_title=None,
        assets_folder=str(paths.shipped("assets")),
        assets_path_ignore=["^table$", "^playground$", "^saved$"],  # those pages have their own
        index_string=_text("index.html").replace("{%head%}", _text("table/templates/head.html")),
        url_base_pathname=f"/{prefix.strip('/')}/".replace("//", "/"),
        suppress_callback_exceptions=True,  # the panels' components come and go
        prevent_initial_callbacks=True,
        add_log_handler=False,
    )
    app.layout = page(workspace.atlases)
    for part in (links, cards, header, toolbar, stage, side, what_if, table, tour, exports):
        part.register(app, workspace)
    attach(app, workspace)
    return app


def _text(file: str) -> str:
    return files("occdash.web").joinpath(file).read_text(encoding="utf-8")
