"""Is a date far from all others in its column, as when its year was mistyped?"""

import numpy as np

from occdash.arrays import Floats
from occdash.checks import phrases, tuning
from occdash.checks.check import Check, Finding, rule_surprise
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.statistics.quantiles import quantiles


class FarDate(Check):
    """A test for each column of dates. A date is far if its gap to the rest is longer than all that those span.

    Another table may well be of another time, so its dates are far only if they are a generation off.
    """

    name = "date"
    is_rule = True
    drifts = False

    def __init__(self, reference: Reference) -> None:
        rows = reference.counted
        columns = np.flatnonzero(rows.encoder.is_date)[: tuning.MOST_COLUMNS].tolist()
        periods = (rows.shared(_Period, column) for column in columns)
        self._periods = [period for period in periods if period.dates >= tuning.FEWEST_FOR_A_TAIL]
        self.tests = len(self._periods)
        self.effective_tests = 1 + sum(period.far > 0 for period in self._periods)

    def surprises(self, rows: Rows) -> Floats:
        return np.column_stack([period.surprises(rows) for period in self._periods])

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        period = self._periods[test]
        share = phrases.share(period.dates - period.far, period.dates, rows.are_counted)
        usual = f"it is from {phrases.moment(period.start)} to {phrases.moment(period.end)} in {share}"
        return Finding.of_cell(rows, row, period.column, usual)


class _Period:
    """The time from `start` to `end` in which a column's `dates` lie, but for so many `far` ones."""

    def __init__(self, rows: Rows, column: int) -> None:
        self.column = column
        dates = np.sort(rows.values[:, column])
        dates = dates[~np.isnan(dates)]
        self.dates = len(dates)
        self.start = self.end = 0.0
        self.far = 0
        if not self.dates:
            return
        # It grows from the bulk of the dates, for as long as others lie within its reach.
        self.start, self.end = quantiles(dates[:, None], tuning.BULK)[:, 0].tolist()
        within = dates[:0]
        while len(reached := self._within_reach(dates)) > len(within):
            within = reached
            self.start = float(within[0])
            self.end = float(within[-1])
        self.far = self.dates - len(within)

    @property
    def reach(self) -> float:
        return max(self.end - self.start, tuning.LEAST_DATE_GAP * phrases.DAY)

    def surprises(self, rows: Rows) -> Floats:
        reach = self.reach if rows.are_counted else max(self.reach, tuning.NEW_DATE_GAP * phrases.DAY)
        dates = rows.values[:, self.column]
        gaps = np.maximum(self.start - dates, dates - self.end) / reach
        surprise = rule_surprise(self.far + rows.uncounted, self.dates)
        # Many far dates are a second period or a placeholder, however far. A few are the more suspect the farther.
        are_few = self.far <= max(tuning.RARE * self.dates, tuning.FEWEST_OF_A_KIND)
        return np.where(gaps > 1, surprise + are_few * (tuning.FAR_DATE_BONUS + np.log(np.fmax(gaps, 1))), 0)

    def _within_reach(self, dates: Floats) -> Floats:
        return dates[dates.searchsorted(self.start - self.reach) : dates.searchsorted(self.end + self.reach, "right")]
