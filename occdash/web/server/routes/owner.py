"""The private link, with which a browser that lost its cookie, or a second one, gets the owner's uploads."""

from contextlib import suppress
from dataclasses import replace

from flask import Blueprint, make_response, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from occdash.store.documents import DamagedError
from occdash.store.uploads import Upload
from occdash.web.server.routes.lookup import workspace
from occdash.web.server.visitor import adopt, owner_of, private_key, visitor

routes = Blueprint("owner", __name__)


@routes.app_template_global()
def private_link() -> str:
    return url_for("api.owner.offer", key=private_key())


@routes.get("/owner/<key>")
def offer(key: str) -> ResponseReturnValue:
    """Opening the link changes nothing. Otherwise a stranger's link would hand them all that is uploaded later."""
    store, is_own = workspace().store, owner_of(key) == visitor()
    uploads = store.owned_by(owner_of(key))
    page = render_template("owner.html", uploads=uploads, is_own=is_own, here=store.owned_by(visitor()))
    return page, 200 if uploads or is_own else 404


@routes.post("/owner/<key>")
def accept(key: str) -> ResponseReturnValue:
    """What this browser has uploaded meanwhile joins the link's uploads, so that nothing is left without an owner."""
    store, owner = workspace().store, owner_of(key)
    if not store.owned_by(owner):
        return offer(key)
    for listed in store.owned_by(visitor()):
        with suppress(DamagedError, FileNotFoundError), listed.held():
            if upload := Upload.read(listed.folder):
                store.rename(replace(upload, owner=owner), upload.title)
    response = make_response(redirect(url_for(".offer", key=key), 303))
    adopt(key, response)
    return response
