"""The linear program of LPDD and of the L1 ball."""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.detectors.base import DetectorFailure

_TOLERANCE = 1e-9
_SMALLEST_PIVOT = 1e-7
_ALL_AT_ONCE, _A_ROUND, _MOST_ROUNDS = 5000, 1000, 20  # columns, columns and rounds


def minimise_worst(costs: Floats, cap: float, tolerance: float = 1e-8) -> tuple[Floats, float]:
    """The column weights w (at least 0, summing to 1) and radius r that minimise r + cap * sum(max(costs @ w - r, 0)).

    With `cap` 1 that is the largest row of costs @ w. The costs must not be negative. The result is certified to lie
    within `tolerance` of the optimum, as a share of what the best single column gives.
    """
    cap = min(cap, 1.0)
    shares = (1 - cap * np.arange(len(costs))).clip(0, cap)
    worst_alone = costs.max(axis=0) if cap == 1 else np.sort(costs, axis=0)[::-1].T @ shares
    unit = float(worst_alone.min()) or 1.0
    costs = costs / unit
    weights, radius, lower_bound = _few_columns_at_a_time(costs, cap, worst_alone)
    # Where nearly all costs are equal, as with a very narrow kernel, rounding can lead the quick method astray.
    if not abs(radius + cap * (costs @ weights - radius).clip(min=0).sum() - lower_bound) <= tolerance:
        weights, radius = _highs(costs, cap)
    return weights, radius * unit


def _few_columns_at_a_time(costs: Floats, cap: float, worst_alone: Floats) -> tuple[Floats, float, float]:
    """Weights, radius and a lower bound.

    Of very many columns few get a weight, so each round tries those that had one, and the likeliest of the others.
    """
    tried = np.arange(costs.shape[1]) if costs.shape[1] <= _ALL_AT_ONCE else costs.mean(axis=0).argsort()[:_A_ROUND]
    previous = np.inf
    for _ in range(_MOST_ROUNDS):
        some, radius, shares = _dual_simplex(costs[:, tried], cap, int(worst_alone[tried].argmin()))
        weights, prices = np.zeros(costs.shape[1]), shares @ costs
        weights[tried] = some
        value = prices[tried].min()
        if not prices.min() < value - _TOLERANCE:
            break
        # Dropping columns after a round that gained nothing could lead in a circle.
        kept = tried[some > 0] if value < previous - _TOLERANCE else tried
        tried = np.union1d(kept, prices.argsort()[:_A_ROUND])
        previous = value
    return weights, radius, float(prices.min())


def _highs(costs: Floats, cap: float) -> tuple[Floats, float]:
    from scipy import optimize, sparse

    (rows, columns), usual = costs.shape, costs.max()  # less their largest value, such costs are sparse
    result = optimize.linprog(
        np.concatenate([np.zeros(columns), [1], np.full(rows, cap)]),
        A_ub=sparse.hstack([sparse.csc_array(costs - usual), -np.ones((rows, 1)), -sparse.eye_array(rows)]),
        b_ub=np.zeros(rows),
        A_eq=[np.arange(columns + 1 + rows) < columns],
        b_eq=[1],
        bounds=[(0, None)] * columns + [(None, None)] + [(0, None)] * rows,
    )
    if not result.success:
        raise DetectorFailure(f"Its linear program was not solved: {result.message}")
    return result.x[:columns].clip(min=0), float(result.x[columns] + usual)


def _dual_simplex(costs: Floats, cap: float, best: int) -> tuple[Floats, float, Floats]:
    """Weights, radius and the rows' shares p, which are NaN if the method got stuck.

    It works on the dual program: maximise v, with p @ costs - v = s >= 0, sum(p) = 1 and 0 <= p <= cap. It starts
    from the `best` single column and brings in about one column a pivot, so it is quick when few are needed.
    """
    rows, columns = costs.shape
    # The variables are numbered p, then s, then sum(p). The table gives the basic ones in terms of the others.
    low = np.concatenate([np.zeros(rows + columns), [1.0]])
    high = np.concatenate([np.full(rows, cap), np.full(columns, np.inf), [1.0]])
    basic, nonbasic = np.arange(rows, rows + columns + 1), np.append(np.arange(rows), rows + best)
    start = np.ones((columns + 1, rows + 1))
    start[:-1, :-1], start[-1, -1] = costs.T - costs[:, best], 0
    gains = np.append(costs[:, best], -1.0)
    values = np.append(np.full(rows, cap), 0.0)
    table, basic_values, norms = _Table(start), start @ values, np.ones(columns + 1)
    basic_low, basic_high = low[basic], high[basic]
    ranges, freedom = high[nonbasic] - low[nonbasic], np.append(np.full(rows, -1.0), 1.0)

    leaving = columns  # sum(p) is far too large at the start
    for _ in range(10 * (rows + columns)):
        bound = min(max(basic_values[leaving], basic_low[leaving]), basic_high[leaving])
        row = table.row(leaving)
        needed, losses = bound - basic_values[leaving], np.maximum(-gains * freedom, 0)
        effects = row * freedom if needed >= 0 else -row * freedom
        if not len(useful := (effects > _SMALLEST_PIVOT).nonzero()[0]):
            break
        entering, flipped = _ratio_test(useful, effects, losses, ranges, abs(needed))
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
            prices, solution = np.zeros((2, len(low)))
            prices[nonbasic], solution[nonbasic], solution[basic] = gains, values, basic_values
            weights, shares = (-prices[rows:-1]).clip(min=0), solution[:rows].clip(0, cap)
            return weights / weights.sum(), float(prices[-1]), shares / shares.sum()
    return np.zeros(columns), 0.0, np.full(rows, np.nan)


def _ratio_test(useful: Ints, effects: Floats, losses: Floats, ranges: Floats, needed: float) -> tuple[int, Ints]:
    """The variable to enter, and the cheaper ones that move to their other bound without supplying what is needed."""
    useful = useful[(losses[useful] / effects[useful]).argsort(kind="stable")]
    effects, losses = effects[useful], losses[useful]
    enough = min(int((effects * ranges[useful]).cumsum().searchsorted(needed)), len(useful) - 1)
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
