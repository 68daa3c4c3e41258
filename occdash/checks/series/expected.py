"""Is a number what was expected at that time? One check asks its neighbours, and one its baseline."""

from abc import abstractmethod

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import tuning
from occdash.checks.check import Check, Finding, Scale
from occdash.checks.ranges import Domain
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.series.cycles import occasion
from occdash.checks.series.past import Past
from occdash.checks.statistics.quantiles import quantiles
from occdash.checks.statistics.tails import Tails


class _Residual(Check):
    """A test for each of some `places` among a rhythm's columns, on the size of its residual."""

    needs_past = True
    screens = True

    def __init__(self, reference: Reference, places: Ints) -> None:
        self._reference = reference
        self._places = places
        self.tests = self.effective_tests = len(places)
        self.usual = quantiles(self._own(reference.sample), tuning.USUAL)

    @abstractmethod
    def residuals(self, past: Past) -> Floats:
        """An array (lines, the rhythm's columns)."""

    @abstractmethod
    def expected(self, past: Past, place: int, lines: Ints, residual: float) -> Floats:
        """The values that would have had such a residual."""

    def explain(self, rows: Rows, row: int, test: int) -> Finding | None:
        past, lines = rows.stretch
        place = int(self._places[test])
        column = int(past.rhythm.columns[place])
        low, high = (self.expected(past, place, lines[[row]], end)[0] for end in self.usual[:, test])
        expected = self._reference.shared(Domain).expected_range(rows, row, column, low, high)
        if expected is None:
            return None
        when = occasion(past.rhythm.patterns[place].cycles, past.timeline.local[lines[row]], past.timeline.step)
        given = ", ".join(filter(None, [when, self._given(past, place)]))
        return Finding.of_cell(rows, row, column, f"{given}{',' * (', ' in given)} it is usually {expected}")

    @abstractmethod
    def _given(self, past: Past, place: int) -> str:
        """What the expectation rests on, beside the cycles."""

    def _own(self, rows: Rows) -> Floats:
        assert rows.past is not None and rows.lines is not None
        return self.residuals(rows.past)[rows.lines[:, None], self._places]


class Miss(_Residual):
    """It sees a spike or a step. Each miss is in the units of those nearby, so it needs no margin for a change."""

    name = "miss"
    drifts = False

    def __init__(self, reference: Reference) -> None:
        super().__init__(reference, np.arange(len(reference.rhythm.columns)))
        sizes = np.abs(self._own(reference.sample))
        # A short series may hold a few faults, which must not set the limit.
        share = min(tuning.CONTROL_QUANTILE, max(1 - tuning.MOST_LASTING_FAULTS / len(sizes), 0.5))
        self._limits = np.fmax(quantiles(sizes, (share,))[0], tuning.LEAST_MISS_LIMIT)

    def surprises(self, rows: Rows) -> Floats:
        """A Pareto tail of a fixed index, through the limit that one normal row in a hundred passes."""
        shares = np.nan_to_num(np.abs(self._own(rows)) / self._limits)
        surprises: Floats = np.where(
            shares > 1, tuning.TELLING + tuning.MISS_INDEX * np.log(shares.clip(min=1)), tuning.TELLING * shares**2
        )
        return surprises

    @classmethod
    def scale(cls, held: Floats) -> Scale:
        """Its limits already allow for misses that come often."""
        return lambda measures: measures

    def residuals(self, past: Past) -> Floats:
        return past.course.misses

    def expected(self, past: Past, place: int, lines: Ints, residual: float) -> Floats:
        return past.expectation(place, lines, residual)

    def _given(self, past: Past, place: int) -> str:
        return "between such readings" if past.rhythm.both_ways else "after such readings as the last"


class Departure(_Residual):
    """It sees a fault that lasts, in a number that moves with the time. For the others, `Value` does."""

    name = "departure"
    is_rule = True

    def __init__(self, reference: Reference) -> None:
        super().__init__(reference, np.flatnonzero(reference.rhythm.moving))
        sizes = np.abs(self._own(reference.sample))
        self._tails = Tails(sizes, reference.contamination, least_spread=tuning.LEAST_DEPARTURE_SPREAD)

    def surprises(self, rows: Rows) -> Floats:
        return self._tails.surprises(np.abs(self._own(rows)))

    def residuals(self, past: Past) -> Floats:
        return past.course.departures

    def expected(self, past: Past, place: int, lines: Ints, residual: float) -> Floats:
        return past.baseline(place, lines, residual)

    def _given(self, past: Past, place: int) -> str:
        return "at the level of that time" * past.rhythm.patterns[place].drifts
