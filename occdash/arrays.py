"""Type names that every package shares, and a frugal way to take rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Json = dict[str, Any]


def rows_of(values: Floats, positions: Ints) -> Floats:
    """`values[positions]`, without a copy where those are simply the first rows."""
    return values[: len(positions)] if np.array_equal(positions, np.arange(len(positions))) else values[positions]
