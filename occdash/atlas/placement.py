"""Where a new problem lies on an atlas."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache

import numpy as np

from occdash.arrays import Json
from occdash.atlas.assemble import too_many_failures
from occdash.atlas.atlas import Atlas, AtlasMap, Neighbour
from occdash.atlas.profile import MapName, Profile
from occdash.atlas.profiling import NOT_LOADED, Validation
from occdash.detectors.plugin import Plugins
from occdash.errors import InputError
from occdash.method.embedding import place_point
from occdash.method.folds import MIN_OUTLIERS
from occdash.method.validation import HeldOut
from occdash.tables.problem import Problem


@dataclass(frozen=True)
class Position:
    """A point on one map, with the stress of its own distances and its nearest problems by that map's distance."""

    xy: tuple[float, ...]
    xyz: tuple[float, ...]
    stress_2d: float
    stress_3d: float
    neighbours: tuple[Neighbour, ...] = field(repr=False)
    remote: bool  # no problem of the atlas is as near as problems usually are

    def summary(self) -> Json:
        """As the JSON of `trace` has it."""
        return {"xy": list(self.xy), "xyz": list(self.xyz), "neighbours": [asdict(near) for near in self.neighbours]}

    @classmethod
    def from_json(cls, data: Json) -> "Position":
        neighbours = tuple(Neighbour(**neighbour) for neighbour in data["neighbours"])
        return cls(**{**data, "xy": tuple(data["xy"]), "xyz": tuple(data["xyz"]), "neighbours": neighbours})


@dataclass(frozen=True, eq=False)
class Placement:
    """A profile and its position on each map that it can lie on.

    People read of it on its `main_map`. `map` and `position` go by G alone, as the paper does.
    """

    atlas: str
    atlas_fingerprint: str
    profile: Profile
    positions: dict[MapName, Position]
    warnings: tuple[str, ...]

    @property
    def map(self) -> MapName:
        return "all-rows" if "all-rows" in self.positions else "targets-only"

    @property
    def position(self) -> Position:
        return self.positions[self.map]

    @property
    def main_map(self) -> MapName:
        return "unfolded" if "unfolded" in self.positions else self.map

    @property
    def main_position(self) -> Position:
        return self.positions[self.main_map]

    def to_json(self) -> Json:
        positions = {name: asdict(position) for name, position in self.positions.items()}
        return vars(self) | {"profile": self.profile.to_json(), "positions": positions}

    @classmethod
    def from_json(cls, data: Json) -> "Placement":
        positions = {name: Position.from_json(position) for name, position in data["positions"].items()}
        profile = Profile.from_json(data["profile"])
        return cls(data["atlas"], data["atlas_fingerprint"], profile, positions, tuple(data["warnings"]))


@dataclass(frozen=True)
class FoldProgress:
    """How many folds are done, and a way to get the provisional placement from them, at a cost of some 50 ms."""

    done: int
    total: int
    provisional: Callable[[], Placement]


def place(
    problem: Problem,
    atlas: Atlas,
    *,
    plugins: Plugins | None = None,
    jobs: int = -1,
    on_progress: Callable[[FoldProgress], None] | None = None,
) -> Placement:
    """Profile a problem under the atlas's protocol, and locate it. A problem seen before needs no fitting."""
    verdicts = validate(problem, atlas, plugins=plugins, jobs=jobs, on_progress=on_progress)
    return locate(Profile.of(problem, verdicts), atlas)


def validate(
    problem: Problem,
    atlas: Atlas,
    *,
    plugins: Plugins | None = None,
    jobs: int = -1,
    on_progress: Callable[[FoldProgress], None] | None = None,
) -> HeldOut:
    """Cross-validate the atlas's detectors on a problem."""
    return follow(Validation.look_up(problem, atlas.protocol, plugins=plugins).start(jobs), atlas, on_progress)


def follow(validation: Validation, atlas: Atlas, on_progress: Callable[[FoldProgress], None] | None) -> HeldOut:
    """Wait for a cross-validation that has started, and report its folds as they finish."""

    def report(fitted: HeldOut) -> None:
        def provisional() -> Placement:
            return locate(Profile.of(validation.problem, validation.so_far(fitted)), atlas)

        if on_progress:
            on_progress(FoldProgress(len(fitted.folds), len(validation.folds), provisional))

    return validation.finish(report)


def locate(profile: Profile, atlas: Atlas) -> Placement:
    """Place a profile that was made under the atlas's protocol. The atlas stays as it is."""
    if profile.detectors != atlas.detectors:
        raise InputError(f"This profile was made with other detectors than those of the atlas {atlas.name}.")
    if not profile.maps:
        raise InputError(too_many_failures(profile))
    positions = {name: position_on(atlas.maps[name], profile) for name in profile.maps if name in atlas.maps}
    return Placement(atlas.name, atlas.fingerprint, profile, positions, atlas.warnings + _warnings(profile, positions))


def with_unfolded(placement: Placement, atlas: Atlas) -> Placement:
    """A placement that was stored before there was an unfolded map, with its position there. Any other as it is."""
    if "unfolded" in placement.positions or "all-rows" not in placement.positions or "unfolded" not in atlas.maps:
        return placement
    position = _remembered_position(atlas.maps["unfolded"], json.dumps(placement.profile.to_json()))
    return replace(placement, positions={"unfolded": position, **placement.positions})


@lru_cache(maxsize=256)
def _remembered_position(atlas_map: AtlasMap, profile_json: str) -> Position:
    """A stored placement is read again for every request."""
    return position_on(atlas_map, Profile.from_json(json.loads(profile_json)))


def flat_position(atlas_map: AtlasMap, profile: Profile) -> tuple[float, ...]:
    """The `xy` of `position_on` alone, in a fraction of its time."""
    distances = atlas_map.distances_to(profile)
    known = ~np.isnan(distances)
    return tuple(place_point(atlas_map.xy[known], distances[known])[0].tolist())


def position_on(atlas_map: AtlasMap, profile: Profile) -> Position:
    distances = atlas_map.distances_to(profile)
    known = ~np.isnan(distances)
    xy, stress_2d = place_point(atlas_map.xy[known], distances[known])
    xyz, stress_3d = place_point(atlas_map.xyz[known], distances[known])
    remote = bool(distances[known].min() > atlas_map.remote_distance)
    neighbours = atlas_map.neighbours(profile, distances=distances)
    return Position(tuple(xy.tolist()), tuple(xyz.tolist()), stress_2d, stress_3d, neighbours, remote)


def _warnings(profile: Profile, positions: dict[MapName, Position]) -> tuple[str, ...]:
    warnings = []
    if not profile.outliers_used:
        warnings.append(
            f"With fewer than {MIN_OUTLIERS} outliers, this problem lies on the targets-only map, which shows how "
            "detectors disagree on the targets alone. It says nothing of how well outliers can be told apart."
        )
    elif "all-rows" not in positions:
        warnings.append("This atlas has too few problems with outliers for the other maps, so targets-only is used.")
    if next(iter(positions.values())).remote:
        warnings.append(
            "This problem is unlike those of the atlas: its nearest is farther away than 95% of them are from "
            "their nearest of another family. Read its position and its neighbours with care."
        )
    if absent := [name for name, reason in profile.failures.items() if reason == NOT_LOADED]:
        warnings.append(f"Placed without the atlas's plugins ({', '.join(absent)}), which were not loaded.")
    return tuple(warnings)
