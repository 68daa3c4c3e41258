"""From what the checks measure of a row to its one score."""

import numpy as np
import pandas as pd

from occdash.arrays import Floats
from occdash.checks import CHECKS
from occdash.checks.all_round import OddnessScale

_TELLING, _FADING = 4.0, 3.0  # below that surprise, a check's say fades so many times as fast
_OFTEN, _EXPECTED = 0.03, 3.5  # that share of normal rows should not exceed that surprise
_OUTWEIGHED = 2.0  # known outliers make the all-round check the better judge, by that surprise
_PLAIN_UP_TO = 20.0
_DECIMALS = 8  # equal rows may differ by rounding when they are scored in different company
_GRADUAL = np.array([kind.is_gradual for kind in CHECKS])


class Tally:
    """Adds up measures, (rows, 1 + CHECKS): the all-round check's oddness, and then the others' surprises.

    It knows those of normal rows that were `held` out, a log's in order of time. A check that they often failed counts
    for less.
    """

    def __init__(self, held: Floats, is_log: bool, knows_outliers: bool) -> None:
        self.held, self._scale = held, OddnessScale(held[:, 0])
        # Even a long history leaves a margin, since a healthy machine does not stay quite as it was.
        self._margin = 1.8 + 6 / np.sqrt(_independent_rows(held[:, 0])) if is_log else 1.0
        often = np.quantile(held[:, 1:].clip(0), 1 - _OFTEN, axis=0)
        self._discounts = np.where(_GRADUAL, 1, np.maximum(often / _EXPECTED, 1)) * self._margin
        self._handicap = _OUTWEIGHED * knows_outliers

    def scores(self, measured: Floats) -> Floats:
        """A typical row has about 0, and one normal row in e^s has more than s.

        Most checks either find something or say nothing, so the all-round check orders the ordinary rows.
        """
        all_round = self._scale.surprises(measured[:, 0]) / self._margin
        others = measured[:, 1:] / self._discounts - self._handicap
        worst = others[:, ~_GRADUAL].max(axis=1)
        worst = np.minimum(worst, _TELLING + _FADING * (worst - _TELLING))
        gradual = others[:, _GRADUAL & np.isfinite(others).any(axis=0)]
        total = np.logaddexp.reduce(np.vstack([all_round, worst, gradual.T])) - np.log(2)
        squeezed = _PLAIN_UP_TO * (1 + np.log(total.clip(_PLAIN_UP_TO) / _PLAIN_UP_TO))
        scores: Floats = np.minimum(total, squeezed).round(_DECIMALS)
        return scores


def _independent_rows(series: Floats) -> float:
    """How many independent values would say as much: by the ranks' autocorrelation, up to where it first fades."""
    ranks = pd.Series(series).rank().to_numpy() - (len(series) + 1) / 2
    covariances = np.fft.irfft(np.abs(np.fft.rfft(ranks, 2 * len(ranks))) ** 2)[: len(ranks)]
    correlations = covariances / (covariances[0] + 1e-300)
    return len(series) / max(2 * float(correlations[np.logical_and.accumulate(correlations > 0)].sum()) - 1, 1)
