"""Adding a table to an upload, and scoring it as `occdash score` does."""

from flask import Blueprint, abort, send_file
from flask.typing import ResponseReturnValue

from occdash.scoring.models.flagging import check_false_alarm
from occdash.tables.table import ReadOptions
from occdash.web.server.routes.lookup import (
    atlas_name,
    download_name,
    own_job,
    own_upload,
    sent_file,
    sent_json,
    workspace,
)
from occdash.web.server.scorings import start_scoring

routes = Blueprint("results", __name__)


@routes.post("/uploads/<upload_id>/tables")
def add_table(upload_id: str) -> ResponseReturnValue:
    """A second table, kept and deleted with the upload. The answer is the `table` to score."""
    upload = own_upload(upload_id)
    content, size, name = sent_file()
    return {"file": workspace().store.add_table(upload, content, size, name), "name": name}, 201


@routes.post("/uploads/<upload_id>/score")
def score(upload_id: str) -> ResponseReturnValue:
    """Without a `table`, the upload's unlabelled rows are scored."""
    upload = own_upload(upload_id)
    with sent_json() as sent:
        table = sent.get("table") and {key: str(sent["table"][key]) for key in ("file", "name")}
        options = ReadOptions.from_json(sent.get("options", {})).to_json()
        detector, false_alarm = str(sent["detector"]), float(sent["false_alarm"])
    check_false_alarm(false_alarm)
    details = {"table": table or None, "options": options, "detector": detector, "false_alarm": false_alarm}
    return {"job": start_scoring(workspace(), upload, atlas_name(), **details).id}


@routes.get("/scores/<job_id>")
def scores(job_id: str) -> ResponseReturnValue:
    job = own_job(job_id, "score")
    if not job.output.is_file():
        abort(404, "These rows have not been scored yet.")
    table = job.question()["table"]
    name = download_name(table["name"] if table else own_upload(job.holder.name).name, "scored.csv")
    return send_file(job.output, "text/csv", as_attachment=True, download_name=name)
