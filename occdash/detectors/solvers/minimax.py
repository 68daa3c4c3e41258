"""The linear program of LPDD and of the L1 ball."""

import numpy as np

from occdash.arrays import Floats
from occdash.detectors.base import DetectorFailure
from occdash.detectors.solvers.simplex import DualProgram

_ALL_AT_ONCE = 5000  # columns; a program with more is solved in rounds
_A_ROUND = 1000  # columns; with half as many, noise of 270 rows by 20,000 took 14 rounds instead of two


def minimise_worst(costs: Floats, cap: float, tolerance: float = 1e-8) -> tuple[Floats, float]:
    """The column weights w (at least 0, summing to 1) and radius r that minimise r + cap * sum(max(costs @ w - r, 0)).

    With `cap` 1 that is the largest row of costs @ w. The costs must not be negative. The result is certified to lie
    within `tolerance` of the optimum, as a share of what the best single column gives.
    """
    cap = min(cap, 1.0)
    shares = (1 - cap * np.arange(len(costs))).clip(0, cap)
    shares = shares[shares > 0]
    worst_alone = costs.max(axis=0) if cap == 1 else _worst_rows(costs, len(shares)) @ shares
    unit = float(worst_alone.min()) or 1.0
    costs = costs / unit
    weights, radius, lower_bound = _dual_simplex(costs, cap, int(worst_alone.argmin()))
    # Where nearly all costs are equal, as with a very narrow kernel, rounding can lead the quick method astray.
    if not abs(radius + cap * (costs @ weights - radius).clip(min=0).sum() - lower_bound) <= tolerance:
        weights, radius = _highs(costs, cap)
    return weights, radius * unit


def _worst_rows(costs: Floats, count: int) -> Floats:
    """Each column's highest costs (columns, count), the highest first."""
    columns = costs.T.copy()
    columns.partition(-count, axis=1)
    return np.sort(columns[:, -count:], axis=1)[:, ::-1]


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


def _dual_simplex(costs: Floats, cap: float, best: int) -> tuple[Floats, float, float]:
    """Weights, radius and a lower bound, which is NaN if the method got stuck.

    Of very many columns few get a weight. So each round works on the cheapest at the rows' present shares, and goes
    on from where the last one ended.
    """
    columns = costs.shape[1]
    tried = np.arange(columns) if columns <= _ALL_AT_ONCE else np.union1d(costs.mean(axis=0).argsort()[:_A_ROUND], best)
    program = DualProgram(costs, cap, best, tried)
    while program.solve():
        weights, radius, shares = program.solution()
        prices = shares @ costs
        if len(tried) == columns or not program.try_cheapest(prices, _A_ROUND):
            return weights, radius, float(prices.min())
    return np.zeros(columns), 0.0, np.nan
