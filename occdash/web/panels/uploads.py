"""An upload's part of the page: the buttons that open the dialog, its status, and the sections under its details."""

from typing import Any

from dash import Dash, dcc, html

from occdash.data.table import counted
from occdash.web.components import aria, button, icon, link_button, note
from occdash.web.panels import advice, scoring
from occdash.web.panels.jobs import REVISION, job_status
from occdash.web.server.wording import without_flags
from occdash.web.server.workspace import UploadView, Workspace


def upload_buttons() -> html.Div:
    upload = button(
        [icon("upload"), html.Span(["Upload", html.Span(" a table", className="wide-only")])],
        "primary",
        **upload_action("open"),
    )
    own = button([icon("files"), html.Span("Your uploads", className="wide-only")], "quiet", **upload_action("list"))
    return html.Div([own, upload], className="row")


def upload_machinery() -> html.Div:
    """Goes into the layout once. assets/upload.js fills the dialog."""
    return html.Div(
        [
            dcc.Store(id=REVISION),
            dcc.Store(id=advice.CATCH_RATE),
            html.Dialog(id="upload-dialog", **aria(labelledby="upload-title")),
        ]
    )


def upload_status(placed: UploadView) -> html.Div:
    children: list[Any] = [job_status(placed.job)]
    if placed.provisional:
        children.append(html.P("The position is provisional: it settles as more folds finish.", className="hint"))
    change = link_button("Place a copy with other choices", **upload_action("copy", placed.id))
    if placed.target_names or placed.owned:
        children.append(html.P([_classes(placed), " ", change if placed.owned else None], className="hint"))
    children += [note(text) for text in placed.notes]
    if placed.placement and not placed.provisional:
        children += [note(text, "warning") for text in placed.placement.warnings]
    if placed.warnings:
        remarks = html.Ul([html.Li(without_flags(text)) for text in placed.warnings], className="reasons")
        summary = html.Summary(f"{counted(len(placed.warnings), 'remark')} on the table")
        children.append(html.Details([summary, remarks], className="more"))
    return html.Div(children, className="upload-status")


def upload_sections(placed: UploadView, workspace: Workspace, atlas_name: str) -> list[Any]:
    if placed.advice is None:
        return []
    detectors = workspace.atlases[atlas_name].detectors
    return [
        *advice.advice_sections(placed.advice, detectors),
        *scoring.scoring_sections(placed, placed.advice, workspace, atlas_name),
    ]


def register(app: Dash, workspace: Workspace) -> None:
    advice.register(app, workspace)
    scoring.register(app, workspace)


def upload_action(name: str, upload_id: str = "") -> dict[str, Any]:
    """Attributes that make a button run one of the actions of assets/upload.js."""
    return {"data-upload": name, "data-upload-id": upload_id}


def _classes(placed: UploadView) -> str:
    sides = {"Targets": placed.target_names, "Outliers": placed.outlier_names}
    return " ".join(f"{side}: {_few(names)}." for side, names in sides.items() if names)


def _few(names: tuple[str, ...], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
