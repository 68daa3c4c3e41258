"""What detectors accept in the plane of a problem's first two features."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from occdash.arrays import Floats, Json
from occdash.detectors.base import Detector, DetectorFailure
from occdash.detectors.rows import TrainingSet
from occdash.method.protocol import Protocol
from occdash.method.scaling import Scaling

USUAL_DETECTORS = ("gauss", "parzen", "lof", "svdd", "kmeans", "iforest")
USUAL_SIDE = 64
ACCEPTS_FROM = 128  # in a field

_BATCH = 512  # grid points that are scored at once, so that their distances stay in the processor's cache
_POINT_STEPS = 4095


@dataclass(frozen=True)
class Frame:
    """The part of the plane that is shown, by its `low` and its `high` corner."""

    low: tuple[float, float]
    high: tuple[float, float]

    @classmethod
    def around(cls, points: Floats) -> "Frame":
        """A few wild values do not stretch it."""
        low, high = np.nanquantile(points, [0.01, 0.99], axis=0)
        margin = 0.25 * np.where(high > low, high - low, np.abs(high) + 1)
        (left, bottom), (right, top) = (low - margin).tolist(), (high + margin).tolist()
        return cls((left, bottom), (right, top))

    def grid(self, side: int) -> Floats:
        """The middles of (side × side) cells, row by row from the top left."""
        across, up = (self.low + np.subtract(self.high, self.low) * (np.arange(side)[:, None] + 0.5) / side).T
        return np.column_stack([np.tile(across, side), np.repeat(up[::-1], side)])

    def packed(self, points: Floats) -> str:
        """For the browser: x and y from 0 to 4095, in two bytes each. A point beyond the frame lies on its rim."""
        shares = (points - self.low) / np.subtract(self.high, self.low)
        return b64encode(np.rint(_POINT_STEPS * shares.clip(0, 1)).astype("<u2").tobytes()).decode()


def boundaries(targets: Floats, names: Sequence[str], protocol: Protocol, frame: Frame, side: int) -> dict[str, Json]:
    """By detector, its `field` over the frame's grid when fitted on all `targets`, or its `failure`.

    A field has a byte for each cell, in base 64: from 128 up the detector accepts, and farther from there it is surer.
    Further features are held at 1, which is as far from 0 as standard noise usually is.
    """
    scaling = Scaling(targets, None, protocol.scaling)
    train, grid = (
        TrainingSet(scaling.training),
        scaling(np.pad(frame.grid(side), ((0, 0), (0, targets.shape[1] - 2)), constant_values=1)),
    )
    fitted: dict[str, Detector] = {}
    found: dict[str, Json] = {}
    margins: dict[str, list[Floats]] = {name: [] for name in names}
    for start in range(0, len(grid), _BATCH):
        query = train.query(grid[start : start + _BATCH])
        for name in (name for name in names if name not in found):
            try:
                if name not in fitted:
                    fitted[name] = protocol.detector(name).fit(train)
                margins[name].append(fitted[name].score(query) - fitted[name].threshold)
            except (DetectorFailure, np.linalg.LinAlgError) as failure:
                found[name] = {"failure": str(failure)}
    return {name: found.get(name) or {"field": _field(np.concatenate(margins[name]), side)} for name in names}


def _field(margins: Floats, side: int) -> str:
    """The unit is the usual step across the boundary, so that a picture which interpolates finds it between cells."""
    steps = np.abs(np.diff(margins.reshape(side, side)))[np.diff(margins.reshape(side, side) >= 0)]
    unit = 4 * float(np.median(steps)) if len(steps) else float(np.abs(margins).mean())
    levels = np.floor(128 + 127.9 * np.tanh(margins / (unit or 1)))
    return b64encode(np.where(margins >= 0, levels, levels.clip(max=127)).astype(np.uint8).tobytes()).decode()
