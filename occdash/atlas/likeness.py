"""Why two problems, A and B, lie together or apart: what they share, and where they differ."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from occdash.arrays import Floats
from occdash.atlas.atlas import AtlasMap
from occdash.atlas.descriptions import auc_text, sample_size_text
from occdash.atlas.grid import difficulty_of, sample_size_of
from occdash.atlas.profile import Profile
from occdash.atlas.summary import HOME_GROUND, detector_kind, shortfalls
from occdash.method.distances import pairs

_KINDS = {"neighbours": "neighbour", "prototypes": "prototype", "trees": "tree"}  # as adjectives
_ALIKE_AUC = 0.05  # mean AUCs that differ by less are about the same
_ALIKE_SIZE = 2  # and so are sample sizes within this factor
_ALIKE_PATTERN = 0.7  # from this correlation on, one D explains about half of the other's variance
_CLAUSES = 3  # at most, in a sentence


@dataclass(frozen=True)
class _Fact:
    """A clause about two problems, which says either what they share or where they differ."""

    is_shared: bool
    clause: str


def why_together(atlas_map: AtlasMap, one: Profile, other: Profile) -> tuple[str, ...]:
    """One or two sentences from the figures of any two problems of this map: what they share, and where they differ."""
    facts = [*_sample_sizes(one, other), *_patterns(atlas_map, one, other)]
    if atlas_map.name != "targets-only":
        facts = [*_difficulties(one, other), *facts, *_best_detectors(one, other)]
    shared = [fact.clause for fact in facts if fact.is_shared]
    different = [fact.clause for fact in facts if not fact.is_shared]
    sentences = {"What they share": shared, "Where they differ": different}
    return tuple(f"{lead}: {'; '.join(clauses[:_CLAUSES])}." for lead, clauses in sentences.items() if clauses)


def detector_order(atlas_map: AtlasMap, *profiles: Profile) -> list[int]:
    """One order of the detectors for these problems' D, in which those that agree on them stand together."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    disagreements = np.ma.masked_invalid([atlas_map.disagreement(profile) for profile in profiles])
    # A detector that failed on all of them is as far from the others as can be, and so comes at an end.
    tree = linkage(disagreements.mean(axis=0).filled(1), "average", optimal_ordering=True)
    return [int(leaf) for leaf in leaves_list(tree)]


def share_closer(atlas_map: AtlasMap, distance: float) -> float:
    """The share of the map's pairs of problems that are closer than this."""
    ordered = _pair_distances(atlas_map)
    return float(ordered.searchsorted(distance) / len(ordered))


def usual_distance(atlas_map: AtlasMap) -> float:
    """The median distance between two of the map's problems."""
    ordered = _pair_distances(atlas_map)
    return float(ordered[len(ordered) // 2])


def how_far(atlas_map: AtlasMap, distance: float) -> str:
    """A distance in words, such as "among the most alike 2% of all pairs of problems"."""
    closer = share_closer(atlas_map, distance)
    end, share = ("most alike", closer) if closer < 0.5 else ("least alike", 1 - closer)
    return f"among the {end} {max(np.ceil(100 * share), 1):.0f}% of all pairs of problems"


def _difficulties(one: Profile, other: Profile) -> Iterator[_Fact]:
    band = difficulty_of(one)
    if band is None or one.mean_auc is None or other.mean_auc is None:
        return
    figures = f"(mean AUC {auc_text(one.mean_auc)} for A, {auc_text(other.mean_auc)} for B)"
    if abs(one.mean_auc - other.mean_auc) >= _ALIKE_AUC:
        yield _Fact(False, f"{'A' if one.mean_auc > other.mean_auc else 'B'} is easier {figures}")
    elif band is difficulty_of(other):
        yield _Fact(True, f"both are {band.name} {figures}")
    else:
        yield _Fact(True, f"they are about equally difficult {figures}")


def _sample_sizes(one: Profile, other: Profile) -> Iterator[_Fact]:
    figures = f"({sample_size_text(one.sample_size)} for A, {sample_size_text(other.sample_size)} for B)"
    smaller, larger = sorted([one.sample_size, other.sample_size])
    if sample_size_of(one) is sample_size_of(other):
        yield _Fact(True, f"both have {sample_size_of(one).name} {figures}")
    elif larger <= _ALIKE_SIZE * smaller:
        yield _Fact(True, f"they have a similar number of rows per feature {figures}")
    else:
        yield _Fact(False, f"{'A' if one.sample_size == larger else 'B'} has more rows per feature {figures}")


def _best_detectors(one: Profile, other: Profile) -> Iterator[_Fact]:
    if one.mean_auc is None or other.mean_auc is None:
        return
    worse = np.where(np.isnan(one.auc + other.auc), np.inf, shortfalls([one, other]).max(axis=0))
    if worse.min() <= HOME_GROUND:
        yield _Fact(True, f"{one.detectors[worse.argmin()]} is at or near the best on both")
    else:
        on_one, on_other = (profile.detectors[np.nanargmax(profile.auc)] for profile in (one, other))
        yield _Fact(False, f"the best detector is {on_one} on A, but {on_other} on B")


def _patterns(atlas_map: AtlasMap, one: Profile, other: Profile) -> Iterator[_Fact]:
    both = np.array([atlas_map.disagreement(one), atlas_map.disagreement(other)])
    both = both[:, ~np.isnan(both).any(axis=0)]
    if not both.size:
        yield _Fact(False, "no two detectors ran on both")
        return
    if np.ptp(both, axis=1).all() and np.corrcoef(both)[0, 1] >= _ALIKE_PATTERN:
        yield _Fact(True, "the detectors that disagree most on one tend to do so on the other")
    yield from _largest_gap(atlas_map, one, other)


def _largest_gap(atlas_map: AtlasMap, one: Profile, other: Profile) -> Iterator[_Fact]:
    """The rows and the two kinds of detector on which the two D differ most, unless that rounds to nothing."""
    sides = {"normal rows": np.array([one.target_disagreement, other.target_disagreement])}
    if atlas_map.name != "targets-only":
        sides["outliers"] = np.array([one.outlier_disagreement, other.outlier_disagreement])
    ran = ~np.isnan(sides["normal rows"]).any(axis=0)
    kinds = np.array([detector_kind(name) for name in one.detectors])
    of_pair = np.sort(kinds[np.column_stack(pairs(len(kinds)))], axis=1)
    means = {
        (rows, *pair.tolist()): both[:, ran & (of_pair == pair).all(axis=1)].mean(axis=1)
        for rows, both in sides.items()
        for pair in np.unique(of_pair[ran], axis=0)
    }
    (rows, *pair), shares = max(means.items(), key=lambda item: np.ptp(item[1]))
    on_one, on_other = (f"{share:.0%}" for share in shares)
    who = " and ".join(_KINDS.get(kind, kind) for kind in dict.fromkeys(pair))
    if on_one != on_other:
        yield _Fact(False, f"{who} detectors disagree on {on_one} of A's {rows}, but on {on_other} of B's")


@lru_cache(maxsize=8)
def _pair_distances(atlas_map: AtlasMap) -> Floats:
    distances = atlas_map.distances[pairs(len(atlas_map.entries))]
    return np.sort(distances[~np.isnan(distances)])
