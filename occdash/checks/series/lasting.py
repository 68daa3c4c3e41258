"""Finding the faults that last in one number of an unlabelled series, so that they are not learnt as its level.

Neighbours cannot show such a fault. It is a stretch far from the straight line that most of the series keeps to,
which is fitted by least trimmed squares (Rousseeuw, 1984). This gives no score: it only chooses what is learnt.
"""

from itertools import compress

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from occdash.arrays import Bools, Floats, Ints
from occdash.checks import tuning
from occdash.checks.statistics.quantiles import SQUARABLE, quantiles
from occdash.checks.statistics.regression import fit_each, residuals

_ROUNDS = 4
_NORMAL_DEVIATION = 1.25  # times the mean absolute one


def lasting_faults(values: Floats) -> Bools:
    """Of values without their seasonal part. A trend also leaves any line, but gradually and not from a flat past."""
    blocks = _Blocks(values)
    return blocks.lines_of(blocks.faulty_runs() or _between_steps(blocks.levels))


def faults_in_relations(values: Floats) -> list[Bools]:
    """For each column, the lines in which it has left the others, with which it moves, by a step of its own.

    The relations are fitted to the changes from block to block, of which a lasting fault spoils only two.
    """
    values = values.clip(-SQUARABLE, SQUARABLE)
    faulty = [np.zeros(len(values), dtype=bool)] * values.shape[1]
    if values.shape[1] < 2 or len(values) < tuning.LEVEL_BLOCK * tuning.FEWEST_FOR_A_RULE:
        return faulty
    levels = np.column_stack([_Blocks.quartiles(column)[1] for column in values.T])
    weights = fit_each(levels[2:] - levels[:-2], values.shape[1])
    for column in np.flatnonzero(np.count_nonzero(weights[:-1], axis=0) > 1).tolist():
        blocks = _Blocks(residuals(values, weights[:, [column]])[:, 0])
        jumps = _jumps(blocks.levels)
        own_jumps = _jumps(levels[blocks.known, column])
        runs = blocks.faulty_runs()
        edges = [run[[0, -1]][np.abs(jumps[run[[0, -1]]]).argmax()] for run in runs]
        is_own = [abs(own_jumps[edge] - jumps[edge]) < abs(jumps[edge]) / 2 for edge in edges]
        faulty[column] = blocks.lines_of(list(compress(runs, is_own)))
    return faulty


class _Blocks:
    """A series cut into blocks. Those that are `known` have a median among the `levels`."""

    def __init__(self, values: Floats) -> None:
        self._lines = len(values)
        self._size = self.size_for(len(values))
        low, levels, high = self.quartiles(values)
        self.known = np.flatnonzero(~np.isnan(levels))
        self.levels = levels[self.known]
        self._ranges = (high - low)[self.known]

    @staticmethod
    def size_for(lines: int) -> int:
        return max(tuning.LEVEL_BLOCK, lines // tuning.MOST_LEVEL_BLOCKS)

    @classmethod
    def quartiles(cls, values: Floats) -> Floats:
        size = cls.size_for(len(values))
        return quantiles(np.append(values, np.full(-len(values) % size, np.nan)).reshape(-1, size).T, (0.25, 0.5, 0.75))

    def faulty_runs(self) -> list[Ints]:
        if len(self.levels) < tuning.FEWEST_FOR_A_TAIL:
            return []
        # Rounded values often have the same median in every block, and yet are no steadier for that.
        return _faulty_runs(self.levels, self.known, float(self._ranges.mean() / np.sqrt(self._size)))

    def lines_of(self, runs: list[Ints]) -> Bools:
        """With a block more on either side. What happens often is a state of the machine, and no fault."""
        faulty = np.zeros(self._lines, dtype=bool)
        for run in runs if len(runs) <= tuning.MOST_LASTING_FAULTS else ():
            faulty[max(self.known[run[0]] - 1, 0) * self._size : (self.known[run[-1]] + 2) * self._size] = True
        return faulty


def _jumps(levels: Floats, reach: int = 1) -> Floats:
    """From so many blocks before each to as many after it. It takes one, since a step may fall within a block."""
    padded = np.pad(levels, reach, "edge")
    return np.asarray(padded[2 * reach :] - padded[: -2 * reach])


def _between_steps(levels: Floats) -> list[Ints]:
    """In a series that keeps to no line: the stretches between a gross step and one that takes it back."""
    if len(levels) < tuning.FEWEST_FOR_A_RULE:
        return []
    jumps = _jumps(levels)
    jumps = jumps - np.median(
        sliding_window_view(np.pad(jumps, tuning.NEIGHBOURS, "reflect"), 2 * tuning.NEIGHBOURS + 1), axis=1
    )
    gross = np.flatnonzero(np.abs(jumps) > tuning.FAULTY_LEVEL * np.quantile(np.abs(jumps), tuning.BULK[1]))
    steps = [
        run[np.abs(jumps[run]).argmax()] for run in np.split(gross, np.flatnonzero(np.diff(gross) > 1) + 1) if len(run)
    ]
    return [
        np.arange(start, end + 1)
        for start, end in zip(steps[::2], steps[1::2], strict=False)
        if abs(jumps[start] + jumps[end]) < abs(jumps[start]) / 2 and end - start < len(levels) / 2
    ]


def _faulty_runs(levels: Floats, places: Ints, least_spread: float) -> list[Ints]:
    errors, usual = _from_majority(levels, places)
    spread = max(_NORMAL_DEVIATION * float(np.abs(errors[usual]).mean()), least_spread)
    if not spread:
        return []
    sizes = errors / spread
    sides = np.sign(sizes) * (np.abs(sizes) > tuning.USUAL_LEVEL)
    jumps = np.abs(_jumps(sizes))
    has_no_memory = np.abs(np.diff(sizes[usual])).mean() > tuning.STEADY_STEPS
    is_flat = np.ptp((levels - errors)[usual]) < tuning.USUAL_LEVEL * spread

    def is_fault(run: Ints) -> bool:
        depth = float(np.median(np.abs(sizes[run])))
        if len(run) < 2 or depth <= tuning.FAULTY_LEVEL:
            return False
        ends = run[[0, -1]]
        has_step = jumps[ends].max() > tuning.FAULTY_LEVEL * max(1, float(np.quantile(jumps[run], 0.25)))
        ramps = np.abs(_jumps(sizes, 1 + int(tuning.FAULT_EDGE * len(run))))[ends]
        is_abrupt = has_step or ramps.min() > max(tuning.FAULTY_LEVEL, tuning.FAULT_RISE * depth)
        return bool(is_abrupt or (has_no_memory and is_flat and usual[: run[0]].sum() >= tuning.FEWEST_FOR_A_RULE))

    runs: list[Ints] = list(filter(is_fault, np.split(np.arange(len(sizes)), np.flatnonzero(np.diff(sides)) + 1)))
    # Many slight runs, as a rounded number makes, must not excuse a deep one.
    depths = np.array([np.median(np.abs(sizes[run])) for run in runs])
    return list(compress(runs, np.sum(depths >= depths[:, None] / 2, axis=1) <= tuning.MOST_LASTING_FAULTS))


def _from_majority(levels: Floats, places: Ints) -> tuple[Floats, Bools]:
    """The residuals from the line that fits about half of the levels best, and the levels that are usual by it."""
    half = int(tuning.MAJORITY * len(levels))
    order = np.arange(len(levels))
    starts = [order[:half], order[-half:], np.argsort(np.abs(levels - np.median(levels)))[:half]]
    fits = []
    for kept in starts:
        for _ in range(_ROUNDS):
            kept = np.argsort(np.abs(_residuals(levels, places, kept)), kind="stable")[:half]
        errors = _residuals(levels, places, kept)
        usual = np.isin(order, kept)
        for _ in range(_ROUNDS):
            usual |= np.abs(errors) <= tuning.USUAL_LEVEL * _NORMAL_DEVIATION * np.abs(errors[usual]).mean()
            errors = _residuals(levels, places, np.flatnonzero(usual))
        fits.append((errors, usual))
    # Where two levels are about as common, the earlier is the normal one.
    spreads = np.array([np.abs(errors[usual]).mean() for errors, usual in fits])
    return fits[int(np.argmax(spreads <= tuning.AS_STEADY * spreads.min()))]


def _residuals(levels: Floats, places: Ints, kept: Ints) -> Floats:
    offsets = places - places[kept].mean()
    centred = levels - levels[kept].mean()
    errors: Floats = centred - offsets * (offsets[kept] @ centred[kept]) / (offsets[kept] @ offsets[kept])
    return errors
