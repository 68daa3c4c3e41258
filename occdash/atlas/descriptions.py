"""Sentences about one problem, each made from its own figures."""

import numpy as np

from occdash.atlas.atlas import Atlas, AtlasMap
from occdash.atlas.grid import EASY_FROM, HARD_BELOW, HOPELESS_BELOW, SAMPLE_SIZES, sample_size_of
from occdash.atlas.placement import Placement
from occdash.atlas.portraits import Portrait
from occdash.atlas.profile import Profile
from occdash.tables.table import counted

MISLEADING = 0.15  # by how much the AUC within a portrait may differ from the mean AUC without a word
_USEFUL = 0.8  # from this AUC on, a detector tells most outliers apart
_AMOUNTS = dict(zip(SAMPLE_SIZES, ("little", "a fair amount", "plenty"), strict=True))


def auc_text(auc: float) -> str:
    """Rounded down, so that 0.899 does not seem to have reached the 0.9 at which a problem is easy."""
    return f"{np.floor(round(100 * auc, 6)) / 100:.2f}"


def sample_size_text(sample_size: float) -> str:
    """To two digits or a whole number, and rounded down for the same reason."""
    decimals = max(1 - int(np.floor(np.log10(sample_size))), 0)
    return f"{np.floor(round(sample_size * 10**decimals, 6)) / 10**decimals:,g}"


def description(profile: Profile) -> str:
    """How much there is to learn from, and how well the outliers can be told apart."""
    used = f"{profile.targets_used:,} of its " if profile.targets_used < profile.targets else ""
    sizes = f"{used}{counted(profile.targets, 'normal row')} in {counted(profile.features, 'feature')}"
    return f"With {sizes}, detectors have {_AMOUNTS[sample_size_of(profile)]} to learn from. {_separation(profile)}"


def _separation(profile: Profile) -> str:
    mean, best = profile.mean_auc, profile.best_auc
    if mean is None or best is None:
        return "It has too few outliers to measure how well they are caught."
    if mean >= EASY_FROM:
        good, ran = (profile.auc >= EASY_FROM).sum(), (~np.isnan(profile.auc)).sum()
        return f"The outliers stand well apart: {good} of {ran} detectors reach an AUC of {EASY_FROM}."
    figures = f"the best AUC is {auc_text(best)}, and the mean {auc_text(mean)}"
    if best < HOPELESS_BELOW:
        return f"No detector tells the outliers from the normal rows: {figures}."
    if mean >= _USEFUL:
        return f"Most outliers can be told apart: {figures}."
    if best >= _USEFUL:
        return f"The choice of detector matters: {figures}."
    return f"The outliers overlap with the normal rows: {figures}."


def portrait_caveat(portrait: Portrait, profile: Profile) -> str:
    """A line for a picture that hides a separation, or shows a false one. Empty for any other."""
    shown, mean = portrait.auc, profile.mean_auc
    if shown is None or mean is None or abs(shown - mean) <= MISLEADING or max(shown, mean) < HARD_BELOW:
        return ""
    figures = f"AUC {auc_text(shown)} within it, but {auc_text(mean)} for the mean detector"
    if shown < mean:
        return f"The picture hides a separation: {figures}."
    return f"The picture makes it look easier than it is: {figures}."


def region_figures(atlas_map: AtlasMap, profile: Profile) -> str:
    """The figures that put a problem in its region: "a mean AUC of 0.93 and 12 normal rows for each feature"."""
    size = sample_size_text(profile.sample_size)
    rows = f"{size} normal {'row' if size == '1' else 'rows'} for each feature"
    if profile.targets_used < profile.targets:
        rows += f", counting the {profile.targets_used:,} that were used"
    if atlas_map.name == "targets-only" or profile.mean_auc is None:
        return rows
    return f"a mean AUC of {auc_text(profile.mean_auc)} and {rows}"


def whereabouts(atlas_map: AtlasMap, profile: Profile) -> str:
    return f"It lies in the region “{atlas_map.region_of(profile).name}”, with {region_figures(atlas_map, profile)}."


def surroundings(placement: Placement, atlas: Atlas) -> str:
    """A table's region, and why it is there."""
    return whereabouts(atlas.map(placement.main_map), placement.profile)
