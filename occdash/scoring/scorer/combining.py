"""From what the checks measure of a row to its one score."""

import numpy as np
import pandas as pd

from occdash import checks
from occdash.arrays import Floats
from occdash.checks import tuning
from occdash.checks.statistics.quantiles import TINY
from occdash.checks.table.all_round import AllRound

DECIMALS = 8  # Equal rows may differ beyond these, when they are scored in different company.


class Combination:
    """Turns measures (rows, CHECKS) into scores, knowing those of normal rows that were `held` out.

    A log's held-out rows come in order of time. With `both_ways`, it is judged against the whole of itself.
    """

    def __init__(self, held: Floats, is_log: bool, knows_outliers: bool, both_ways: bool = False) -> None:
        self.held = held
        self._scales = [kind.scale(measures) for kind, measures in zip(checks.CHECKS, held.T, strict=True)]
        self._margin = 1.0
        if is_log:
            independent = _independent_rows(held[:, checks.CHECKS.index(AllRound)])
            self._margin = tuning.OWN_LOG_MARGIN if both_ways else tuning.LOG_MARGIN
            self._margin += tuning.SHORT_HISTORY_MARGIN / np.sqrt(independent)
        self._full_say = tuning.FULL_SAY_WITH_OUTLIERS if knows_outliers else tuning.FULL_SAY

    def scores(self, measures: Floats) -> Floats:
        """A soft maximum of the surprises: about 0 for a typical row, and above s for one normal row in e^s.

        Most checks either find a fault or say nothing, so their slight surprises fade. The gradual ones order the
        ordinary rows.
        """
        gradual: list[Floats] = []
        worst = np.full(len(measures), -np.inf)
        for kind, scale, measure in zip(checks.CHECKS, self._scales, measures.T, strict=True):
            if np.isneginf(measure).all():
                continue
            surprises = scale(measure) / (self._margin if kind.drifts else 1)
            if kind.is_gradual:
                gradual.append(surprises)
            else:
                worst = np.maximum(worst, surprises)
        faded = np.minimum(worst, self._full_say + tuning.FADING * (worst - self._full_say))
        total = np.logaddexp.reduce([faded, *gradual]) - np.log(2)
        compressed = tuning.LINEAR_SCORES * (1 + np.log((total / tuning.LINEAR_SCORES).clip(min=1)))
        scores: Floats = np.minimum(total, compressed).round(DECIMALS)
        return scores


def _independent_rows(series: Floats) -> float:
    """The effective sample size, by the ranks' autocorrelation up to where it first falls to 0."""
    ranks = pd.Series(series).rank().to_numpy() - (len(series) + 1) / 2
    covariances = np.fft.irfft(np.abs(np.fft.rfft(ranks, 2 * len(ranks))) ** 2)[: len(ranks)]
    correlations = covariances / (covariances[0] + TINY)
    initial = correlations[np.logical_and.accumulate(correlations > 0)]
    return len(series) / max(2 * float(initial.sum()) - 1, 1)
