"""The dual simplex method, for the linear program in `minimax`."""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.detectors.rows import row_squares

_TOLERANCE = 1e-9
_SMALLEST_PIVOT = 1e-7


class DualProgram:
    """Maximise v over the rows' shares p, with p @ costs - v = s >= 0, sum(p) = 1 and 0 <= p <= cap.

    The variables are numbered p, then s, then sum(p). The table gives the basic ones in terms of the others, and
    holds the s of the `tried` columns alone. It starts from the `best` single column and brings in about one column
    a pivot, so it is quick when few are needed.
    """

    def __init__(self, costs: Floats, cap: float, best: int, tried: Ints) -> None:
        rows, columns = costs.shape
        self.costs = costs
        self.low = np.concatenate([np.zeros(rows + columns), [1.0]])
        self.high = np.concatenate([np.full(rows, cap), np.full(columns, np.inf), [1.0]])
        self.pivots_left = 10 * (rows + columns)
        self.nonbasic = np.append(np.arange(rows), rows + best)
        self.values = np.append(np.full(rows, cap), 0.0)
        self.gains = np.append(costs[:, best], -1.0)  # v in terms of the nonbasic variables
        self.freedom = np.append(np.full(rows, -1.0), 1.0)  # the direction in which each can leave its bound
        start = np.ones((len(tried) + 1, rows + 1))
        start[:-1, :-1] = costs.T[tried] - costs[:, best]
        start[-1, -1] = 0
        self._set_table(rows + np.append(tried, columns), start, np.ones(len(start)))
        self.leaving = len(tried)  # sum(p) is far too large at the start

    def solve(self) -> bool:
        """Pivot until every basic variable is within its bounds. False if that fails."""
        while self.pivots_left:
            self.pivots_left -= 1
            if not self._pivot():
                break
            if not self._choose_leaving():
                return True
        return False

    def solution(self) -> tuple[Floats, float, Floats]:
        """The columns' weights, the radius and the rows' shares."""
        rows = len(self.costs)
        prices, solution = np.zeros((2, len(self.low)))
        prices[self.nonbasic] = self.gains
        solution[self.nonbasic] = self.values
        solution[self.basic] = self.basic_values
        weights = (-prices[rows:-1]).clip(min=0)
        shares = solution[:rows].clip(0, self.high[0])
        return weights / weights.sum(), float(prices[-1]), shares / shares.sum()

    def try_cheapest(self, prices: Floats, count: int) -> bool:
        """Replace the columns that have no weight with the cheapest others. False if none of those would gain."""
        rows = len(self.costs)
        columns = prices.argsort()[: count + rows]
        columns = columns[~np.isin(rows + columns, self.nonbasic)][:count]
        is_share = self.basic < rows
        shares = np.zeros((rows, rows + 1))  # p in terms of the nonbasic variables
        shares[self.basic[is_share]] = self.table.whole()[is_share]
        at_bound = np.flatnonzero(self.nonbasic < rows)
        shares[self.nonbasic[at_bound], at_bound] = 1
        table = np.vstack([shares[self.basic[is_share]], self.costs[:, columns].T @ shares - self.gains])
        self._set_table(np.append(self.basic[is_share], rows + columns), table, 1 + row_squares(table))
        return self._choose_leaving()

    def _set_table(self, basic: Ints, table: Floats, norms: Floats) -> None:
        self.basic = basic
        self.table = _Table(table)
        self.norms = norms
        self.basic_values = table @ self.values
        self.basic_low = self.low[basic]
        self.basic_high = self.high[basic]
        self.ranges = (self.high - self.low)[self.nonbasic]

    def _choose_leaving(self) -> bool:
        """The basic variable that is farthest out of bounds for the length of its row, if any is."""
        excess = np.maximum(self.basic_low - self.basic_values, self.basic_values - self.basic_high)
        excess *= excess > _TOLERANCE
        self.leaving = int((excess * excess / self.norms).argmax())
        return bool(excess[self.leaving])

    def _pivot(self) -> bool:
        """Bring the leaving variable to its bound. False if no other can enter in its place."""
        leaving = self.leaving
        gains, freedom, ranges, basic_values = self.gains, self.freedom, self.ranges, self.basic_values
        low, high = self.basic_low.item(leaving), self.basic_high.item(leaving)
        bound = min(max(basic_values.item(leaving), low), high)
        needed = bound - basic_values.item(leaving)
        row = self.table.row(leaving)
        effects = row * freedom if needed >= 0 else -row * freedom
        if not len(useful := (effects > _SMALLEST_PIVOT).nonzero()[0]):
            return False
        losses = np.maximum(-gains * freedom, 0)
        entering, flipped = _ratio_test(useful, effects, losses, ranges, abs(needed))
        gains[entering] = -losses[entering] * freedom[entering]  # a gain of the wrong sign is rounding
        if len(flipped):
            moves = freedom[flipped] * ranges[flipped]
            basic_values += self.table.times(flipped, moves)
            self.values[flipped] += moves
            freedom[flipped] *= -1

        column, pivot = self.table.column(entering), row.item(entering)
        step = (bound - basic_values.item(leaving)) / pivot
        basic_values += step * column
        basic_values[leaving] = self.values[entering] + step
        self.values[entering] = bound
        freedom[entering] = (bound < high) - (bound > low)
        ranges[entering] = high - low
        self.basic[leaving], self.nonbasic[entering] = self.nonbasic[entering], self.basic[leaving]
        self.basic_low[leaving] = self.low[self.basic[leaving]]
        self.basic_high[leaving] = self.high[self.basic[leaving]]

        # Devex pricing: an estimate of each row's squared length.
        norm = self.norms.item(leaving) / pivot**2
        np.maximum(self.norms, norm * column * column, out=self.norms)
        self.norms[leaving] = max(norm, 1)
        row[entering] -= 1
        column[leaving] += 1
        row /= pivot
        self.table.subtract(column, row)
        gains -= gains[entering] * row
        return True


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
            self.whole()

    def whole(self) -> Floats:
        """With all updates applied."""
        self.matrix -= self.columns[: self.pending].T @ self.rows[: self.pending]
        self.pending = 0
        return self.matrix
