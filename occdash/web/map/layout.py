"""The page's frame. assets/03-page.css arranges it."""

from collections.abc import Mapping

from dash import html

from occdash.atlas.atlas import Atlas
from occdash.web.map.components import aria, does, link_button
from occdash.web.map.exports import export_machinery
from occdash.web.map.panels.header import header
from occdash.web.map.panels.side import side_panel
from occdash.web.map.panels.stage import stage
from occdash.web.map.panels.table import table_drawer
from occdash.web.map.panels.uploads import upload_machinery
from occdash.web.map.stores import stores


def page(atlases: Mapping[str, Atlas]) -> html.Div:
    offline = html.Div(
        ["The server did not answer, so the page may be out of date. ", link_button("Reload", **does("reload"))],
        id="offline",
        className="note error offline",
        role="alert",
        hidden=True,
    )
    return html.Div(
        [
            header(atlases),
            html.Main([stage(), side_panel(), table_drawer()]),
            offline,
            html.Button(id="cue", className="cue", hidden=True, **does("goToPanel")),
            html.Div(id="notices", className="notices", role="status", **aria(live="polite")),
            html.Div([*stores(), *export_machinery(), upload_machinery()], className="machinery"),
        ],
        className="page",
    )
