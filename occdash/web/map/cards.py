"""What the hover card and the gallery show of each problem. The browser fetches an atlas's cards once."""

import json
from functools import lru_cache

import numpy as np
from dash import Dash
from flask import Response, abort, request

from occdash.arrays import Json
from occdash.atlas.atlas import Atlas
from occdash.atlas.descriptions import portrait_caveat
from occdash.atlas.portraits import Portrait
from occdash.atlas.profile import Profile
from occdash.web.map import formatting
from occdash.web.map.figures.base import plain
from occdash.web.server.workspace import Workspace

_GRID = 12


def card(name: str, profile: Profile, portrait: Portrait | None, family: str = "") -> Json:
    """Its text is escaped as a figure's is, so that it can lie in one."""
    auc = profile.mean_auc
    about = {"name": plain(name), "sizes": formatting.sizes(profile), "family": plain(family)}
    about_all: Json = about | {"auc": None if auc is None else round(auc, 3)}
    if portrait is None:
        return about_all
    caveat = portrait_caveat(portrait, profile)
    return about_all | {"portrait": portrait.to_text(), "caveat": caveat, "merit": _merit(portrait, auc)}


def atlas_cards(atlas: Atlas) -> Json:
    """By problem id."""
    return {entry.id: card(entry.name, entry.profile, entry.portrait, entry.family) for entry in atlas.entries}


def _merit(portrait: Portrait, auc: float | None) -> float:
    """The gallery prefers a picture that is true to its problem, and that fills its square."""
    squares = (np.vstack([portrait.targets, portrait.outliers]) * (_GRID - 1)).round() @ [_GRID, 1]
    error = 0 if auc is None or portrait.auc is None else abs(portrait.auc - auc)
    return round(min(len(set(squares.tolist())) / _GRID**2, 0.4) - 2 * error, 2)


@lru_cache(maxsize=4)
def _encoded(atlas: Atlas) -> bytes:
    return json.dumps(atlas_cards(atlas), separators=(",", ":")).encode()


def register(app: Dash, workspace: Workspace) -> None:
    def cards() -> Response:
        atlas = workspace.atlases.get(request.args.get("atlas", "")) or abort(404)
        response = Response(_encoded(atlas), mimetype="application/json", headers={"Cache-Control": "no-cache"})
        response.add_etag()
        response.make_conditional(request)
        return response

    app.server.add_url_rule(f"{app.config.routes_pathname_prefix}cards", view_func=cards)
