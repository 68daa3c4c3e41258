"""Where the paper's map folds: G compares only how detectors disagree, so easy and hopeless problems can meet."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from occdash.atlas.atlas import AtlasMap, Neighbour
from occdash.atlas.descriptions import auc_text
from occdash.atlas.grid import EASY_FROM, HOPELESS_BELOW
from occdash.atlas.likeness import share_closer
from occdash.atlas.profile import Profile

_CLOSE = 0.25  # two problems lie together if they are among this share of the closest pairs


@dataclass(frozen=True)
class Fold:
    """A problem with this `mean_auc` has so many `easy` and `hopeless` ones among its `nearest`, for this `reason`."""

    mean_auc: float
    easy: int
    hopeless: int
    nearest: int
    reason: str

    def __str__(self) -> str:
        counts = ((self.easy, "easy"), (self.hopeless, "hopeless"))
        kinds = " and ".join(f"{count} {'is' if count == 1 else 'are'} {kind}" for count, kind in counts if count)
        return (
            f"The paper's map folds here: of its {self.nearest} nearest problems, {kinds}. {self.reason} Judge it by "
            f"its own mean AUC, {auc_text(self.mean_auc)}, or see the unfolded map."
        )


def fold_at(atlas_map: AtlasMap, profile: Profile, neighbours: Sequence[Neighbour]) -> Fold | None:
    """The warning for a problem of the paper's map whose neighbourhood holds both kinds. None on the other maps."""
    if atlas_map.name != "all-rows" or profile.mean_auc is None:
        return None
    nearest = [atlas_map.entries[atlas_map.index[near.id]].profile for near in neighbours]
    if not holds_both_kinds([profile, *nearest]):
        return None
    easy = list(filter(_is_easy, nearest))
    hopeless = list(filter(_is_hopeless, nearest))
    reason = _reason(atlas_map, [profile, *easy, *hopeless])
    return Fold(profile.mean_auc, len(easy), len(hopeless), len(nearest), reason)


def fold_between(atlas_map: AtlasMap, one: Profile, other: Profile) -> str:
    """The warning for an easy and a hopeless problem that lie together on the paper's map. Empty for any others."""
    if atlas_map.name != "all-rows" or not holds_both_kinds([one, other]):
        return ""
    if not share_closer(atlas_map, atlas_map.distance_between(one, other)) < _CLOSE:
        return ""
    return f"One is easy and the other hopeless, yet they lie close. {_reason(atlas_map, [one, other])}"


def holds_both_kinds(profiles: Sequence[Profile]) -> bool:
    """Whether one of these problems is easy and another hopeless."""
    return any(map(_is_easy, profiles)) and any(map(_is_hopeless, profiles))


def _is_easy(profile: Profile) -> bool:
    return profile.mean_auc is not None and profile.mean_auc >= EASY_FROM


def _is_hopeless(profile: Profile) -> bool:
    return profile.mean_auc is not None and profile.mean_auc < HOPELESS_BELOW


def _reason(atlas_map: AtlasMap, profiles: Sequence[Profile]) -> str:
    """Agreement is given as the reason only where detectors agree more than usual on every one of these problems."""
    most = max(np.nanmean(atlas_map.disagreement(profile)) for profile in profiles)
    if most < _usual_disagreement(atlas_map):
        return "Detectors mostly agree on both kinds, and this map sees only how they disagree."
    return "This map sees only how detectors disagree, and not how well they do."


@lru_cache(maxsize=8)
def _usual_disagreement(atlas_map: AtlasMap) -> float:
    return float(np.median(np.nanmean(atlas_map.disagreements, axis=1)))
