"""A log's numbers in standard units, for the checks that look back over several rows."""

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.checks import tuning
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.statistics.quantiles import quantiles

_WILDEST = 1e6  # standard deviations, so that sums of squares stay finite in single precision


class Signals:
    """The `columns` that vary, at these `places` among the rhythm's, and as departures where they move.

    Methods give a line for each of the rows' stretch.
    """

    def __init__(self, reference: Reference) -> None:
        past, lines = reference.sample.stretch
        values = past.adjusted(lines)
        bounds = quantiles(values, tuning.SIGNAL_RANGE)
        self.places = np.flatnonzero(bounds[1] > bounds[0])
        self.columns: Ints = reference.rhythm.columns[self.places]
        ordinary = values.clip(*bounds)[:, self.places]
        self._centre = np.nanmean(ordinary, axis=0)
        self.units: Floats = np.nanstd(ordinary, axis=0)
        low, high = (bounds[:, self.places] - self._centre) / self.units
        self._low = low - tuning.GROSS_READING
        self._high = high + tuning.GROSS_READING
        misses = np.abs(past.course.misses[lines[:, None], self.places])
        self._gross_miss = tuning.GROSS_SPIKE * quantiles(misses, tuning.SIGNAL_RANGE)[1]

    def unit_at(self, rows: Rows, row: int, place: int) -> float:
        """What a signal of 1 is worth there, in its column's own units."""
        past, lines = rows.stretch
        if self.columns[place] not in rows.moving:
            return float(self.units[place])
        own = int(self.places[place])
        low, high = (past.baseline(own, lines[[row]], side * self.units[place] / 2)[0] for side in (-1, 1))
        return float(high - low)

    def coarse(self, rows: Rows) -> Bools:
        """The readings that are written with too few digits to show the usual steps."""
        return rows.stretch[0].course.roundings[:, self.places] > 0

    def plain(self, rows: Rows) -> Floats:
        """With NaN for a blank."""
        plain: Floats = (rows.stretch[0].adjusted()[:, self.places] - self._centre) / self.units
        return plain.clip(-_WILDEST, _WILDEST)

    def filled(self, rows: Rows) -> Floats:
        """With 0 for a blank."""
        plain = rows.shared(self.plain)
        return np.where(np.isnan(plain), 0, plain)

    def bounded(self, rows: Rows) -> Floats:
        """With 0 for a blank, and a gross reading at the bound that it passed."""
        return np.asarray(rows.shared(self.filled).clip(self._low, self._high))

    def gross(self, rows: Rows) -> Bools:
        """Spikes, and readings well beyond the history's range. Once over, they must not spoil the rows after them."""
        plain = rows.shared(self.plain)
        is_spike = np.abs(rows.stretch[0].course.misses[:, self.places]) > self._gross_miss
        return np.asarray(is_spike | (plain < self._low) | (plain > self._high))

    def going_on(self, rows: Rows) -> Bools:
        """For the rows alone: the readings that are gross, or not yet back from two recent ones that were."""
        past, lines = rows.stretch
        gross = rows.shared(self.gross)
        filled = rows.shared(self.filled)
        lately = past.timeline.sums(np.sign(filled, dtype=np.float32) * gross, tuning.LATELY)[lines]
        is_not_back = (np.abs(lately) >= 2) & (np.sign(lately) * filled[lines] > tuning.GROSS_READING)
        return np.asarray(gross[lines] | is_not_back)
