"""Many tables in one go: the grid that lists them, an archive's tables, and placing them all."""

import secrets

from flask import Blueprint, abort, render_template
from flask.typing import ResponseReturnValue

from occdash.arrays import Json
from occdash.web.server.routes.lookup import atlas_name, checked_settings, own_job, own_upload, sent_json, workspace
from occdash.web.server.visitor import visitor

routes = Blueprint("batches", __name__)


@routes.get("/batches/new")
def grid() -> ResponseReturnValue:
    workspace().jobs.reading.warm()
    return render_template("batch.html", limits=workspace().limits)


@routes.post("/previews/<job_id>/members")
def take_members(job_id: str) -> ResponseReturnValue:
    """Replace an archive with an upload for each table that its preview has unpacked."""
    store, job = workspace().store, own_job(job_id, "preview")
    members: list[Json] = (job.result() or {}).get("members") or abort(404, "That file is no archive of tables.")
    archive = own_upload(job.holder.name)
    with archive.held():
        taken = []
        for member in members:
            if "file" in member:
                upload = store.adopt(job.folder / member["file"], member["name"], visitor())
                taken.append({"id": upload.id, "name": upload.title})
            else:
                taken.append(member)
        store.delete(archive)
    return {"members": taken}, 201


@routes.post("/batches")
def place_all() -> ResponseReturnValue:
    """The body has each upload's settings by its id. They take one place in the queue together."""
    space, atlas = workspace(), atlas_name()
    with sent_json() as sent:
        asked = {upload_id: checked_settings(settings) for upload_id, settings in sent.items()}
    space.limits.check_tables(len(asked))
    uploads = list(map(own_upload, asked)) or abort(400, "There is no table to place.")
    space.jobs.computing.check_room(space.job_on(atlas, uploads[0].folder, "place")[0])
    batch = secrets.token_hex(8)
    for upload in uploads:
        if upload.settings() is None:  # Otherwise it was placed meanwhile, as in another tab.
            upload.confirm(asked[upload.id] | {"batch": batch})
        space.ensure(*space.job_on(atlas, upload.folder, "place"))
    has_labels = any(settings["choices"].get("label") for settings in asked.values())
    return {"map": space.atlases[atlas].main_map.name if has_labels else "targets-only"}
