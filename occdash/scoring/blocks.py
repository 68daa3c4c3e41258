"""Folds that keep related rows together, and noticing when they are needed."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.errors import InputError
from occdash.method.folds import Fold
from occdash.method.standardiser import Standardiser
from occdash.tables.columns.wild_values import find_wild
from occdash.tables.preparation import Prepared

STRONG_CORRELATION = 0.4

_ANY_BLOCK = -1
_GAP = 0.5  # of a block's length, on each side of it
_MAX_CHECKED_ROWS = 5000


@dataclass(frozen=True, eq=False)
class Blocks:
    """Each target's and each outlier's block, from 0. An outlier that is near no target belongs to any block.

    `clusters` tell, for the targets and for the outliers, which rows are not independent of each other.
    With a time column, `position` is each target's place in time, in blocks: 2.5 is the middle of block 2.
    """

    targets: Ints
    outliers: Ints
    clusters: tuple[Ints, Ints]
    position: Floats | None = None

    @classmethod
    def of(cls, prepared: Prepared, count: int) -> Self | None:
        """Up to `count` blocks by group or else by time; None if the user named neither."""
        targets = len(prepared.problem.targets)
        if prepared.groups is not None:
            blocks, column = cls._by_group(prepared.groups, targets, count), prepared.choices.group
        elif prepared.times is not None:
            blocks, column = cls._by_time(prepared.times, targets, count), prepared.choices.time
        else:
            return None
        if np.count_nonzero(blocks.targets != np.bincount(blocks.targets).argmax()) < count // 2:
            raise InputError(f"Nearly all targets have the same “{column}”, so they cannot be split by it.")
        return blocks

    @classmethod
    def _by_group(cls, groups: Ints, targets: int, count: int) -> Self:
        sizes = np.bincount(groups[:targets], minlength=groups.max() + 1)
        block_of, filled = np.full(len(sizes), _ANY_BLOCK), np.zeros(count, dtype=int)
        for group in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]:
            block_of[group] = filled.argmin()
            filled[block_of[group]] += sizes[group]
        return cls(block_of[groups[:targets]], block_of[groups[targets:]], (groups[:targets], groups[targets:]))

    @classmethod
    def _by_time(cls, times: Floats, targets: int, count: int) -> Self:
        ordered = np.sort(times[:targets])
        position = (ordered.searchsorted(times) + 0.5) * count / targets
        blocks = position.astype(int)
        near_targets = (ordered[0] <= times) & (times <= ordered[-1]) & np.isin(blocks, blocks[:targets])
        blocks[~near_targets] = _ANY_BLOCK
        runs = np.sort(times[targets:]).searchsorted(times[targets:]) * count // max(len(times) - targets, 1)
        return cls(blocks[:targets], blocks[targets:], (blocks[:targets], runs), position[:targets])

    def folds(self, targets: Ints, outliers: Ints) -> list[Fold]:
        """One fold for each block, over the given rows. In time, a gap parts the block from its training rows."""
        folds = []
        for block in np.unique(self.targets[targets]):
            held = self.targets[targets] == block
            train = ~held
            if self.position is not None:
                distant = np.abs(self.position[targets] - block - 0.5) > 0.5 + _GAP
                train = distant if 2 * distant.sum() > train.sum() else train
            scored = np.isin(self.outliers[outliers], [block, _ANY_BLOCK])
            folds.append(Fold(targets[train], targets[held], outliers[scored]))
        return folds


def serial_correlation(prepared: Prepared) -> float:
    """The correlation of each target with the next, averaged over the numeric columns; 0 if chance explains it."""
    encoder = prepared.encoder
    numeric = [start for start, column in zip(encoder.starts, encoder.columns, strict=False) if column.role == "number"]
    rows = prepared.problem.targets[:_MAX_CHECKED_ROWS, numeric]
    rows = np.where(find_wild(rows) | np.isinf(rows), np.nan, rows)
    scale = Standardiser.fit(rows)
    if scale.constant.all():
        return 0.0
    centred = np.nan_to_num(scale(rows)[:, ~scale.constant])
    correlation = float(np.mean((centred[1:] * centred[:-1]).sum(axis=0) / (centred**2).sum(axis=0)))
    return correlation if correlation > 3 / np.sqrt(len(rows)) else 0.0


def correlation_warnings(prepared: Prepared) -> list[str]:
    if prepared.times is not None or prepared.groups is not None:
        return []
    if (correlation := serial_correlation(prepared)) < STRONG_CORRELATION:
        return []
    return [
        f"Consecutive rows are strongly correlated ({correlation:.2f}), as in a sensor log or repeated measurements. "
        "Shuffled folds then make detectors look better than they are, and new rows raise more false alarms than "
        "promised. Name a time or a group column (--time, --group)."
    ]
