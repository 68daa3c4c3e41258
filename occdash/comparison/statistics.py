"""Comparing detectors over datasets, after Demšar (2006). Each value given here is that of one family."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from occdash.arrays import Floats

LEVEL = 0.05
TIE = 0.001  # AUCs that differ by no more than this tie


@dataclass(frozen=True)
class Estimate:
    """A mean over families and its 95% interval, which is NaN for a single family."""

    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Floats, least: float, most: float) -> "Estimate":
        """Student's interval, cut to the range that the values can have."""
        mean = float(values.mean())
        half = stats.t.ppf(1 - LEVEL / 2, len(values) - 1) * stats.sem(values) if len(values) > 1 else np.nan
        return cls(mean, *np.clip([mean - half, mean + half], least, most).tolist())


def ranks(aucs: Floats) -> Floats:
    """Within each row, 1 for the highest. Equal AUCs share their ranks."""
    ranked: Floats = stats.rankdata(-aucs, axis=-1)
    return ranked


def signed_rank(leads: Floats) -> tuple[float, float]:
    """Wilcoxon's two-sided p-value, and the sum of signed ranks, which gives the direction. Zeros are left out."""
    if not len(leads := leads[leads != 0]):
        return 1.0, 0.0
    return float(stats.wilcoxon(leads).pvalue), float(np.sign(leads) @ stats.rankdata(np.abs(leads)))


def holm(p_values: Floats) -> Floats:
    """P-values corrected for their number."""
    order = p_values.argsort()
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1)


def friedman(ranked: Floats) -> float:
    """The p-value of "all detectors are alike", from ranks (families, detectors).

    SciPy needs three detectors. A comparison has them: a plugin, and the two without which an atlas has no D.
    """
    if not np.ptp(ranked):  # Nothing but ties, for which the statistic is 0 / 0.
        return 1.0
    return float(stats.friedmanchisquare(*ranked.T).pvalue)


def critical_difference(families: int, detectors: int) -> float:
    """The least gap between two mean ranks that Nemenyi's test takes for real."""
    quantile = stats.studentized_range.ppf(1 - LEVEL, detectors, np.inf)
    return float(quantile * np.sqrt(detectors * (detectors + 1) / (12 * families)))


def cliques(mean_ranks: Floats, difference: float) -> list[tuple[int, int]]:
    """The first and last place of each longest run of rising mean ranks that cannot be told apart."""
    ends = (mean_ranks.searchsorted(mean_ranks + difference) - 1).tolist()
    return [(start, end) for start, end in enumerate(ends) if end > start and end not in ends[:start]]
