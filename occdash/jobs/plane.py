"""The boundaries of an upload that has just two numeric columns."""

import numpy as np

from occdash.arrays import Floats, Json
from occdash.method.boundaries import USUAL_DETECTORS, USUAL_SIDE, Frame, boundaries
from occdash.method.protocol import Protocol
from occdash.tables.preparation import Prepared

_MOST_DRAWN = 300  # of each class


def plane_of(prepared: Prepared, protocol: Protocol) -> Json | None:
    """None for any other table. It shows where rows lie, so it is for the uploader alone."""
    columns, problem = prepared.encoder.columns, prepared.problem
    if [column.role for column in columns] != ["number", "number"]:
        return None
    targets, outliers = _sample(problem.targets, protocol.max_targets), _sample(problem.outliers, _MOST_DRAWN)
    if len(targets) < protocol.folds:
        return None
    frame = Frame.around(np.vstack([targets, outliers]))
    return {
        "axes": [(column.name, *_ends(*ends)) for column, *ends in zip(columns, frame.low, frame.high, strict=True)],
        "targets": frame.packed(targets[:_MOST_DRAWN]),
        "outliers": frame.packed(outliers),
        "boundaries": boundaries(targets, USUAL_DETECTORS, protocol, frame, USUAL_SIDE),
    }


def _sample(rows: Floats, most: int) -> Floats:
    """Of the rows without a blank."""
    return np.random.default_rng(0).permutation(rows[np.isfinite(rows).all(axis=1)])[:most]


def _ends(low: float, high: float) -> list[str]:
    """With as many digits as tell the two apart."""
    return [f"{round(end, 2 - int(np.log10(high - low) // 1)):,.12g}" for end in (low, high)]
