"""Which browser is asking. There are no accounts: a random cookie ties an upload to the browser that sent it."""

import hashlib
import secrets
from datetime import timedelta

from flask import Response, g, has_request_context, request

from occdash.store.uploads import Upload

_COOKIE = "occdash_visitor"
_LIFETIME = timedelta(days=400)  # The most that browsers allow; every visit renews it.


def visitor() -> str:
    return owner_of(private_key()) if has_request_context() else ""


def owner_of(key: str) -> str:
    """A hash of the key, so that reading the stored files does not let anyone pass for an uploader."""
    return hashlib.sha256(key.encode()).hexdigest()


def private_key() -> str:
    """What the cookie holds. The owner's private link holds it too."""
    return str(g.setdefault("private_key", request.cookies.get(_COOKIE) or secrets.token_urlsafe(32)))


def adopt(key: str, response: Response) -> None:
    """From this response on, the browser is the owner whose key this is."""
    response.set_cookie(_COOKIE, key, _LIFETIME, httponly=True, samesite="Lax", secure=request.is_secure)


def owns(upload: Upload) -> bool:
    return secrets.compare_digest(upload.owner, visitor())


def remember_visitor(response: Response) -> Response:
    # Given with the page, so that two uploads sent at once do not get two cookies.
    is_page = response.mimetype == "text/html" and request.method == "GET"
    if is_page or response.status_code == 201:
        adopt(private_key(), response)
    return response
