"""Standardisation after which the units of a column cannot matter."""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Bools, Floats
from occdash.detectors.rows import column_blocks

DEPARTURE = 10.0  # any change in a column that was constant counts as this many standard deviations
_ROUNDING_ERROR = 8 * np.finfo(float).eps
_STEP = 2.0**-20
_FARTHEST = 1e12  # keeps squared distances finite
_LARGEST = 1e300


@dataclass(frozen=True, eq=False)
class Standardiser:
    """Per column: (value - mean) / scale, or 0 or DEPARTURE where the training rows were `constant`.

    The sign of `scale` is taken from the data, so that even reversing a column changes nothing. Blanks stay NaN,
    except in a constant column.
    """

    mean: Floats
    scale: Floats
    constant: Bools

    @classmethod
    def fit(cls, rows: Floats) -> "Standardiser":
        parts = [_units(rows[:, some]) for some in column_blocks(rows)]
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def __call__(self, rows: Floats) -> Floats:
        """The rows in standard units, rounded to about a millionth so that ties stay ties in any units."""
        with np.errstate(over="ignore"):
            scaled: Floats = np.subtract(rows, self.mean, order="C")
            scaled /= self.scale
        expected = self.mean[self.constant]
        changed = np.abs(scaled[:, self.constant]) > np.finfo(np.float32).eps * np.abs(expected)  # 0.1 in any file
        scaled[:, self.constant] = DEPARTURE * changed
        return on_grid(np.clip(scaled, -_FARTHEST, _FARTHEST, out=scaled))


def _units(rows: Floats) -> tuple[Floats, Floats, Bools]:
    """Each column's mean and scale, and whether it is constant."""
    rows = np.ascontiguousarray(rows, dtype=float).clip(-_LARGEST, _LARGEST)
    known = ~np.isnan(rows)
    low, high, count = np.fmin.reduce(rows), np.fmax.reduce(rows), known.sum(axis=0).clip(1)
    constant = ~(high - low > _ROUNDING_ERROR * np.abs(high))
    mean = np.where(constant, high, np.where(known, rows, 0).sum(axis=0) / count)
    span = np.where(constant, 1.0, high - low)
    # Dividing by the span first keeps the squares of very large or very small units in range.
    centred = np.where(known, (rows - mean) / span, 0)
    spread = np.where(constant, 1.0, np.sqrt(np.einsum("ij,ij->j", centred, centred) / count))
    first_off_centre = centred[(np.abs(centred) > _STEP).argmax(axis=0), np.arange(rows.shape[1])]
    return mean, np.copysign(spread * span, first_off_centre), constant


def on_grid(values: Floats) -> Floats:
    """Rounded in place to about a millionth."""
    values /= _STEP
    np.rint(values, out=values)
    values *= _STEP
    return values
