"""Limited-memory BFGS, for the autoencoder."""

from collections import deque
from collections.abc import Callable

import numpy as np

from occdash.arrays import Floats

_MEMORY = 5


def minimise(loss: Callable[[Floats], tuple[float, Floats]], point: Floats, steps: int) -> Floats:
    """Descend from `point` for at most `steps` steps. `loss` gives the value and the gradient."""
    history: deque[tuple[Floats, Floats, float]] = deque(maxlen=_MEMORY)
    value, gradient = loss(point)
    for _ in range(steps):
        if not gradient.any():
            break
        move = -_newton_step(gradient, history)
        for _ in range(12):
            new_value, new_gradient = loss(point + move)
            if new_value <= value + 1e-4 * gradient.dot(move):
                break
            move *= 0.3
        else:
            break
        change = new_gradient - gradient
        if (curvature := float(change.dot(move))) > 0:
            history.append((move, change, curvature))
        point, gain, value, gradient = point + move, value - new_value, new_value, new_gradient
        if gain <= 1e-6 * abs(value):
            break
    return point


def _newton_step(gradient: Floats, history: deque[tuple[Floats, Floats, float]]) -> Floats:
    if not history:
        return gradient / float(np.linalg.norm(gradient))
    step, weights = gradient, []
    for move, change, curvature in reversed(history):
        weights.append(move.dot(step) / curvature)
        step = step - weights[-1] * change
    _, change, curvature = history[-1]
    step *= curvature / change.dot(change)
    for (move, change, curvature), weight in zip(history, reversed(weights), strict=True):
        step += (weight - change.dot(step) / curvature) * move
    return step
