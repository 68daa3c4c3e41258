"""The linear program of LPDD and of the L1 ball."""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.detectors.base import DetectorFailure

_TOLERANCE = 1e-9


def minimise_worst(costs: Floats, cap: float) -> tuple[Floats, float]:
    """The column weights w (at least 0, summing to 1) and radius r that minimise r + cap * sum(max(costs @ w - r, 0)).

    With `cap` 1 that is the largest row of costs @ w; the costs must not be negative. This runs the dual simplex
    method on the dual program: maximise v, with p @ costs - v = s >= 0, sum(p) = 1 and 0 <= p <= cap. It starts from
    the best single column and brings in about one column a pivot, so it is quick when few are needed.
    """
    rows, columns = costs.shape
    cap = min(cap, 1.0)
    worst_alone = np.sort(costs, axis=0)[::-1].T @ (1 - cap * np.arange(rows)).clip(0, cap)
    best = int(worst_alone.argmin())
    unit = worst_alone[best] or 1.0

    # The variables are numbered p, then s, then sum(p). The table gives the basic ones in terms of the others.
    low = np.concatenate([np.zeros(rows + columns), [1.0]])
    high = np.concatenate([np.full(rows, cap), np.full(columns, np.inf), [1.0]])
    basic, nonbasic = np.arange(rows, rows + columns + 1), np.append(np.arange(rows), rows + best)
    start = np.ones((columns + 1, rows + 1))
    start[:-1, :-1], start[-1, -1] = (costs.T - costs[:, best]) / unit, 0
    start[best] = 0  # that column's s is not basic
    gains = np.append(costs[:, best] / unit, -1.0)
    values = np.append(np.full(rows, cap), 0.0)
    table, basic_values, norms = _Table(start), start @ values, np.ones(columns + 1)
    basic_low, basic_high = low[basic], high[basic]
    ranges, freedom = high[nonbasic] - low[nonbasic], np.append(np.full(rows, -1.0), 1.0)

    leaving = columns  # sum(p) is far too large at the start
    for _ in range(20 * (rows + columns)):
        bound = min(max(basic_values[leaving], basic_low[leaving]), basic_high[leaving])
        row = table.row(leaving)
        losses = np.maximum(-gains * freedom, 0)
        entering, flipped = _ratio_test(row * freedom, losses, ranges, bound - basic_values[leaving])
        gains[entering] = -losses[entering] * freedom[entering]  # a gain of the wrong sign is rounding
        if len(flipped):
            basic_values += table.times(flipped, freedom[flipped] * ranges[flipped])
            values[flipped] += freedom[flipped] * ranges[flipped]
            freedom[flipped] *= -1

        column, pivot = table.column(entering), row[entering]
        step = (bound - basic_values[leaving]) / pivot
        basic_values += step * column
        basic_values[leaving], values[entering] = values[entering] + step, bound
        freedom[entering] = (bound < basic_high[leaving]) - float(bound > basic_low[leaving])
        ranges[entering] = basic_high[leaving] - basic_low[leaving]
        basic[leaving], nonbasic[entering] = nonbasic[entering], basic[leaving]
        basic_low[leaving], basic_high[leaving] = low[basic[leaving]], high[basic[leaving]]

        # Devex pricing: an estimate of each row's length, to compare how far they are out of bounds.
        norm = norms[leaving] / pivot**2
        np.maximum(norms, norm * column * column, out=norms)
        norms[leaving] = max(norm, 1)
        row[entering] -= 1
        column[leaving] += 1
        row /= pivot
        table.subtract(column, row)
        gains -= gains[entering] * row

        excess = np.maximum(basic_low - basic_values, basic_values - basic_high)
        excess[excess <= _TOLERANCE] = 0
        leaving = int((excess * excess / norms).argmax())
        if not excess[leaving]:
            prices = np.zeros(len(low))
            prices[nonbasic] = gains
            weights = (-prices[rows:-1]).clip(min=0)
            return weights / weights.sum(), float(prices[-1] * unit)
    raise DetectorFailure("Its linear program did not converge.")


def _ratio_test(effects: Floats, losses: Floats, ranges: Floats, needed: float) -> tuple[int, Ints]:
    """The variable to enter, and the cheaper ones that move to their other bound without supplying what is needed."""
    effects = effects if needed >= 0 else -effects
    useful = (effects > _TOLERANCE).nonzero()[0]
    if not len(useful):
        raise DetectorFailure("Its linear program is too ill-conditioned.")
    useful = useful[(losses[useful] / effects[useful]).argsort(kind="stable")]
    effects, losses = effects[useful], losses[useful]
    enough = min(int((effects * ranges[useful]).cumsum().searchsorted(abs(needed))), len(useful) - 1)
    # Harris's rule: of the candidates that are as cheap within the tolerance, the largest pivot is the safest.
    effects, losses = effects[enough:], losses[enough:]
    affordable = losses <= ((losses + _TOLERANCE) / effects).min() * effects
    return int(useful[enough + (effects * affordable).argmax()]), useful[:enough]


class _Table:
    """A matrix under rank-one updates. They are applied in batches, which passes over its memory far less often."""

    def __init__(self, matrix: Floats, batch: int = 32) -> None:
        self.matrix, self.pending = matrix, 0
        self.columns, self.rows = np.empty((batch, matrix.shape[0])), np.empty((batch, matrix.shape[1]))

    def row(self, index: int) -> Floats:
        row: Floats = self.matrix[index] - self.columns[: self.pending, index] @ self.rows[: self.pending]
        return row

    def column(self, index: int) -> Floats:
        column: Floats = self.matrix[:, index] - self.rows[: self.pending, index] @ self.columns[: self.pending]
        return column

    def times(self, indices: Ints, amounts: Floats) -> Floats:
        """The sum of some columns, each by an amount."""
        return (
            self.matrix[:, indices] @ amounts
            - self.rows[: self.pending, indices] @ amounts @ self.columns[: self.pending]
        )

    def subtract(self, column: Floats, row: Floats) -> None:
        self.columns[self.pending], self.rows[self.pending] = column, row
        self.pending += 1
        if self.pending == len(self.rows):
            self.matrix -= self.columns.T @ self.rows
            self.pending = 0
