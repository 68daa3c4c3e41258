"""The page, and the routes under api/ that only it needs."""

import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from urllib.parse import quote

from flask import Blueprint, Response, abort, g, render_template, request, send_file
from flask.typing import ResponseReturnValue

from occdash.errors import InputError
from occdash.jobs.questions import MODEL_FILE, healthy_stretch
from occdash.reports.placement_charts import interval_chart, roc_chart
from occdash.reports.strips import BOX
from occdash.store.answers import save_answer
from occdash.store.documents import understanding
from occdash.store.stretch import read_stretch, save_stretch
from occdash.store.uploads import Upload
from occdash.tables.table import ReadOptions, listed
from occdash.web.server.reader_messages import READ_CHOICES
from occdash.web.server.routes.lookup import NO_UPLOAD, download_name, own_upload, sent_json, workspace
from occdash.web.server.visitor import owns
from occdash.web.table.address import TABS, Address
from occdash.web.table.downloads import labelled_csv, scored_csv
from occdash.web.table.grid import grid_of
from occdash.web.table.links import with_twin_link
from occdash.web.table.page import Page
from occdash.web.table.portrait import dots_of
from occdash.web.table.remedies import remedy
from occdash.web.table.report import report_of
from occdash.web.table.snippet import snippet_of
from occdash.web.table.timeline import timeline_of
from occdash.web.viewer.small_maps import small_map

pages = Blueprint("table", __name__, template_folder="templates")
routes = Blueprint("table", __name__)

# Macros see only globals.
pages.add_app_template_global(lambda what: what not in g and g.setdefault(what, True), "first_on_page")
pages.add_app_template_global(dots_of)
pages.add_app_template_filter(with_twin_link)
pages.add_app_template_global(small_map)

_NOT_READY = "This is not ready yet. Open the table's page, which makes it."
_NO_FILE = "There is no such file. It may have been removed."
_FOR_TEMPLATES = {
    "TABS": TABS,
    "READ_CHOICES": READ_CHOICES,
    "BOX": BOX,
    **{helper.__name__: helper for helper in (grid_of, listed, remedy, snippet_of, timeline_of, zip)},
    **{chart.__name__: chart for chart in (interval_chart, roc_chart)},
    "percent": lambda rate: f"{100 * rate:.3g}%",
}


@pages.get("/table/<upload_id>")
def show(upload_id: str) -> ResponseReturnValue:
    headers = {"Cache-Control": "no-store"}
    try:
        with suppress(FileNotFoundError), understanding("upload"):  # It may be deleted meanwhile.
            if upload := workspace().confirmed(upload_id):
                page = _page(upload, owns(upload), reopened=not {"tab", "healthy"} & request.args.keys())
                page.address = replace(page.address, tab=page.address.tab or page.opening_tab)
                return render_template(f"table/{page.address.tab}.html", page=page, **_FOR_TEMPLATES), headers
    except InputError as error:
        return render_template("table/frame.html", problem=str(error)), 409, headers
    return render_template("table/frame.html", problem=NO_UPLOAD), 404, headers


@routes.put("/uploads/<upload_id>/answers/<int:row>")
def answer(upload_id: str, row: int) -> ResponseReturnValue:
    """The `answer` is "outlier", "normal" or "skip", or null to take one back. It is on disk before this replies."""
    page = _own_page(upload_id)
    with sent_json() as sent:
        verdict, seen = sent["answer"], sent.get("seen")
    if verdict is not None and not page.has_row(row):
        abort(400, f"This table has no row {row:,}.")
    save_answer(page.upload, row, verdict, seen)
    return "", 204


@routes.put("/uploads/<upload_id>/stretch")
def keep_stretch(upload_id: str) -> ResponseReturnValue:
    """`rows` are the numbers of a healthy stretch's first and last row, or none. The page then opens with it."""
    page = _own_page(upload_id)
    with sent_json() as sent:
        ends = [int(number) for number in sent["rows"]]
    if ends:
        healthy_stretch(page.own_rows.done or abort(409, _NOT_READY), ends[0], ends[-1])
    save_stretch(page.upload, f"{ends[0]}-{ends[-1]}" if ends else "")
    return "", 204


@routes.patch("/uploads/<upload_id>/tables/<file>")
def read_file_as(upload_id: str, file: str) -> ResponseReturnValue:
    """Only the `options` that are sent change, so that an old view puts back none of the others."""
    upload = own_upload(upload_id)
    with upload.held(), sent_json() as sent:
        stored = _own_page(upload_id).files.get(file) or abort(404, _NO_FILE)
        upload.describe_file(file, stored["name"], ReadOptions.from_json(stored["options"] | sent["options"]).to_json())
    return "", 204


@routes.delete("/uploads/<upload_id>/tables/<file>")
def remove_file(upload_id: str, file: str) -> ResponseReturnValue:
    upload = own_upload(upload_id)
    with upload.held():
        if file not in _own_page(upload_id).files:
            abort(404, _NO_FILE)
        for job in upload.jobs_on(file):
            workspace().jobs.cancel(job)
        upload.remove_file(file)
    return "", 204


@routes.get("/uploads/<upload_id>/rows")
def rows(upload_id: str) -> ResponseReturnValue:
    page = _own_page(upload_id)
    checked, flagged_only = page.settled or abort(409, _NOT_READY), page.address.show == "flagged"
    name = download_name(page.source_name, "flagged.csv" if flagged_only else "scored.csv")
    return _csv(scored_csv(checked, flagged_only), name)


@routes.get("/uploads/<upload_id>/answers")
def answers(upload_id: str) -> ResponseReturnValue:
    page = _own_page(upload_id)
    checked = page.own_checked or abort(409, _NOT_READY)
    return _csv(labelled_csv(checked, page.verdicts), download_name(page.upload.name, "answers.csv"))


@routes.get("/uploads/<upload_id>/model")
def model(upload_id: str) -> ResponseReturnValue:
    page = _own_page(upload_id)
    file = (page.model.done or abort(409, _NOT_READY)).folder / MODEL_FILE
    return send_file(file, "application/octet-stream", as_attachment=True, download_name=page.model_name)


@routes.get("/uploads/<upload_id>/report")
def report(upload_id: str) -> ResponseReturnValue:
    """It holds what the link shows. Only where the uploader names some `rows` does it list their suspects."""
    with_rows, name = "rows" in request.args, request.args.get("atlas")
    if name and name not in workspace().atlases:
        abort(404, f"This server has no atlas {name!r}.")
    page = (
        _own_page(upload_id) if with_rows else _page(workspace().confirmed(upload_id) or abort(404, NO_UPLOAD), False)
    )
    if not page.advice:
        abort(404, "There is no report until the table is placed.")
    if with_rows and not page.settled:
        abort(409, _NOT_READY)
    content, name = io.BytesIO(report_of(page).encode()), download_name(page.upload.title, "report.html")
    return send_file(content, "text/html", as_attachment=True, download_name=name)


def _page(upload: Upload, owned: bool, reopened: bool = False) -> Page:
    address, atlases = Address.read(request.args), workspace().atlases
    atlas = address.atlas if address.atlas in atlases else next(iter(atlases))
    if owned and reopened:
        address = replace(address, healthy=read_stretch(upload))
    return Page(workspace(), upload, replace(address, atlas=atlas), owned)


def _own_page(upload_id: str) -> Page:
    upload = workspace().confirmed(own_upload(upload_id).id) or abort(409, "Confirm this upload's choices first.")
    return _page(upload, True)


def _csv(text: Iterator[str], name: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(text, mimetype="text/csv", headers=headers)
