"""Has a log's average moved, and stayed there? Each row by itself may be ordinary."""

import numpy as np

from occdash.arrays import Floats
from occdash.checks import phrases
from occdash.checks.base import USUAL, Finding, Reference
from occdash.checks.rows import Rows
from occdash.checks.signals import BORNE_OUT, WindowCheck
from occdash.checks.tails import quantiles
from occdash.detectors.rows import row_squares

_WINDOWS = (8, 32, 128)


class Shift(WindowCheck):
    """For each window, a test of all the moving averages together, by their Mahalanobis distance."""

    margin, doubt = 1.0, 10.0  # healthy machines drift

    def __init__(self, reference: Reference) -> None:
        super().__init__(reference)
        self._sample = reference.sample
        count = len(self.signals.columns)
        self.tests = len(_WINDOWS) * bool(count)
        if not count:
            return
        self._whitening = []
        for means in self._sample.shared(self._means):
            covariance = means.T @ means / len(means)
            variances, axes = np.linalg.eigh(covariance + np.diag(0.02 * covariance.diagonal() + 1e-6))
            self._whitening.append(axes / np.sqrt(variances) @ axes.T)
        self.set_bars(self.sizes(self._sample, even_if_over=True), np.array(_WINDOWS), least=0.5)

    def sizes(self, rows: Rows, even_if_over: bool = False) -> Floats:
        means, sizes = rows.shared(self._all_means if even_if_over else self._means), list[Floats]()
        for each, whitening in zip(means, self._whitening, strict=True):
            size = np.sqrt(row_squares(white := each @ whitening))
            for shorter in means[: 0 if even_if_over else len(sizes)]:
                lately = np.einsum("rc,rc->r", shorter, white @ whitening) / (np.sqrt(row_squares(white)) + 1e-300)
                size = np.minimum(size, BORNE_OUT * lately.clip(0))
            sizes.append(size)
        return np.column_stack(sizes)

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

    def _all_means(self, rows: Rows) -> list[Floats]:
        return _moving_means(rows, rows.shared(self.signals.filled))

    def _means(self, rows: Rows) -> list[Floats]:
        if not (gross := rows.shared(self.signals.gross)).any():
            return rows.shared(self._all_means)
        mild = _moving_means(rows, np.where(gross, 0, rows.shared(self.signals.filled)))
        pairs = zip(rows.shared(self._all_means), mild, strict=True)
        return [np.where(rows.shared(self.signals.going_on), *pair) for pair in pairs]

    def _plain_means(self, rows: Rows) -> list[Floats]:
        past, lines = rows.stretch
        values = past.values[:, self.signals.columns].clip(-1e150, 1e150)
        return [past.averages(values, window)[lines] for window in _WINDOWS]

    def _usual(self, rows: Rows) -> list[Floats]:
        return [quantiles(means, USUAL) for means in self._plain_means(rows)]


def _moving_means(rows: Rows, signal: Floats) -> list[Floats]:
    """Rows before the start count as 0, so that a few first rows are not taken for a shift."""
    (past, lines), have, means = rows.stretch, 1, list[Floats]()
    for window in _WINDOWS:
        signal, have = past.sums(signal, window, have), window
        means.append(signal[lines] / window)
    return means
