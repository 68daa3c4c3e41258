"""The steps of the upload dialog: pick a file, preview it, confirm. The dialog's views are plain HTML from here."""

import io
from typing import IO

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from occdash.arrays import Json
from occdash.data.choices import Choices
from occdash.data.example import EXAMPLE_NAME, example_csv
from occdash.data.table import ReadOptions, counted
from occdash.limits import size_in_words
from occdash.store.jobs import StoredJob
from occdash.web.server.routes.lookup import (
    NO_UPLOAD,
    UPLOADER_ONLY,
    atlas_name,
    own_job,
    own_upload,
    sent_file,
    sent_json,
    workspace,
)
from occdash.web.server.visitor import owns, visitor
from occdash.web.server.wording import READ_CHOICES, without_flags

routes = Blueprint("uploads", __name__)
routes.add_app_template_filter(size_in_words)
routes.add_app_template_filter(without_flags)
routes.add_app_template_global(counted)


@routes.get("/uploads/new")
def picker() -> ResponseReturnValue:
    workspace().jobs.reading.warm()
    return render_template("picker.html", limits=workspace().limits)


@routes.get("/uploads")
def own_uploads() -> ResponseReturnValue:
    space = workspace()
    uploads = [(upload, space.latest_state(upload)) for upload in space.store.owned_by(visitor())]
    return render_template("own_uploads.html", uploads=uploads)


@routes.post("/uploads")
def add() -> ResponseReturnValue:
    return _stored(*sent_file())


@routes.post("/uploads/example")
def add_example() -> ResponseReturnValue:
    workspace().jobs.reading.warm()
    content = example_csv().encode()
    return _stored(io.BytesIO(content), len(content), EXAMPLE_NAME)


@routes.post("/uploads/<upload_id>/copy")
def copy(upload_id: str) -> ResponseReturnValue:
    """The same file as a new upload, to be placed with other choices while the old link stays true."""
    upload = own_upload(upload_id)
    with upload.path.open("rb") as content:
        created, status = _stored(content, upload.path.stat().st_size, upload.name)
    return created | {"settings": upload.settings()}, status


@routes.delete("/uploads/<upload_id>")
def delete(upload_id: str) -> ResponseReturnValue:
    """With `?only=draft`, an upload that has been placed meanwhile, as in another tab, is kept."""
    upload = workspace().store.get_even_if_damaged(upload_id) or abort(404, NO_UPLOAD)
    # An upload that names no owner is damaged and has no link, so only its uploader can know its id.
    if upload.owner and not owns(upload):
        abort(403, UPLOADER_ONLY)
    with upload.held():
        if request.args.get("only") == "draft" and upload.settings() is not None:
            abort(409, f"{upload.name} has been placed meanwhile, so it is kept under “Your uploads”.")
        workspace().jobs.cancel_all(upload)
        workspace().store.delete(upload)
    return "", 204


@routes.post("/uploads/<upload_id>/preview")
def start_preview(upload_id: str) -> ResponseReturnValue:
    """Where the choices leave out `label` or `targets`, the preview suggests them."""
    upload, settings = own_upload(upload_id), _sent_settings()
    state = workspace().jobs.start(StoredJob.asking(upload.folder, "preview", settings), settings)
    return {"job": state.id}


@routes.get("/previews/<job_id>")
def preview(job_id: str) -> ResponseReturnValue:
    """Waits a moment, and answers 202 if the table is still being read."""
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
    return render_template("preview.html", upload=own_upload(job.holder.name), read_choices=READ_CHOICES, **shown)


@routes.post("/uploads/<upload_id>/place")
def place(upload_id: str) -> ResponseReturnValue:
    space, upload, settings = workspace(), own_upload(upload_id), _sent_settings()
    job, question = space.job_on(atlas_name(), upload.folder, "place")
    space.jobs.computing.check_room()
    upload.confirm(settings)
    return {"job": space.jobs.start(job, question).id}


def _stored(content: IO[bytes], size: int, name: str) -> tuple[Json, int]:
    return {"id": workspace().store.add(content, size, name, visitor()).id}, 201


def _sent_settings() -> Json:
    """The request's `options` (ReadOptions) and `choices` (Choices), as JSON."""
    with sent_json() as sent:
        settings = {"options": dict(sent.get("options", {})), "choices": dict(sent.get("choices", {}))}
        ReadOptions.from_json(settings["options"])
        Choices.from_json(settings["choices"])
    return settings
