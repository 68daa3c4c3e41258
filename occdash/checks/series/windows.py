"""What the checks on a log's last so many rows have in common."""

from abc import abstractmethod

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import tuning
from occdash.checks.check import Check
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.series.signals import Signals
from occdash.checks.statistics.quantiles import quantiles


class WindowCheck(Check):
    """Each test measures a size over a window of rows, and sets it against a control limit.

    A history holds too few separate windows to fit a tail to. So the limit is the size that 99 in 100 of its windows
    stay within, with a margin, and a size at the limit has the surprise of one in a hundred.
    """

    needs_past = True
    is_gradual = True

    def __init__(self, reference: Reference) -> None:
        self.signals = reference.shared(Signals)
        self._history = len(reference.normal)

    @abstractmethod
    def sizes(self, rows: Rows, even_if_over: bool = False) -> Floats:
        """An array (rows, tests). What the latest rows show to be over does not count, unless it is asked for."""

    def set_limits(self, sizes: Floats, windows: Ints | int) -> None:
        """From the history's `sizes`. The fewer separate windows it holds, the more later ones will exceed them."""
        least, margin, doubt = tuning.CONTROL_LIMITS[self.name]
        self._typical_size, high = quantiles(sizes, (0.5, tuning.CONTROL_QUANTILE))
        self._limits = np.maximum(high, least) * np.hypot(margin, doubt * np.sqrt(windows / self._history))

    def surprises(self, rows: Rows) -> Floats:
        """A fault that is over makes the next rows a little suspect: too little to flag them by itself."""
        now = self._share_of_limit(self.sizes(rows))
        aftermath = self._share_of_limit(self.sizes(rows, even_if_over=True)).clip(0, tuning.AFTERMATH)
        surprises: Floats = tuning.TELLING * np.maximum(now, aftermath) ** 2
        return surprises

    def _share_of_limit(self, sizes: Floats) -> Floats:
        shares: Floats = (sizes - self._typical_size) / (self._limits - self._typical_size)
        return shares
