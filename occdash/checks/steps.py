"""Where columns of a log no longer go together, the blame is with those that jumped."""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import phrases
from occdash.checks.base import Finding, Reference
from occdash.checks.past import MEMORY
from occdash.checks.rows import Rows
from occdash.checks.tails import quantiles

_WINDOW = 4
_CLEAR = 2.0  # times the step that 99 in 100 normal rows stay within


class Steps:
    def __init__(self, reference: Reference) -> None:
        sample = reference.sample
        self._usual = quantiles(self._sizes(sample)[sample.stretch[1]], (0.99,))[0]

    def blamed(self, rows: Rows, row: int, findings: list[Finding]) -> list[Finding]:
        return [
            each for finding in findings for each in (self._blame(rows, row, finding) if finding.others else [finding])
        ]

    def _blame(self, rows: Rows, row: int, finding: Finding) -> list[Finding]:
        """In place of a finding about several columns, one for each that made the latest step, if some did not."""
        (past, lines), count = rows.stretch, len(self._usual)
        involved = np.array([column for column in (finding.column, *finding.others) if column < count])
        latest = rows.shared(self._latest)[lines[row], involved]
        stepped = (latest >= latest.max() - _WINDOW) & (latest > max(lines[row] - MEMORY + 2 * _WINDOW, 0))
        if not stepped.any() or stepped.all():
            return [finding]
        names, others = (phrases.series([rows.name(c) for c in involved[side][:3]]) for side in (stepped, ~stepped))
        since, usual = past.since(lines[row], lines[row] - latest.max() + 1), f"in step with {others}"
        text = f"{names} jumped, and {'have' if stepped.sum() > 1 else 'has'} been out of step with {others} {since}"
        return [Finding(column, text * (not at), usual) for at, column in enumerate(involved[stepped][:3].tolist())]

    def _sizes(self, rows: Rows) -> Floats:
        past = rows.stretch[0]
        means = past.averages(past.values.clip(-1e150, 1e150), _WINDOW)
        return np.abs(means - past.earlier(means, _WINDOW))

    def _latest(self, rows: Rows) -> Ints:
        """For each line and column, the line at which its last clear step began, or 0."""
        clear = self._sizes(rows) > _CLEAR * self._usual
        clear[1:] &= ~clear[:-1].copy()
        latest: Ints = np.maximum.accumulate(clear * np.arange(len(clear))[:, None], axis=0)
        return latest
