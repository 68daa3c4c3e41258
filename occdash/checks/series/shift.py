"""Has a log's average moved, and stayed there? Each row by itself may be ordinary."""

import numpy as np

from occdash.arrays import Floats
from occdash.checks import phrases, tuning
from occdash.checks.check import Finding
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.series.windows import WindowCheck
from occdash.checks.statistics.quantiles import SQUARABLE, TINY, quantiles
from occdash.detectors.rows import row_squares

_LEAST_VARIANCE = 1e-6


class Shift(WindowCheck):
    """For each window, a test of all the moving averages together by their Mahalanobis distance (Hotelling's T²)."""

    name = "shift"

    def __init__(self, reference: Reference) -> None:
        super().__init__(reference)
        self._sample = reference.sample
        self.tests = len(tuning.SHIFT_WINDOWS) if len(self.signals.columns) else 0
        if not self.tests:
            return
        self._whitening = [_whitening(means) for means in self._sample.shared(self._current_means)]
        self.set_limits(self.sizes(self._sample, even_if_over=True), np.array(tuning.SHIFT_WINDOWS))

    def sizes(self, rows: Rows, even_if_over: bool = False) -> Floats:
        all_means = rows.shared(self._means if even_if_over else self._current_means)
        sizes: list[Floats] = []
        for test, whitening in enumerate(self._whitening):
            whitened = all_means[test] @ whitening
            size = length = np.sqrt(row_squares(whitened))
            # A shift is over once the shorter windows no longer point its way.
            for shorter in [] if even_if_over else all_means[:test]:
                along = np.einsum("rc,rc->r", shorter, whitened @ whitening) / (length + TINY)
                size = np.minimum(size, tuning.BORNE_OUT * along.clip(min=0))
            sizes.append(size)
        return np.column_stack(sizes)

    def surprises(self, rows: Rows) -> Floats:
        return tuning.SHIFT_WEIGHT * super().surprises(rows)

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        past, lines = rows.stretch
        means = rows.shared(self._current_means)[test][row]
        shares = np.abs(means @ self._whitening[test])
        place = int(shares.argmax())
        column = int(self.signals.columns[place])
        low, high = self._sample.shared(self._usual_averages, test)[:, place]
        average = phrases.rounded_for(rows.shared(self._averages, test)[row, place], high - low)
        others: tuple[int, ...] = ()
        if column in rows.moving:
            change = means[place] * self.signals.unit_at(rows, row, place)
            usual = f"that is {phrases.roughly(abs(change))} {'above' if change > 0 else 'below'} what was expected"
        elif expected := phrases.span(low, high, average):
            usual = f"such an average is usually {expected}"
        else:
            usual = "that does not go with the other columns"
            involved = self.signals.columns[shares > tuning.SHARE_OF_BLAME * shares[place]]
            others = tuple(involved[involved != column].tolist())
        since = past.timeline.since(lines[row], tuning.SHIFT_WINDOWS[test])
        text = f"{rows.name(column)} has averaged {phrases.number(average)} {since}; {usual}"
        return Finding(column, text, usual, others)

    def _means(self, rows: Rows) -> list[Floats]:
        past, lines = rows.stretch
        return past.timeline.moving_means(rows.shared(self.signals.filled), tuning.SHIFT_WINDOWS, lines)

    def _current_means(self, rows: Rows) -> list[Floats]:
        """Without the gross readings that are over."""
        gross = rows.shared(self.signals.gross)
        if not gross.any():
            return rows.shared(self._means)
        past, lines = rows.stretch
        mild = past.timeline.moving_means(
            np.where(gross, 0, rows.shared(self.signals.filled)), tuning.SHIFT_WINDOWS, lines
        )
        going_on = rows.shared(self.signals.going_on)
        return [np.where(going_on, *pair) for pair in zip(rows.shared(self._means), mild, strict=True)]

    def _averages(self, rows: Rows, test: int) -> Floats:
        """In the columns' own units."""
        past, lines = rows.stretch
        return past.timeline.averages(
            past.values[:, self.signals.places].clip(-SQUARABLE, SQUARABLE), tuning.SHIFT_WINDOWS[test]
        )[lines]

    def _usual_averages(self, rows: Rows, test: int) -> Floats:
        return quantiles(self._averages(rows, test), tuning.USUAL)


def _whitening(means: Floats) -> Floats:
    """The inverse square root of their covariance. It is symmetric, so that each column keeps its own share."""
    covariance = means.T @ means / len(means)
    ridge = np.diag(tuning.SHIFT_RIDGE * covariance.diagonal() + _LEAST_VARIANCE)
    variances, axes = np.linalg.eigh(covariance + ridge)
    whitening: Floats = axes / np.sqrt(variances) @ axes.T
    return whitening
