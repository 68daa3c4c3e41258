"""Keeping other sites out: they may neither post to this server nor read it through a name of their own."""

import ipaddress
import os
from urllib.parse import urlsplit

from flask import Response, abort, request

_HEADERS = {
    # Dash and Plotly need inline code and styles. What this forbids is any request to another host.
    "Content-Security-Policy": "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; form-action 'self'",
    "Referrer-Policy": "same-origin",  # The address holds the ids of uploads.
    "X-Content-Type-Options": "nosniff",
}


def refuse_foreign_hosts() -> None:
    """Any site can point a name of its own at 127.0.0.1, and would then count as this server's origin."""
    # WSGI servers give the address that they listen on as SERVER_NAME.
    if _is_loopback(request.environ.get("SERVER_NAME", "")):
        name = _host_name(f"//{request.host}")
        if not _is_loopback(name) and name not in _allowed_hosts():
            abort(403, "This server answers only to localhost. To serve another name, add it to OCCDASH_ALLOWED_HOSTS.")


def refuse_foreign_posts() -> None:
    """Browsers say where a request comes from. Scripts send neither header, and carry nobody's cookie."""
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
    if site:
        is_ours = site in ("same-origin", "none")
    else:
        is_ours = not origin or origin.partition("://")[2] == request.host or _host_name(origin) in _allowed_hosts()
    if not is_ours:
        abort(403, "Posts from other sites are refused.")


def add_protective_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _allowed_hosts() -> list[str]:
    return os.environ.get("OCCDASH_ALLOWED_HOSTS", "").lower().replace(",", " ").split()


def _host_name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"
