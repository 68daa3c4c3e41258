"""The grid of regions: three difficulties by three sample sizes.

A problem's own figures put it in a cell, wherever it is drawn, so a region's name is true of all its problems.
"""

from dataclasses import dataclass
from math import inf

from occdash.arrays import Bools, Floats
from occdash.atlas.profile import Profile

# Of mean AUC. These are the usual bounds of poor and of excellent discrimination.
HARD_BELOW = 0.7
EASY_FROM = 0.9
HOPELESS_BELOW = 0.6  # names no region: the best of many detectors reaches this AUC by luck
# Of sample size. Below 1 a covariance matrix is singular, and 10 is the rule of thumb for estimating it well.
FEW_BELOW = 1
MANY_FROM = 10


@dataclass(frozen=True)
class Band:
    """A named range of a figure, from `low` up to but not including `high`."""

    name: str
    meaning: str
    low: float
    high: float

    def holds(self, values: Floats) -> Bools:
        return (self.low <= values) & (values < self.high)


DIFFICULTIES = (
    Band("hard", f"a mean AUC under {HARD_BELOW}", -inf, HARD_BELOW),
    Band("middling", f"a mean AUC from {HARD_BELOW} to under {EASY_FROM}", HARD_BELOW, EASY_FROM),
    Band("easy", f"a mean AUC of {EASY_FROM} or more", EASY_FROM, inf),
)
SAMPLE_SIZES = (
    Band("few rows per feature", f"a sample size under {FEW_BELOW}", -inf, FEW_BELOW),
    Band("some rows per feature", f"a sample size from {FEW_BELOW} to under {MANY_FROM}", FEW_BELOW, MANY_FROM),
    Band("many rows per feature", f"a sample size of {MANY_FROM} or more", MANY_FROM, inf),
)


def difficulty_of(profile: Profile) -> Band | None:
    """None for a problem without outliers."""
    return None if profile.mean_auc is None else _band_of(profile.mean_auc, DIFFICULTIES)


def sample_size_of(profile: Profile) -> Band:
    return _band_of(profile.sample_size, SAMPLE_SIZES)


def _band_of(value: float, bands: tuple[Band, ...]) -> Band:
    return next(band for band in bands if band.low <= value < band.high)
