"""From profiles to maps."""

from collections.abc import Mapping, Sequence

import numpy as np

from occdash.arrays import Floats
from occdash.atlas.atlas import Atlas, AtlasMap, Entry
from occdash.atlas.profile import MAPS, MapName, Profile
from occdash.errors import InputError
from occdash.method.distances import distance_matrix, mean_differences
from occdash.method.embedding import embed, orient_across, orient_flat, principal_axes, stress
from occdash.method.neighbourhoods import neighbour_layout
from occdash.method.protocol import Protocol
from occdash.method.unfolding import Unfolding

MIN_PROBLEMS = 5  # four points always fit in three dimensions, so their map would say nothing


def assemble(
    name: str, protocol: Protocol, entries: Sequence[Entry], probe: Profile, left_out: Mapping[str, str]
) -> Atlas:
    """An atlas with each map for which there are enough problems."""
    left_out = dict(left_out) | {
        entry.id: too_many_failures(entry.profile) for entry in entries if not entry.profile.maps
    }
    members = {map_name: tuple(e for e in entries if map_name in e.profile.maps) for map_name in MAPS}
    placed = members["targets-only"]
    if len(placed) < MIN_PROBLEMS:
        reasons = "".join(f"\n  {problem}: {reason}" for problem, reason in left_out.items())
        raise InputError(f"A map needs at least {MIN_PROBLEMS} problems, and there are {len(placed)}.{reasons}")
    maps = {key: make_map(key, protocol, group) for key, group in members.items() if len(group) >= MIN_PROBLEMS}
    return Atlas(name, protocol, placed, maps, probe, left_out)


def too_many_failures(profile: Profile) -> str:
    detector, reason = next(iter(profile.failures.items()))
    counts = f"{len(profile.failures)} of {len(profile.detectors)} detectors failed"
    return f"{counts}, too many for a position. For example, {detector}: {reason}"


def make_map(name: MapName, protocol: Protocol, entries: tuple[Entry, ...]) -> AtlasMap:
    profiles = [entry.profile for entry in entries]
    distances, unfolding = map_distances(name, protocol, profiles)
    sample_size = np.log([profile.sample_size for profile in profiles])
    mean_auc = np.array([None if name == "targets-only" else profile.mean_auc for profile in profiles], dtype=float)
    orient = orient_across if name == "unfolded" else orient_flat
    xy = orient(embed(distances, 2), downward=sample_size, rightward=mean_auc)
    xyz = principal_axes(embed(distances, 3))
    return AtlasMap(
        name,
        protocol,
        entries,
        xy,
        xyz,
        neighbour_layout(distances, xy),
        stress(xy, distances),
        stress(xyz, distances),
        _remote_distance(distances, [entry.family for entry in entries]),
        unfolding,
    )


def map_distances(name: MapName, protocol: Protocol, profiles: Sequence[Profile]) -> tuple[Floats, Unfolding | None]:
    """The distances that a map is to draw, and for the unfolded map the medians that they are measured in."""
    disagreements = np.array([profile.disagreement(name, protocol.balance_classes) for profile in profiles])
    g = distance_matrix(disagreements, len(protocol.detectors))
    if name != "unfolded":
        return _without_gaps(g), None
    e = mean_differences(np.array([profile.auc for profile in profiles]))
    unfolding = Unfolding.of(g, e)
    return _without_gaps(unfolding.distances(g, e)), unfolding


def _without_gaps(distances: Floats) -> Floats:
    """Two problems that share no pair of detectors are as unlike as any."""
    gaps = np.isnan(distances)
    return np.where(gaps, np.nanmax(distances), distances) if gaps.any() else distances


def _remote_distance(distances: Floats, families: list[str]) -> float:
    family = np.unique(families, return_inverse=True)[1]
    if not family.any():  # in an atlas of one family, any other problem has to do
        family = np.arange(len(families))
    return float(np.quantile([row[family != own].min() for row, own in zip(distances, family, strict=True)], 0.95))
