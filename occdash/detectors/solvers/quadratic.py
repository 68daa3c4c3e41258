"""The quadratic program of SVDD and of the smallest enclosing ball."""

import numpy as np

from occdash.arrays import Floats

_MAX_ROUNDS = 500


def minimise_on_simplex(kernel: Floats, cap: float, tolerance: float) -> Floats:
    """The weights a, from 0 to `cap` and summing to 1, that minimise a'Ka. The diagonal of K must be constant.

    Moving weight between two rows at a time (SMO) finds which weights are free; solving for those ends its slow tail.
    """
    cap = min(cap, 1.0)
    weights = np.empty(len(kernel))
    weights[kernel.sum(axis=1).argsort(kind="stable")] = (1 - cap * np.arange(len(kernel))).clip(0, cap)
    for _ in range(_MAX_ROUNDS):
        if _exchange(kernel, weights, cap, tolerance):
            break
        _solve_free(kernel, weights, cap)
    return weights


def _exchange(kernel: Floats, weights: Floats, cap: float, tolerance: float) -> bool:
    """A round of pairwise steps; true if the weights are optimal."""
    gradient = kernel @ weights
    full, empty = np.where(weights < cap, 0, np.inf), np.where(weights > 0, 0, np.inf)
    for _ in range(max(12, int((full == empty).sum()))):
        taker, giver = (gradient + full).argmin(), (gradient - empty).argmax()
        gap = gradient[giver] - gradient[taker]
        if gap <= tolerance:
            return True
        curvature = max(2 * (kernel[taker, taker] - kernel[taker, giver]), 1e-12)
        step = min(gap / curvature, cap - weights[taker], weights[giver])
        weights[taker] = cap if step == cap - weights[taker] else weights[taker] + step
        weights[giver] -= step
        gradient += step * (kernel[taker] - kernel[giver])
        full[taker], empty[taker] = 0 if weights[taker] < cap else np.inf, 0
        full[giver], empty[giver] = 0, 0 if weights[giver] > 0 else np.inf
    return False


def _solve_free(kernel: Floats, weights: Floats, cap: float) -> None:
    """Move the free weights toward their exact optimum, fixing each one that reaches a bound on the way."""
    for _ in range(10):
        free = np.flatnonzero((weights > 0) & (weights < cap))
        if len(free) < 2:
            return
        rows = kernel[free]
        system = np.ones((len(free) + 1,) * 2)
        system[:-1, :-1], system[-1, -1] = rows[:, free] + 1e-12 * np.eye(len(free)), 0
        move = np.linalg.solve(system, np.append(-rows @ weights, 0))[:-1]
        bounds = np.where(move > 0, cap, 0)
        room = np.divide(bounds - weights[free], move, out=np.ones(len(free)), where=move != 0)
        first = room.argmin()
        weights[free] = (weights[free] + min(room[first], 1) * move).clip(0, cap)
        if room[first] >= 1:
            return
        weights[free[first]] = bounds[first]
