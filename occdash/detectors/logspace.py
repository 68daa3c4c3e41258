"""Sums of exponentials that keep their ranks where the terms underflow."""

import numpy as np

from occdash.arrays import Floats

_FLOOR = -80.0  # such terms add nothing, and yet smaller ones would slow the processor down


def floored_exp(logs: Floats) -> Floats:
    """The exponentials, which take the place of the `logs`."""
    return np.exp(logs.clip(_FLOOR, np.inf, out=logs), out=logs)


def log_weighted_sum(logs: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """log |exp(logs) @ weights| for each row, and the sign of the sum."""
    peak = logs.max(axis=1)
    sums = floored_exp(logs - peak[:, None]) @ weights
    return peak + np.log(np.abs(sums)), np.sign(sums)
