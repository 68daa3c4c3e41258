"""Kernel density models, with widths that maximise the leave-one-out likelihood.

Duplicates would drive a width to zero, so it has a floor: half the usual gap between distinct values.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from occdash.arrays import Bools, Floats
from occdash.detectors.base import Detector
from occdash.detectors.logspace import floored_exp, log_weighted_sum
from occdash.detectors.rows import Query, TrainingSet, column_blocks, row_squares

_FLOOR = 0.5
_LOG_ROOT_TAU = float(np.log(2 * np.pi) / 2)


@dataclass(kw_only=True, eq=False)
class Parzen(Detector):
    """The log of the mean of Gaussians around the training rows, all of one `width` (by default, the likeliest)."""

    name = "parzen"
    kind = "density"
    assumes = (
        "Normal rows lie where training rows are dense, whatever the shape. "
        "All features share one kernel width, so irrelevant features blur it."
    )
    is_density = True

    width: float | None = None

    def _fit(self, train: TrainingSet) -> None:
        self.fitted_width = self.width or _likeliest_width(train)

    def _score(self, query: Query) -> Floats:
        logs = query.squared_distances * (-0.5 / self.fitted_width**2)
        normaliser = query.features * (float(np.log(self.fitted_width)) + _LOG_ROOT_TAU)
        scores: Floats = log_weighted_sum(logs, np.full(query.train.count, 1 / query.train.count))[0] - normaliser
        return scores


def _likeliest_width(train: TrainingSet) -> float:
    """The likelihood peaks where h² equals the kernel-weighted mean squared distance a feature: find that root."""
    squared, features = train.squared_distances, train.features
    if not squared.any():
        return 1.0
    nearest = train.neighbours(1).distances ** 2
    excess = squared - nearest
    np.fill_diagonal(excess, 0)

    def pull(log_variance: float) -> float:
        kernels = floored_exp(excess * (-0.5 / np.exp(log_variance)))
        np.fill_diagonal(kernels, 0)
        weighted = np.vecdot(kernels, squared) / kernels.sum(axis=1)
        return float(np.log(weighted.mean() / features) - log_variance)

    low = np.log(max(nearest.mean(), _FLOOR**2 * train.squared_spacings.mean()) / features)
    high = np.log(squared.sum() / (train.count * (train.count - 1) * features))
    here, rise = low, pull(low)
    step = rise
    for _ in range(50):  # secant steps, kept inside the bracket
        low, high = (here, high) if rise > 0 else (low, here)
        if abs(step) < 1e-4 or high - low < 1e-4:
            break
        there = here + step if low < here + step < high else (low + high) / 2
        new_rise = pull(there)
        step = new_rise * (there - here) / (rise - new_rise) if rise != new_rise else 0.0
        here, rise = there, new_rise
    return float(np.exp(here / 2))


@dataclass(kw_only=True, eq=False)
class NaiveParzen(Detector):
    """The sum over features of one-dimensional Parzen log densities, each binned and with a width of its own."""

    name = "naive_parzen"
    kind = "density"
    assumes = (
        "An outlier has unusual values in single features. "
        "It copes with many features and few rows, but cannot see an odd combination of ordinary values."
    )
    is_density = True

    def _fit(self, train: TrainingSet) -> None:
        bins = 128 if train.count > 100 else 64 if train.count > 25 else 32
        self.low = train.low
        self.step = np.where(train.constant, 1.0, (train.high - train.low) / (bins - 1))
        self.bin_widths = np.empty(train.features)
        self.log_densities = np.empty((train.features, bins))
        for some in column_blocks(train.rows):
            cells = np.rint(self._positions(train, some)).astype(int)
            cells += bins * np.arange(cells.shape[1])
            counts = np.bincount(cells.ravel(), minlength=bins * cells.shape[1]).reshape(-1, bins).astype(float)
            self.bin_widths[some], self.log_densities[some] = _smoothed(counts, train.constant[some])
        self.normaliser = float(np.sum(np.log(train.count * self.fitted_widths) + _LOG_ROOT_TAU))

    @property
    def fitted_widths(self) -> Floats:
        """In the features' units. That of a constant feature is 1."""
        widths: Floats = self.bin_widths * self.step
        return widths

    def _score(self, query: Query) -> Floats:
        parts = (self._interpolated(query, some) for some in column_blocks(query.train.rows))
        return sum(parts, np.zeros(query.count)) - self.normaliser

    def _positions(self, query: Query, some: slice) -> Floats:
        """In bins from the lowest training value."""
        positions: Floats = (query.rows[:, some] - self.low[some]) / self.step[some]
        return positions

    def _interpolated(self, query: Query, some: slice) -> Floats:
        """Each row's sum of log densities over `some` features."""
        table, position = self.log_densities[some], self._positions(query, some)
        features, bins = table.shape
        tails: Floats | float = 0.0
        if query is not query.train:
            # Beyond the training range the density falls off as the outermost kernel does.
            inside = position.clip(0, np.where(query.train.constant[some], 0.0, bins - 1))
            tails = row_squares((position - inside) / self.bin_widths[some]) / 2
            position = inside
        left = np.floor(position)
        cells = (left + bins * np.arange(features)).astype(int)
        slopes = np.diff(table, append=table[:, -1:])
        logs: Floats = (table.take(cells) + slopes.take(cells) * (position - left)).sum(axis=1) - tails
        return logs


def _smoothed(counts: Floats, constant: Bools) -> tuple[Floats, Floats]:
    """For histograms (features, bins): each one's likeliest width in bins, and the log of it smoothed by that."""
    bins = counts.shape[1]
    widths, kernels = _kernels(bins)
    floors = _FLOOR * (bins - 1) / np.maximum(np.count_nonzero(counts, axis=1) - 1, 1)
    narrowest = int(widths.searchsorted(floors.min()))
    likelihoods = _held_out_logs(counts, kernels[narrowest:]) - counts[0].sum() * np.log(widths[narrowest:, None])
    likelihoods[widths[narrowest:, None] < floors] = -np.inf
    choice = np.where(constant, 0, narrowest + likelihoods.argmax(axis=0))

    densities = counts.copy()
    for index in np.unique(choice):
        densities[choice == index] += counts[choice == index] @ kernels[index]
    return widths[choice], np.log(densities)


def _held_out_logs(counts: Floats, kernels: Floats) -> Floats:
    """For each kernel and each histogram: the sum over its rows of the log of the kernel sum of all the other rows."""
    used = np.flatnonzero(counts.any(axis=0))
    if 2 * len(used) < counts.shape[1]:  # Codes and small whole numbers leave the same bins empty in every feature.
        counts = counts[:, used]
        kernels = kernels[:, used[:, None], used]
    occupied = np.flatnonzero(counts > 0)
    count = counts.take(occupied)
    others = np.array([(counts @ kernel).take(occupied) for kernel in kernels]) + (count - 1)
    firsts = occupied.searchsorted(np.arange(0, counts.size, counts.shape[1]))
    logs: Floats = np.add.reduceat(count * np.log(others), firsts, axis=1)
    return logs


@cache
def _kernels(bins: int) -> tuple[Floats, Floats]:
    """Widths from one bin to the whole range, and for each the kernel between different bins."""
    widths = 2 ** (np.arange(3 * int(np.log2(bins)) + 1) / 3)
    offsets = np.subtract.outer(np.arange(bins), np.arange(bins))
    logs = -((offsets / widths[:, None, None]) ** 2) / 2
    return widths, np.exp(logs.clip(min=-600)) * (offsets != 0)
