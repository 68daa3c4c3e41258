"""From profiles to maps."""

from collections.abc import Mapping, Sequence

import numpy as np

from occdash.arrays import Floats
from occdash.atlas.atlas import Atlas, AtlasMap, Entry
from occdash.atlas.profile import MAPS, MapName, Profile
from occdash.atlas.regions import with_regions
from occdash.errors import InputError
from occdash.method.distances import distance_matrix
from occdash.method.embedding import embed, orient_flat, principal_axes, stress
from occdash.method.protocol import Protocol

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
    disagreements = np.array([profile.disagreement(name, protocol.balance_classes) for profile in profiles])
    distances = without_gaps(distance_matrix(disagreements, len(protocol.detectors)))
    sample_size = np.log([profile.sample_size for profile in profiles])
    mean_auc = np.array([profile.mean_auc if name == "all-rows" else None for profile in profiles], dtype=float)
    xy = orient_flat(embed(distances, 2), downward=sample_size, rightward=mean_auc)
    xyz = principal_axes(embed(distances, 3))
    remote = _remote_distance(distances, [entry.family for entry in entries])
    found = AtlasMap(name, protocol, entries, xy, xyz, stress(xy, distances), stress(xyz, distances), remote)
    return with_regions(found, distances)


def without_gaps(distances: Floats) -> Floats:
    """Two problems that share no pair of detectors are as unlike as any."""
    gaps = np.isnan(distances)
    return np.where(gaps, np.nanmax(distances), distances) if gaps.any() else distances


def _remote_distance(distances: Floats, families: list[str]) -> float:
    family = np.unique(families, return_inverse=True)[1]
    if not family.any():  # in an atlas of one family, any other problem has to do
        family = np.arange(len(families))
    return float(np.quantile([row[family != own].min() for row, own in zip(distances, family, strict=True)], 0.95))
