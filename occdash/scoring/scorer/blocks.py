"""Folds that keep related rows together."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.errors import InputError
from occdash.method.folds import Fold
from occdash.tables.preparation import Prepared

_ANY_BLOCK = -1
_FEWEST_LEFT = 3
_GAP = 0.5  # of a block's length, on each side of it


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
        """Up to `count` blocks of a prepared table's labelled rows. None where its rows are independent."""
        structure = prepared.structure
        positions = prepared.positions(np.append(prepared.target_rows, prepared.outlier_rows))
        targets = len(prepared.target_rows)
        if structure.group is not None and not structure.is_log:
            blocks = cls.by_group(prepared.encoded.values[positions, structure.group], targets, count)
        elif structure.is_in_order:
            times = structure.clock.times(prepared.table) if structure.clock else None
            blocks = cls.by_time(positions.astype(float) if times is None else times[positions], targets, count)
        else:
            return None
        if blocks.can_part:
            return blocks
        column = prepared.choices.group if blocks.position is None else prepared.choices.time
        if column:
            raise InputError(f"Nearly all normal rows have the same “{column}”, so they cannot be split by it.")
        return None

    @classmethod
    def by_group(cls, categories: Floats, targets: int, count: int) -> Self:
        # A row without a group is a group of its own.
        groups = np.unique(categories, return_inverse=True, equal_nan=False)[1]
        sizes = np.bincount(groups[:targets], minlength=groups.max() + 1)
        block_of = np.full(len(sizes), _ANY_BLOCK)
        filled = np.zeros(count, dtype=int)
        for group in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]:
            block_of[group] = filled.argmin()
            filled[block_of[group]] += sizes[group]
        return cls(block_of[groups[:targets]], block_of[groups[targets:]], (groups[:targets], groups[targets:]))

    @classmethod
    def by_time(cls, times: Floats, targets: int, count: int) -> Self:
        ordered = np.sort(times[:targets])
        position = (ordered.searchsorted(times) + 0.5) * count / targets
        blocks = position.astype(int)
        near_targets = (ordered[0] <= times) & (times <= ordered[-1]) & np.isin(blocks, blocks[:targets])
        blocks[~near_targets] = _ANY_BLOCK
        runs = np.sort(times[targets:]).searchsorted(times[targets:]) * count // max(len(times) - targets, 1)
        return cls(blocks[:targets], blocks[targets:], (blocks[:targets], runs), position[:targets])

    @property
    def can_part(self) -> bool:
        """Whether holding out the largest block leaves rows to learn from."""
        return bool(len(self.targets) - np.bincount(self.targets).max() >= _FEWEST_LEFT)

    def take(self, targets: Ints) -> Self:
        """For some of the targets."""
        return replace(
            self,
            targets=self.targets[targets],
            clusters=(self.clusters[0][targets], self.clusters[1]),
            position=None if self.position is None else self.position[targets],
        )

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
