"""Sentences about one problem, each made from its own figures."""

import numpy as np

from occdash.atlas.atlas import Atlas, AtlasMap, Region
from occdash.atlas.likeness import fold_at
from occdash.atlas.placement import Placement, region_of
from occdash.atlas.portraits import Portrait
from occdash.atlas.profile import Profile
from occdash.atlas.regions import traits_in_name
from occdash.atlas.traits import EASY, HOPELESS, VERY_EASY, figures_of
from occdash.tables.table import counted

MISLEADING = 0.15  # by how much the AUC within a portrait may differ from the mean AUC without a word
_SEEN = 0.7  # from this AUC on, there is a separation to show or to hide


def description(profile: Profile) -> str:
    """How much there is to learn from, and how well the outliers can be told apart."""
    amount = "plenty" if profile.sample_size >= 10 else "a fair amount" if profile.sample_size >= 2 else "little"
    sizes = f"{counted(profile.targets, 'target')} in {counted(profile.features, 'feature')}"
    return f"With {sizes}, detectors have {amount} to learn from. {_separation(profile)}"


def _separation(profile: Profile) -> str:
    mean, best = profile.mean_auc, profile.best_auc
    if mean is None or best is None:
        return "It has too few outliers to measure how well they are caught."
    if mean >= VERY_EASY:
        good, ran = (profile.auc >= VERY_EASY).sum(), (~np.isnan(profile.auc)).sum()
        return f"The outliers stand well apart: {good} of {ran} detectors reach an AUC of {VERY_EASY}."
    figures = f"the best AUC is {best:.2f}, and the mean {mean:.2f}"
    if best < HOPELESS:
        return f"No detector tells the outliers from the targets: {figures}."
    if mean >= EASY:
        return f"Most outliers can be told apart: {figures}."
    if best >= EASY:
        return f"The choice of detector matters: {figures}."
    return f"The outliers overlap with the targets: {figures}."


def portrait_caveat(portrait: Portrait, profile: Profile) -> str:
    """A line for a picture that hides a separation, or shows a false one. Empty for any other."""
    shown, mean = portrait.auc, profile.mean_auc
    if shown is None or mean is None or abs(shown - mean) <= MISLEADING or max(shown, mean) < _SEEN:
        return ""
    figures = f"AUC {shown:.2f} within it, but {mean:.2f} for the mean detector"
    if shown < mean:
        return f"The picture hides a separation: {figures}."
    return f"The picture makes it look easier than it is: {figures}."


def unlike_its_region(atlas_map: AtlasMap, region: Region, profile: Profile) -> str:
    """What to add to a region's name for a problem of which it is not true: ", though it has 4 features"."""
    figures = figures_of(atlas_map, [profile])
    own = {
        "targets": counted(profile.targets, "target"),
        "features": counted(profile.features, "feature"),
        # Rounded down, or 0.799 would seem to have reached 0.8.
        "mean_auc": f"a mean AUC of {np.floor(100 * (profile.mean_auc or 0)) / 100:.2f}",
        "discord": f"detectors that disagree on {figures['discord'][0]:.0%} of its rows",
    }
    false = [own[trait.figure] for trait in traits_in_name(atlas_map, region) if not trait.holds(figures[trait.figure])]
    return f", though it has {' and '.join(false)}" if false else ""


def whereabouts(atlas_map: AtlasMap, region: Region, profile: Profile) -> str:
    return f"It lies in the region “{region.name}”{unlike_its_region(atlas_map, region, profile)}."


def surroundings(placement: Placement, atlas: Atlas) -> list[str]:
    """A table's region, and a warning if it lies on the fold."""
    atlas_map, region = atlas.map(placement.map), region_of(placement, atlas)
    fold = fold_at(atlas_map, placement.profile, placement.position.neighbours)
    return [*([whereabouts(atlas_map, region, placement.profile)] if region else []), *([str(fold)] if fold else [])]
