"""What the playground's page is told of a state: its points, the boundaries, and its place as that settles."""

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
from occdash.method.boundaries import boundaries
from occdash.method.folds import make_folds
from occdash.method.protocol import WIDE
from occdash.method.validation import fold_tasks, so_far
from occdash.tables.choices import Choices
from occdash.tables.preparation import prepare
from occdash.tables.table import as_table
from occdash.web.map.playground.state import FRAME, LABEL, TARGET, Rows, State

LARGE_SIDE = 128
_NEAREST = 3
_REMOTE = "No real problem is much like it, so its star may lie far from its nearest."


def points_of(rows: Rows) -> Json:
    return {"points": FRAME.packed(rows.values[:, :2]), "isTarget": rows.is_target.tolist(), "names": rows.names}


def boundaries_of(state: State, names: Sequence[str], side: int, workers: PlayWorkers) -> dict[str, Json]:
    targets = state.rows.values[state.rows.is_target]
    if not len(targets):
        return {name: {"failure": "There are no targets. Draw some."} for name in names}
    [found] = workers.run([(boundaries, (targets, names, replace(WIDE, reject=state.reject / 100), FRAME, side))])
    return found


def settling(state: State, atlas: Atlas, workers: PlayWorkers) -> Iterator[Json]:
    """A line for every few folds. That of the first repeat has a place, and the last has that of `place`."""
    protocol, count = atlas.protocol, int(state.rows.is_target.sum())
    if count < protocol.folds:
        raise InputError(
            f"A place on the map, and the AUCs, need at least {protocol.folds} targets. There are {count}."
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
    return {
        "map": atlas_map.name,
        "xy": xy,
        "auc": profile.auc_by_detector,
        "failures": profile.failures,
        "disagreement": np.nan_to_num(disagreement, nan=-1).round(3).tolist(),
        "sentences": [whereabouts(atlas_map, profile), *([_REMOTE] if is_remote else [])],
        "nearest": [
            {"id": entry.id, "name": entry.name, "row": atlas_map.index[entry.id], "auc": entry.profile.mean_auc}
            | {"portrait": entry.portrait and entry.portrait.to_text()}
            for entry in (atlas.by_id[near.id] for near in neighbours[:_NEAREST])
        ],
    }


def backdrop(atlas: Atlas) -> Json:
    """By map, the points of its problems and their mean AUCs."""
    return {
        name: {
            "xy": found.xy.round(4).tolist(),
            "auc": [round(entry.profile.mean_auc or 0, 2) for entry in found.entries],
        }
        for name, found in atlas.maps.items()
        if name != "all-rows"
    }
