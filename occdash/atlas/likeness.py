"""Why problems lie where they do: how far a G is, what it comes from, and where the map folds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from occdash.arrays import Floats
from occdash.atlas.atlas import AtlasMap, Neighbour
from occdash.atlas.profile import Profile
from occdash.atlas.summary import detector_family
from occdash.atlas.traits import HOPELESS, VERY_EASY
from occdash.method.distances import pairs

_FAMILIES = {"neighbours": "neighbour", "prototypes": "prototype", "trees": "tree"}  # as adjectives


@dataclass(frozen=True)
class Fold:
    """A problem with this `mean_auc` has so many `easy` and `hopeless` ones among its `nearest`.

    G compares how detectors disagree, and they agree both where a problem is trivial and where it is hopeless.
    """

    mean_auc: float
    easy: int
    hopeless: int
    nearest: int

    def __str__(self) -> str:
        counts = ((self.easy, "very easy"), (self.hopeless, "hopeless"))
        kinds = " and ".join(f"{count} {'is' if count == 1 else 'are'} {kind}" for count, kind in counts if count)
        return (
            f"The map folds here: of its {self.nearest} nearest problems, {kinds}. Detectors agree on both kinds, so "
            f"both lie together. Judge it by its own mean AUC, {self.mean_auc:.2f}, and not by its neighbours'."
        )


def fold_at(atlas_map: AtlasMap, profile: Profile, neighbours: Sequence[Neighbour]) -> Fold | None:
    """None unless a problem and its nearest hold both kinds. The targets-only map never tells the two apart."""
    if atlas_map.name != "all-rows" or (own := profile.mean_auc) is None:
        return None
    aucs = np.array([atlas_map.entries[atlas_map.index[near.id]].profile.mean_auc for near in neighbours], dtype=float)
    easy, hopeless = int((aucs >= VERY_EASY).sum()), int((aucs < HOPELESS).sum())
    both = (easy or own >= VERY_EASY) and (hopeless or own < HOPELESS)
    return Fold(own, easy, hopeless, len(aucs)) if both else None


def across_the_fold(atlas_map: AtlasMap, one: Profile, other: Profile, distance: float) -> bool:
    """Whether one problem is very easy and the other hopeless, though they are among the closest quarter of pairs."""
    if atlas_map.name != "all-rows" or one.mean_auc is None or other.mean_auc is None:
        return False
    low, high = sorted([one.mean_auc, other.mean_auc])
    return low < HOPELESS and high >= VERY_EASY and bool(distance < np.quantile(_pair_distances(atlas_map), 0.25))


def how_far(atlas_map: AtlasMap, distance: float) -> str:
    """A G in words, such as "farther apart than 99% of pairs"."""
    ordered = _pair_distances(atlas_map)
    nearer, farther = ordered.searchsorted(distance), len(ordered) - ordered.searchsorted(distance, "right")
    words, count = ("farther apart", nearer) if nearer > farther else ("closer", farther)
    return f"{words} than {min(100 * count // len(ordered), 99)}% of pairs"


def what_separates(atlas_map: AtlasMap, one: Profile, other: Profile) -> str:
    """The rows and the two families of detectors on which problems A and B differ most."""
    sides = {"targets": np.array([one.target_disagreement, other.target_disagreement])}
    if atlas_map.name == "all-rows":
        sides["outliers"] = np.array([one.outlier_disagreement, other.outlier_disagreement])
    ran = ~np.isnan(sides["targets"]).any(axis=0)
    gaps = {rows: np.abs(both[0] - both[1])[ran].sum() for rows, both in sides.items()}
    rows = max(gaps, key=gaps.__getitem__)
    if not gaps[rows]:
        return "Detectors disagree in the same way on both." if ran.any() else "No two detectors ran on both."
    families = np.array([detector_family(name) for name in one.detectors])
    of_pair = np.sort(families[np.column_stack(pairs(len(families)))], axis=1)
    means = {
        tuple(kinds.tolist()): sides[rows][:, ran & (of_pair == kinds).all(axis=1)].mean(axis=1)
        for kinds in np.unique(of_pair[ran], axis=0)
    }
    kinds, (on_one, on_other) = max(means.items(), key=lambda item: np.ptp(item[1]))
    who = " and ".join(_FAMILIES.get(kind, kind) for kind in dict.fromkeys(kinds)).capitalize()
    lead = f"They differ most on their {rows}. " if len(sides) > 1 else ""
    return f"{lead}{who} detectors disagree on {on_one:.0%} of A's {rows}, and on {on_other:.0%} of B's."


@lru_cache(maxsize=8)
def _pair_distances(atlas_map: AtlasMap) -> Floats:
    distances = atlas_map.distances[pairs(len(atlas_map.entries))]
    return np.sort(distances[~np.isnan(distances)])
