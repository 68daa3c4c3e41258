"""Where columns of a log no longer go together, the blame is with those that made a step."""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import phrases, tuning
from occdash.checks.check import Finding
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.statistics.quantiles import SQUARABLE, quantiles


class Steps:
    """Knows how far each column's short average usually moves from one window to the next."""

    def __init__(self, reference: Reference) -> None:
        sample = reference.sample
        self._usual = quantiles(_step_sizes(sample)[sample.stretch[1]], (tuning.CONTROL_QUANTILE,))[0]

    def blame(self, rows: Rows, row: int, finding: Finding) -> list[Finding]:
        """In place of a finding about several columns, one for each that made the latest step, if some did not."""
        past, lines = rows.stretch
        places = {column: place for place, column in enumerate(past.rhythm.columns.tolist())}
        involved = np.array([column for column in (finding.column, *finding.others) if column in places])
        if len(involved) < 2:
            return [finding]
        latest = rows.shared(self._latest_steps)[lines[row], [places[column] for column in involved]]
        earliest_remembered = max(lines[row] - tuning.MEMORY + 2 * tuning.STEP_WINDOW, 0)
        has_stepped = (latest >= latest.max() - tuning.STEP_WINDOW) & (latest > earliest_remembered)
        if not has_stepped.any() or has_stepped.all():
            return [finding]
        first, *further = stepped = involved[has_stepped][: tuning.MOST_NAMED].tolist()
        names = phrases.enumeration(list(map(rows.name, stepped)))
        others = phrases.enumeration(list(map(rows.name, involved[~has_stepped][: tuning.MOST_NAMED])))
        since = past.timeline.since(lines[row], lines[row] - latest.max() + 1)
        text = f"{names} jumped, and {'have' if further else 'has'} been out of step with {others} {since}"
        usual = f"in step with {others}"
        return [Finding(first, text, usual), *(Finding(column, "", usual) for column in further)]

    def _latest_steps(self, rows: Rows) -> Ints:
        """For each line and column, the line at which its last clear step began, or 0."""
        begins = _step_sizes(rows) > tuning.CLEAR_STEP * self._usual
        begins[1:] &= ~begins[:-1].copy()
        latest: Ints = np.maximum.accumulate(begins * np.arange(len(begins))[:, None], axis=0)
        return latest


def _step_sizes(rows: Rows) -> Floats:
    past = rows.stretch[0]
    means = past.timeline.averages(past.values.clip(-SQUARABLE, SQUARABLE), tuning.STEP_WINDOW)
    return np.abs(means - past.timeline.earlier(means, tuning.STEP_WINDOW))
