"""Portraits: a sample of a problem's rows, seen in the plane in which they spread most."""

import struct
from base64 import b64decode, b64encode
from dataclasses import dataclass

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.detectors.auc import auc
from occdash.method.scaling import Scaling, ScalingRule
from occdash.tables.problem import Problem

MOST_TARGETS, MOST_OUTLIERS = 200, 120

_HEAD = struct.Struct("<Hh")  # the number of targets, and the AUC in thousandths or -1
_STEPS = 255  # a coordinate is one byte
_SCALING_ROWS = 1000
_STRAYS = 0.03  # the share of a class, at each end of an axis, that may be left on the rim
_REACH = 0.35  # by how much of its width the frame grows on each side to take them in
_MOST_STRETCH = 2.5  # of the second axis, beside the first
_NEIGHBOURS = 3


@dataclass(frozen=True, repr=False)
class Portrait:
    """A small scatter plot of a problem. It holds no value of the table, only places in a square.

    Attributes
    ----------
    targets, outliers : arrays (points, 2) of x and y from 0 to 1. A row beyond the frame lies on its rim.
    auc : how well the picture itself parts the classes, by the distance to the three nearest targets.
    packed : four bytes of head; then x and y of each target and each outlier, a byte each.

    Example
    -------
    >>> occdash.load_atlas("paper").portrait("iris.iris-setosa").targets.shape
    (50, 2)
    """

    packed: bytes

    @classmethod
    def of(cls, targets: Floats, outliers: Floats) -> "Portrait":
        """From points in the unit square."""
        steps = np.rint(_STEPS * np.vstack([targets, outliers]).clip(0, 1))
        thousandths = round(1000 * _auc(steps, len(targets))) if len(targets) > _NEIGHBOURS and len(outliers) else -1
        return cls(_HEAD.pack(len(targets), thousandths) + steps.astype(np.uint8).tobytes())

    @classmethod
    def from_text(cls, text: str) -> "Portrait":
        return cls(b64decode(text))

    def to_text(self) -> str:
        """As JSON and the browser hold it."""
        return b64encode(self.packed).decode()

    @property
    def targets(self) -> Floats:
        return self._points[: self._target_count]

    @property
    def outliers(self) -> Floats:
        return self._points[self._target_count :]

    @property
    def auc(self) -> float | None:
        thousandths = _HEAD.unpack_from(self.packed)[1]
        return None if thousandths < 0 else thousandths / 1000

    @property
    def _target_count(self) -> int:
        return int(_HEAD.unpack_from(self.packed)[0])

    @property
    def _points(self) -> Floats:
        return np.frombuffer(self.packed, np.uint8, offset=_HEAD.size).reshape(-1, 2) / _STEPS

    def __repr__(self) -> str:
        return f"Portrait({len(self.targets)} targets, {len(self.outliers)} outliers)"


class Projection:
    """The plane and the frame of a problem's `portrait`. Call it on any rows (rows, features) for their places in it.

    `target_rows` and `outlier_rows` say which of the problem's rows the portrait shows.
    """

    def __init__(self, problem: Problem, rule: ScalingRule = "robust") -> None:
        self.target_rows = _sample(len(problem.targets), MOST_TARGETS)
        self.outlier_rows = _sample(len(problem.outliers), MOST_OUTLIERS)
        self._scaling = Scaling(problem.targets[_sample(len(problem.targets), _SCALING_ROWS)], problem.categories, rule)
        shown = self._scaling(np.vstack([problem.targets[self.target_rows], problem.outliers[self.outlier_rows]]))
        self._axes = _principal_axes(shown)
        targets, outliers = np.split(shown @ self._axes, [len(self.target_rows)])
        self._middle, self._size = _frame(targets, outliers)
        self.portrait = Portrait.of(self._framed(targets), self._framed(outliers))

    def __call__(self, rows: Floats) -> Floats:
        return self._framed(self._scaling(rows) @ self._axes)

    def _framed(self, points: Floats) -> Floats:
        return np.clip(0.5 + (points - self._middle) / self._size, 0, 1)


def portrait_of(problem: Problem, rule: ScalingRule = "robust") -> Portrait:
    """`rule` is the scaling of the atlas's protocol, so that the picture shows what its detectors see."""
    return Projection(problem, rule).portrait


def _auc(points: Floats, targets: int) -> float:
    distances = np.linalg.norm(points[:, None] - points[:targets], axis=2)
    np.fill_diagonal(distances, np.inf)
    nearness = -np.sort(distances, axis=1)[:, :_NEIGHBOURS].mean(axis=1)
    return auc(nearness[:targets], nearness[targets:])


def _sample(rows: int, most: int) -> Ints:
    # NumPy promises that this generator's stream will never change.
    return np.sort(np.random.RandomState(0).permutation(rows)[:most])


def _principal_axes(rows: Floats) -> Floats:
    """The first two, as (features, 2). A table of one feature has no second."""
    centred = rows - np.median(rows, axis=0)
    # The farthest tenth are drawn in, or each axis would be spent on one of them.
    lengths = np.linalg.norm(centred, axis=1, keepdims=True)
    longest = np.quantile(lengths, 0.9) or lengths.max() or 1
    centred *= longest / np.maximum(lengths, longest)
    axes = np.linalg.svd(centred - centred.mean(axis=0), full_matrices=False)[2][:2].T
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])  # the SVD leaves signs open
    return np.pad(axes, ((0, 0), (0, 2 - axes.shape[1])))


def _frame(targets: Floats, outliers: Floats) -> tuple[Floats, Floats]:
    """The middle and the size of a box round the bulk of both classes, and round the strays that are near."""
    ends = np.vstack([np.quantile(rows, [_STRAYS, 1 - _STRAYS], axis=0) for rows in (targets, outliers) if len(rows)])
    points = np.vstack([targets, outliers])
    reach = _REACH * np.ptp(ends, axis=0).max() or np.inf
    low = np.maximum(points.min(axis=0), ends.min(axis=0) - reach)
    high = np.minimum(points.max(axis=0), ends.max(axis=0) + reach)
    return (low + high) / 2, np.maximum(high - low, (high - low).max() / _MOST_STRETCH or 1)
