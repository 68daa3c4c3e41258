"""From what a request names to the thing itself, or to a refusal."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import IO

from flask import abort, current_app, request

from occdash.arrays import Json
from occdash.errors import InputError
from occdash.store.jobs import StoredJob
from occdash.store.uploads import Upload
from occdash.tables.choices import Choices
from occdash.tables.table import ReadOptions
from occdash.web.server.reader_messages import STARTS
from occdash.web.server.visitor import owns
from occdash.web.server.workspace import Workspace

WORKSPACE = "occdash"
NO_UPLOAD = "There is no such upload. It may have been deleted."
UPLOADER_ONLY = "Only the browser that uploaded this table can do that."


def workspace() -> Workspace:
    found: Workspace = current_app.extensions[WORKSPACE]
    return found


def atlas_name() -> str:
    return request.args.get("atlas") or next(iter(workspace().atlases))


def own_upload(upload_id: str) -> Upload:
    upload = workspace().store.get(upload_id) or abort(404, NO_UPLOAD)
    return upload if owns(upload) else abort(403, UPLOADER_ONLY)


def stored_job(job_id: str) -> StoredJob:
    return workspace().store.job(job_id) or abort(404, "There is no such job.")


def own_job(job_id: str, kind: str) -> StoredJob:
    job = stored_job(job_id)
    own_upload(job.holder.name)
    return job if job.kind == kind else abort(404, "There is no such job.")


@contextmanager
def sent_json() -> Iterator[Json]:
    """The request's body. Whatever the block cannot make sense of is the sender's mistake."""
    request.max_content_length = 2**20
    try:
        yield request.get_json(force=True)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        abort(400, f"These settings cannot be used: {error}")


def checked_settings(sent: Json) -> Json:
    """The `options` (ReadOptions) and `choices` (Choices) that were sent, as JSON, and any `start`."""
    settings: Json = {"options": dict(sent.get("options", {})), "choices": dict(sent.get("choices", {}))}
    ReadOptions.from_json(settings["options"])
    Choices.from_json(settings["choices"])
    if "start" in sent:
        if sent["start"] not in STARTS:
            raise ValueError(f"start is one of {', '.join(STARTS)}.")
        settings["start"] = sent["start"]
    return settings


def sent_file() -> tuple[IO[bytes], int, str]:
    """The content, size and name of the file that is the request's body."""
    size = request.content_length
    if size is None:
        abort(411, "Send the file with its length.")
    try:
        workspace().limits.check_upload(size)
    except InputError as error:
        abort(413, str(error))
    return request.stream, size, request.args.get("name", "")[:200] or "table"


def download_name(name: str, ending: str) -> str:
    stem = PurePath(re.sub(r"[^\w .()-]+", "_", name)).stem
    return f"{stem}-{ending}"
