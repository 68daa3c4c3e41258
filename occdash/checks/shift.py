"""Has a log's average moved, and stayed there? Each row by itself may be ordinary."""

import numpy as np

from occdash.arrays import Floats
from occdash.checks import phrases
from occdash.checks.base import USUAL, Finding, Reference
from occdash.checks.rows import Rows
from occdash.checks.signals import WindowCheck
from occdash.checks.tails import Tails, quantiles

_WINDOWS = (8, 32, 128)


class Shift(WindowCheck):
    """For each window, a test of all the moving averages together, by their Mahalanobis distance."""

    def __init__(self, reference: Reference) -> None:
        super().__init__(reference)
        self._sample = reference.sample
        count = len(self.signals.columns)
        self.tests = self.chances = len(_WINDOWS) * bool(count)
        if not count:
            return
        self._whitening = []
        for window, means in zip(_WINDOWS, self._means(self._sample), strict=True):
            # Few windows are independent, so the covariance leans on that of single rows.
            rows = self._sample.shared(self.signals.bounded)[self._sample.stretch[1]]
            lean = count / (count + len(means) / window)
            own = means.T @ means / len(means)
            scale = np.sqrt(own.diagonal() / (rows**2).mean(axis=0))
            covariance = (1 - lean) * own + lean * (rows.T @ rows / len(rows)) * np.outer(scale, scale)
            variances, axes = np.linalg.eigh(covariance + np.diag(0.02 * own.diagonal() + 1e-6))
            self._whitening.append(axes / np.sqrt(variances) @ axes.T)
        self._tails = Tails(self._distances(self._sample), least_bend=0.2)

    def surprises(self, rows: Rows) -> Floats:
        return self.with_doubt(self._tails.all_surprises(self._distances(rows)), np.array(_WINDOWS))

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        sizes, others = np.abs(rows.shared(self._means)[test][row] @ self._whitening[test]), tuple[int, ...]()
        at = int(sizes.argmax())
        column, window = int(self.signals.columns[at]), _WINDOWS[test]
        (past, lines), name = rows.stretch, rows.name(column)
        mean, since = rows.shared(self._plain_means)[test][row, at], past.since(lines[row], window)
        low, high = self._sample.shared(self._usual)[test][:, at]
        if column in past.rhythm.wandering:
            change = self.signals.in_own_units(at, rows.shared(self._means)[test][row, at])
            usual = f"that is {phrases.roughly(abs(change), 2)} {'above' if change > 0 else 'below'} its trend"
        elif low <= mean <= high:
            usual, others = (
                "that does not go with the other columns",
                tuple(self.signals.columns[sizes > sizes[at] / 3].tolist()),
            )
        else:
            usual = f"such an average is usually {phrases.span(low, high)}"
        return Finding(
            column,
            f"{name} has averaged {phrases.like(mean, high - low)} {since}; {usual}",
            usual,
            tuple(other for other in others if other != column),
        )

    def _means(self, rows: Rows) -> list[Floats]:
        """Rows before the start count as 0, so that a few first rows are not taken for a shift."""
        (past, lines), bounded, gross = rows.stretch, rows.shared(self.signals.bounded), rows.shared(self.signals.gross)
        all_sums, mild_sums, have, means = bounded, np.where(gross, 0, bounded), 1, list[Floats]()
        for window in _WINDOWS:
            all_sums, mild_sums, have = past.sums(all_sums, window, have), past.sums(mild_sums, window, have), window
            means.append(np.where(gross[lines], all_sums[lines], mild_sums[lines]) / window)
        return means

    def _distances(self, rows: Rows) -> Floats:
        pairs = zip(rows.shared(self._means), self._whitening, strict=True)
        return np.column_stack([np.linalg.norm(means @ whitening, axis=1) for means, whitening in pairs])

    def _plain_means(self, rows: Rows) -> list[Floats]:
        past, lines = rows.stretch
        values = past.values[:, self.signals.columns].clip(-1e150, 1e150)
        return [past.averages(values, window)[lines] for window in _WINDOWS]

    def _usual(self, rows: Rows) -> list[Floats]:
        return [quantiles(means, USUAL) for means in self._plain_means(rows)]
