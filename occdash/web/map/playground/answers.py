"""What the playground's page is told of a state: its points, the boundaries, and its place as that settles."""

from base64 import b64decode
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from occdash.arrays import Json
from occdash.atlas.atlas import Atlas
from occdash.atlas.descriptions import whereabouts
from occdash.atlas.placement import flat_position
from occdash.atlas.profile import Profile
from occdash.errors import InputError
from occdash.jobs.playing import PlayWorkers
from occdash.limits import Limits
from occdash.method.boundaries import ACCEPTS_FROM, boundaries
from occdash.method.folds import make_folds
from occdash.method.protocol import WIDE
from occdash.method.validation import fold_tasks, so_far
from occdash.tables.choices import Choices
from occdash.tables.preparation import prepare
from occdash.tables.table import as_table
from occdash.web import formatting
from occdash.web.map.playground.state import FRAME, LABEL, TARGET, Rows, State
from occdash.web.map.view import VERSION, write_link
from occdash.web.viewer.small_maps import backdrop, star

LARGE_SIDE = 128
_NEAREST = 3
_KEYS = {
    "unfolded": "Each dot is a real problem, and the nearest have a ring.",
    "targets-only": "Without three outliers there is no AUC, and this is the targets-only map.",
}
_REMOTE = "No real problem is much like it, so its star may lie far from its nearest."


def points_of(rows: Rows) -> Json:
    return {"points": FRAME.packed(rows.values[:, :2]), "isTarget": rows.is_target.tolist(), "names": rows.names}


def boundaries_of(state: State, names: Sequence[str], side: int, workers: PlayWorkers) -> dict[str, Json]:
    targets = state.rows.values[state.rows.is_target]
    if not len(targets):
        return {name: {"failure": "There are no normal rows. Draw some."} for name in names}
    [found] = workers.run([(boundaries, (targets, names, replace(WIDE, reject=state.reject / 100), FRAME, side))])
    return {name: drawn | _remark(drawn) for name, drawn in found.items()}


def _remark(drawn: Json) -> Json:
    """Why a picture has no boundary, where the detector judges all of it alike."""
    accepts = {level >= ACCEPTS_FROM for level in b64decode(drawn.get("field", ""))}
    if len(accepts) != 1:
        return {}
    return {"remark": f"It {'accepts' if True in accepts else 'rejects'} all of this picture, so no boundary shows."}


def settling(state: State, atlas: Atlas, workers: PlayWorkers) -> Iterator[Json]:
    """A line for every few folds. That of the first repeat has a place, and the last has that of `place`."""
    protocol, count = atlas.protocol, int(state.rows.is_target.sum())
    if count < protocol.folds:
        raise InputError(
            f"A place on the map, and the AUCs, need at least {protocol.folds} normal rows. There are {count}."
        )
    # As a file of these rows would be read.
    problem = prepare(as_table(state.rows.frame()), Choices(LABEL, (TARGET,)), Limits()).problem
    folds = make_folds(len(problem.targets), len(problem.outliers), protocol)
    detectors = {name: protocol.detector(name) for name in protocol.names}
    for held_out in so_far(folds, workers.run(fold_tasks(problem, folds, detectors, protocol.scaling))):
        done = len(held_out.folds)
        is_shown = done in (protocol.folds, 3 * protocol.folds, len(folds))
        yield {"done": done, "total": len(folds)} | (_place(Profile.of(problem, held_out), atlas) if is_shown else {})


def _place(profile: Profile, atlas: Atlas) -> Json:
    if not profile.maps:
        raise InputError("Most detectors fail on these points, so they have no place on the map.")
    atlas_map = atlas.map(profile.maps[0])
    xy, neighbours = flat_position(atlas_map, profile), atlas_map.neighbours(profile)
    is_remote = neighbours[0].distance > atlas_map.remote_distance
    disagreement = profile.disagreement_matrix(atlas_map.name, atlas.protocol.balance_classes)
    ran = [(name, auc) for name, auc in profile.auc_by_detector.items() if auc is not None]
    return {
        "map": atlas_map.name,
        "xy": xy,
        "star": star(xy, "This problem") | {"label": ""},
        "auc": profile.auc_by_detector,
        "auc_texts": dict.fromkeys(profile.failures, "no AUC")
        | {name: f"AUC {formatting.auc(auc)}" for name, auc in ran},
        "failures": profile.failures,
        "percents": np.nan_to_num(100 * disagreement, nan=-1).round().astype(int).tolist(),
        "sentences": [whereabouts(atlas_map, profile), *([_REMOTE] if is_remote else [])],
        "nearest": [_neighbour(atlas, atlas_map.name, near.id) for near in neighbours[:_NEAREST]],
    }


def _neighbour(atlas: Atlas, map_name: str, problem_id: str) -> Json:
    entry = atlas.by_id[problem_id]
    return {
        "id": entry.id,
        "name": entry.name,
        "link": "./?" + write_link({"v": VERSION, "atlas": atlas.name, "map": map_name, "select": entry.id}),
        "ease": formatting.ease(entry.profile),
        "portrait": entry.portrait and entry.portrait.to_text(),
    }


def backdrops(atlas: Atlas) -> Json:
    """For each map that the star can lie on, the viewer's data and a line that explains it."""
    return {name: {"data": backdrop(atlas.map(name)), "key": key} for name, key in _KEYS.items()}
