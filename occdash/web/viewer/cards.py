"""What the hover card, the gallery and the search show of a problem."""

import numpy as np

from occdash.arrays import Json
from occdash.atlas.atlas import Entry
from occdash.atlas.descriptions import portrait_caveat
from occdash.atlas.portraits import Portrait
from occdash.atlas.profile import Profile
from occdash.web import formatting

_GRID = 12  # squares along a portrait's side, of which a lively one fills many
_FULL = 0.4  # the share of them beyond which more is no better


def card(name: str, profile: Profile, portrait: Portrait | None) -> Json:
    """Its `lines` are ready to show. Its `auc` and `merit` only help the gallery to choose."""
    lines = [formatting.sizes(profile)]
    if profile.mean_auc is not None:
        lines.append(f"Mean AUC {formatting.auc(profile.mean_auc)}")
    about = {"name": name, "lines": lines, "auc": round(profile.mean_auc or 0, 2)}
    if portrait is None:
        return about
    caveat = portrait_caveat(portrait, profile)
    return about | {"portrait": portrait.to_text(), "caveat": caveat, "merit": _merit(portrait, profile.mean_auc)}


def entry_card(entry: Entry) -> Json:
    """A problem with a number in the paper is `notable`, and is named before others."""
    about = {"family": entry.family, "domain": entry.domain, "notable": entry.paper_id}
    return card(entry.name, entry.profile, entry.portrait) | about


def _merit(portrait: Portrait, auc: float | None) -> float:
    """The gallery prefers a picture that is true to its problem, and that fills its square."""
    squares = (np.vstack([portrait.targets, portrait.outliers]) * (_GRID - 1)).round() @ [_GRID, 1]
    error = 0 if auc is None or portrait.auc is None else abs(portrait.auc - auc)
    return round(min(len(set(squares.tolist())) / _GRID**2, _FULL) - 2 * error, 2)
