"""An upload's part of the page: the buttons that open the dialog, and its status with the way to its own page."""

from typing import Any
from urllib.parse import urlencode

from dash import html

from occdash.notices import plainly
from occdash.reports.short_answer import ShortAnswer
from occdash.web.map.components import button, icon, note
from occdash.web.map.panels.jobs import job_status
from occdash.web.map.scene import Scene
from occdash.web.server.reader_messages import worth_saying
from occdash.web.server.workspace import UploadView


def upload_buttons() -> html.Div:
    upload = button(
        [icon("upload"), html.Span(["Upload", html.Span(" a table", className="wide-only")])],
        "primary",
        **upload_action("open"),
    )
    own = button([icon("files"), html.Span("Your uploads", className="wide-only")], "quiet", **upload_action("list"))
    return html.Div([own, upload], className="row")


def upload_status(scene: Scene, placed: UploadView) -> html.Div:
    children: list[Any] = [*_short_answer(scene, placed)]
    if scene.live:
        address = f"table/{placed.id}?{urlencode({'atlas': scene.view.atlas})}"
        words = "Open its page: suspect rows and advice" if placed.owned else "Open its page: advice and report"
        children += [html.Div(html.A(words, href=address, className="button primary")), job_status(placed.job)]
    if placed.provisional:
        children.append(html.P("The position is provisional: not all folds have finished.", className="hint"))
    if placed.target_names:
        children.append(html.P(_classes(placed), className="hint"))
    if placed.model_auc:
        children.append(html.P(f"{placed.model_auc}.", className="hint"))
    children += [note(text) for text in placed.notes]
    children += [note(plainly(text), "warning") for text in worth_saying(placed.all_warnings, placed.structure)]
    return html.Div(children, className="upload-status")


def _short_answer(scene: Scene, placed: UploadView) -> list[html.Div]:
    """For a table with labels. The large map stands for the small one. A saved page holds no column's name."""
    if not (placed.advice and placed.placement):
        return []
    names = (placed.target_names, placed.outlier_names)
    answer = ShortAnswer.of(placed.advice, placed.placement, scene.atlas, *names, names_columns=scene.live)
    return [
        html.Div(
            [html.H3(point.title), html.P(point.lead), html.Ul(list(map(html.Li, point.details)), className="hint")],
            className="point",
        )
        for point in (answer.points if answer else ())
    ]


def upload_action(name: str, upload_id: str = "") -> dict[str, Any]:
    """Attributes that make a button run one of the actions of assets/pages/uploads/dialog.js."""
    return {"data-upload": name, "data-upload-id": upload_id}


def _classes(placed: UploadView) -> str:
    sides = {"Normal": placed.target_names, "Outliers": placed.outlier_names}
    return " ".join(f"{side}: {_few(names)}." for side, names in sides.items() if names)


def _few(names: tuple[str, ...], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
