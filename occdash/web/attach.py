"""Adding the routes and the guards to the Flask app under a Dash app."""

import mimetypes

from dash import Dash
from flask import Blueprint, Flask, Response
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from occdash.errors import InputError, StaleError
from occdash.jobs.runner import QueueFullError
from occdash.jobs.state import DISK_FULL, DiskFullError, is_disk_full
from occdash.notices import plainly
from occdash.web.assets import linked_head
from occdash.web.map.playground import routes as playground
from occdash.web.server import guards
from occdash.web.server.routes import batches, jobs, owner, results, uploads
from occdash.web.server.routes.lookup import NO_UPLOAD, WORKSPACE
from occdash.web.server.visitor import remember_visitor
from occdash.web.server.workspace import Workspace
from occdash.web.table import routes as table

_STATUSES = {StaleError: 409, QueueFullError: 503, DiskFullError: 507}


def attach(app: Dash, workspace: Workspace) -> None:
    server: Flask = app.server
    prefix: str = app.config.routes_pathname_prefix
    # Windows' registry may call these plain text, which browsers then refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    server.extensions[WORKSPACE] = workspace
    server.add_template_global(linked_head)
    server.config["MAX_CONTENT_LENGTH"] = workspace.limits.max_upload_bytes + 2**20  # Dash's own posts need room too.
    server.before_request(guards.refuse_foreign_hosts)
    server.before_request(guards.refuse_foreign_posts)
    server.after_request(guards.add_protective_headers)
    server.after_request(remember_visitor)
    for path in {"/health", f"{prefix}health"}:
        server.add_url_rule(path, "health", _health)

    api = Blueprint("api", __name__, url_prefix=f"{prefix}api", template_folder="server/templates")
    for module in (uploads, batches, owner, jobs, results, table, playground):
        api.register_blueprint(module.routes)
    api.after_request(_never_stored)
    for kind in (InputError, HTTPException, OSError):
        api.register_error_handler(kind, _refusal)
    server.register_blueprint(api)
    for module in (table, playground):
        server.register_blueprint(module.pages, url_prefix=prefix)


def _health() -> ResponseReturnValue:
    return {"status": "ok"}


def _never_stored(response: Response) -> Response:
    response.headers["Cache-Control"] = "no-store"
    return response


def _refusal(error: Exception) -> ResponseReturnValue:
    if isinstance(error, HTTPException):
        return {"error": error.description}, error.code or 500
    if isinstance(error, InputError):
        return {"error": plainly(str(error))}, _STATUSES.get(type(error), 400)
    if isinstance(error, FileNotFoundError):  # Another request deleted it meanwhile.
        return {"error": NO_UPLOAD}, 404
    if is_disk_full(error):
        return {"error": DISK_FULL}, 507
    raise error
