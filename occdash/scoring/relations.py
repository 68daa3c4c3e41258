"""Rows that break a tight relation between columns. Such a row may lie close to normal rows, so distances miss it."""

import numpy as np

from occdash.arrays import Floats
from occdash.method.scaling import Scaling

_ROWS_A_FEATURE = 5  # with fewer, a regression learns noise
_USUAL = 0.95
_LIGHT_TAIL = 2.5  # the largest residual, in usual ones
_FINEST = 0.015  # in standard deviations of the column, so that rounding breaks no relation


class Relations:
    """How far each number lies from what the rest of its row predicts, against the same in the fitted rows."""

    def __init__(self, scaling: Scaling) -> None:
        self._scaling, rows = scaling, scaling.training
        learnable = len(rows) >= _ROWS_A_FEATURE * rows.shape[1]
        self._features = np.flatnonzero(scaling.is_number & ~scaling.standardiser.constant & learnable)
        self.left_out: Floats = scaling.expectation.left_out(rows) if len(self._features) else np.ones(len(rows))
        sizes = self._sizes(rows) * self.left_out[:, None]
        self._usual, self._spread = np.quantile(sizes, _USUAL, axis=0), np.sqrt((sizes**2).mean(axis=0)) + _FINEST
        largest = sizes.max(axis=0)
        self._most = np.where(largest < _LIGHT_TAIL * self._usual, largest + self._spread, np.inf)

    def beyond_all(self, rows: Floats) -> Floats:
        """Against normal rows: 0, unless a relation that they all keep is broken by more than any of them does."""
        excess = (self._sizes(rows) - self._most) / self._spread
        beyond: Floats = np.log1p(excess.max(axis=1, initial=0))
        return beyond

    def in_usual_ones(self, rows: Floats) -> Floats:
        """Against rows that hold outliers themselves: each number's residual, in units of its usual one."""
        residuals: Floats = self._sizes(rows) / (self._usual + 2 * _FINEST)
        return residuals

    def _sizes(self, rows: Floats) -> Floats:
        if not len(self._features):
            return np.empty((len(rows), 0))
        return np.abs(self._scaling.expectation.residuals(rows)[:, self._features])
