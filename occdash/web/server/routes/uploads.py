"""The steps of the upload dialog: pick a file, preview it, confirm. The dialog's views are plain HTML from here."""

import io
from typing import IO

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from occdash.arrays import Json
from occdash.jobs.questions import SCORER
from occdash.limits import size_in_words
from occdash.notices import plainly
from occdash.store.jobs import StoredJob
from occdash.tables.example import EXAMPLES
from occdash.tables.table import ReadOptions, counted
from occdash.web.server.listing import summary
from occdash.web.server.reader_messages import READ_CHOICES, ROLES, STARTS, as_choice, log_in_words, worth_saying
from occdash.web.server.routes.lookup import (
    NO_UPLOAD,
    UPLOADER_ONLY,
    atlas_name,
    checked_settings,
    own_job,
    own_upload,
    sent_file,
    sent_json,
    workspace,
)
from occdash.web.server.visitor import owns, visitor
from occdash.web.server.workspace import own_rows_job

routes = Blueprint("uploads", __name__)
routes.add_app_template_filter(size_in_words)
routes.add_app_template_filter(plainly)
routes.add_app_template_filter(as_choice)
for helper in (counted, log_in_words, worth_saying):
    routes.add_app_template_global(helper)


@routes.get("/uploads/new")
def picker() -> ResponseReturnValue:
    workspace().jobs.reading.warm()
    return render_template("picker.html", limits=workspace().limits, starts=STARTS, examples=EXAMPLES)


@routes.get("/uploads")
def own_uploads() -> ResponseReturnValue:
    space = workspace()
    uploads = [(upload, upload.revision(), summary(space, upload)) for upload in space.store.owned_by(visitor())]
    return render_template("own_uploads.html", uploads=uploads)


@routes.post("/uploads")
def add() -> ResponseReturnValue:
    return _stored(*sent_file())


@routes.post("/uploads/example")
def add_example() -> ResponseReturnValue:
    workspace().jobs.reading.warm()
    store, start = workspace().store, request.args.get("start", "labelled")
    example = EXAMPLES.get(start) or abort(404, "There is no such example.")
    (name, content), *others = ((name, text().encode()) for name, text in example.files.items())
    upload = store.add(io.BytesIO(content), len(content), name, visitor())
    for name, content in others:
        store.add_table(upload, io.BytesIO(content), len(content), name)
    return {"id": upload.id}, 201


@routes.post("/uploads/<upload_id>/copy")
def copy(upload_id: str) -> ResponseReturnValue:
    """The same file as a new upload, to be placed with other choices while the old link stays true."""
    upload = own_upload(upload_id)
    with upload.path.open("rb") as content:
        created, status = _stored(content, upload.path.stat().st_size, upload.name)
    twin = own_upload(created["id"])
    for file in upload.files():
        with (path := upload.table(file["file"])).open("rb") as content:
            kept = workspace().store.add_table(twin, content, path.stat().st_size)
        twin.describe_file(kept, file["name"], file["options"])
    if settings := upload.settings():
        twin.save_draft(settings | {"start": upload.start()})
    return created | {"settings": settings}, status


@routes.patch("/uploads/<upload_id>")
def rename(upload_id: str) -> ResponseReturnValue:
    upload = own_upload(upload_id)
    with sent_json() as sent:
        title = " ".join(sent["title"].split())[:200] or abort(400, "The name is empty.")
    with upload.held(request.args.get("seen")):
        workspace().store.rename(upload, title)
    return "", 204


@routes.delete("/uploads/<upload_id>")
def delete(upload_id: str) -> ResponseReturnValue:
    """An upload is kept that has changed since `?seen=`, as in another tab, or with `?only=draft` has been placed."""
    upload = workspace().store.get_even_if_damaged(upload_id) or abort(404, NO_UPLOAD)
    # An upload that names no owner is damaged and has no link, so only its uploader can know its id.
    if upload.owner and not owns(upload):
        abort(403, UPLOADER_ONLY)
    with upload.held(request.args.get("seen")):
        if request.args.get("only") == "draft" and upload.settings() is not None:
            abort(409, f"{upload.title} has been placed meanwhile, so it is kept under “Your uploads”.")
        workspace().jobs.cancel_all(upload)
        workspace().store.delete(upload)
    return "", 204


@routes.post("/uploads/<upload_id>/preview")
def start_preview(upload_id: str) -> ResponseReturnValue:
    """Whatever the settings leave out is suggested. Without any, the preview goes on where it was left."""
    upload = own_upload(upload_id)
    settings = _sent_settings() if request.content_length else upload.draft() or {"options": {}, "choices": {}}
    if request.content_length:
        with sent_json() as sent:  # The options under which the choices name their columns, if those were others.
            settings |= {"before": ReadOptions.from_json(sent["before"]).to_json()} if "before" in sent else {}
    upload.save_draft(settings)
    state = workspace().jobs.start(StoredJob.asking(upload.folder, "preview", settings, SCORER), settings)
    return {"job": state.id, "settings": settings}


@routes.get("/previews/<job_id>")
def preview(job_id: str) -> ResponseReturnValue:
    """As the dialog or, with `?form=row`, as a row of the grid of many tables.

    It waits a moment, and answers 202 if the table is still being read. An archive of tables has no preview: 204.
    """
    job, jobs = own_job(job_id, "preview"), workspace().jobs
    jobs.reading.wait(job, 0.3)
    state = jobs.state(job) or abort(404)
    if state.active:
        return {"message": state.summary}, 202
    if state.stopped:
        shown = {"error": state.message, "settings": job.question()}
    else:
        shown = job.result() or {}
        jobs.computing.warm()
    if "members" in shown:
        return "", 204
    upload = own_upload(job.holder.name)
    template = "batch_row.html" if request.args.get("form") == "row" else "preview.html"
    return render_template(template, upload=upload, read_choices=READ_CHOICES, starts=STARTS, roles=ROLES, **shown)


@routes.post("/uploads/<upload_id>/place")
def place(upload_id: str) -> ResponseReturnValue:
    space, upload, settings = workspace(), own_upload(upload_id), _sent_settings()
    job, question = space.job_on(atlas_name(), upload.folder, "place")
    space.jobs.computing.check_room(job)
    upload.confirm(settings)
    if upload.start() == "unknown":  # Its suspect rows come before its place on the map.
        space.ensure(*own_rows_job(upload))
    return {"job": space.jobs.start(job, question).id}


@routes.route("/uploads/<upload_id>/shared-portrait", methods=["PUT", "DELETE"])
def share_portrait(upload_id: str) -> ResponseReturnValue:
    own_upload(upload_id).share_portrait(request.method == "PUT")
    return "", 204


def _stored(content: IO[bytes], size: int, name: str) -> tuple[Json, int]:
    return {"id": workspace().store.add(content, size, name, visitor()).id}, 201


def _sent_settings() -> Json:
    with sent_json() as sent:
        return checked_settings(sent)
