"""Picking problems that stand for many, and how far a mean over them is to be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from occdash.arrays import Bools, Floats, Json
from occdash.atlas.atlas import Entry
from occdash.atlas.grid import DIFFICULTIES, SAMPLE_SIZES
from occdash.atlas.suites.suite import Suite
from occdash.atlas.summary import FAILED_AUC, family_weights, ranking_aucs
from occdash.errors import InputError
from occdash.method.distances import pairs
from occdash.method.representatives import representatives
from occdash.tables.table import counted

_FOLDS = 6  # of the detectors, for the estimate of the error


class Pool:
    """The problems to stand for, and a `given` suite that a pick has to go with. Only those with outliers count.

    A pick is spread as the pool is: in how detectors disagree, in their AUCs, in their leads, and over the regions.
    """

    def __init__(self, entries: Sequence[Entry], given: Suite) -> None:
        entries = self.entries = _with_outliers(entries)
        balanced = given.atlas.protocol.balance_classes
        self._all = list(dict.fromkeys([*entries, *_with_outliers(given.entries)]))
        self._given = [self._all.index(entry) for entry in _with_outliers(given.entries)]
        self._families = np.unique([entry.family for entry in self._all], return_inverse=True)[1]
        profiles = [entry.profile for entry in self._all]
        self.aucs = ranking_aucs(profiles)
        self._measured = np.ma.masked_invalid([profile.auc for profile in profiles])
        self._sample_sizes = np.array([profile.sample_size for profile in profiles])
        self.mean_aucs: Floats = family_weights(entries) @ self.aucs[: len(entries)]
        disagreements = np.ma.masked_invalid([profile.disagreement("all-rows", balanced) for profile in profiles])
        # Where a detector failed, its pairs count as usual. Its AUC of 0.5 already tells of the failure.
        self._disagreements = disagreements.filled(disagreements.mean(axis=0).filled(0))

    @property
    def room(self) -> int:
        """How many can be picked."""
        return len(self._all) - len(self._given)

    def pick(self, count: int, by: Bools | None = None) -> list[Entry]:
        """`by` marks the detectors that have a say."""
        by = np.ones(self.aucs.shape[1], dtype=bool) if by is None else by
        (first, second), aucs = pairs(len(by)), self.aucs[:, by]
        groups = [self._disagreements[:, by[first] & by[second]], aucs, aucs - aucs.mean(axis=1, keepdims=True)]
        groups = [group for group in [*groups, self._regions(by)] if group.size]
        rows = representatives(groups, self._families, count, len(self.entries), self._given)
        return [self._all[row] for row in rows]

    def _regions(self, by: Bools) -> Floats:
        """A 0/1 column for each region, with difficulty judged by the detectors that have a say."""
        mean_aucs = self._measured[:, by].mean(axis=1).filled(FAILED_AUC)
        cells = [
            difficulty.holds(mean_aucs) & sample_size.holds(self._sample_sizes)
            for difficulty, sample_size in product(DIFFICULTIES, SAMPLE_SIZES)
        ]
        return np.column_stack(cells).astype(float)

    def errors(self, picked: Sequence[Entry]) -> Floats:
        """Each detector's mean AUC over the given and the picked problems, less that over the pool."""
        entries = [*(self._all[row] for row in self._given), *picked]
        errors: Floats = family_weights(entries) @ ranking_aucs([entry.profile for entry in entries]) - self.mean_aucs
        return errors

    def likely_error(self, count: int) -> float:
        """The root mean square of the errors of detectors that have no say, when each in turn has none."""
        folds = np.arange(self.aucs.shape[1]) % _FOLDS
        errors = [self.errors(self.pick(count, folds != fold))[folds == fold] for fold in np.unique(folds)]
        return root_mean_square(np.concatenate(errors))

    def random_errors(self, count: int) -> Floats | None:
        """Each detector's standard error for one random problem from each of `count` random families, if there are."""
        size = len(self.entries)
        return random_errors(self.aucs[:size], self._families[:size], count)


def _with_outliers(entries: Sequence[Entry]) -> tuple[Entry, ...]:
    return tuple(entry for entry in entries if entry.profile.mean_auc is not None)


def random_errors(values: Floats, families: ArrayLike, count: int) -> Floats | None:
    """The standard error of each column's mean over one random row from each of `count` random families."""
    _, family, sizes = np.unique(np.asarray(families), return_inverse=True, return_counts=True)
    if count > len(sizes):
        return None
    means = np.stack([np.bincount(family, column) / sizes for column in values.T], axis=1)
    within = (1 / sizes[family]) @ (values - means[family]) ** 2 / len(sizes)
    between = means.var(axis=0) * (len(sizes) - count) / max(len(sizes) - 1, 1)
    errors: Floats = np.sqrt((between + within) / count)
    return errors


def root_mean_square(values: Floats) -> float:
    return float(np.sqrt(np.mean(np.square(values))))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Picked(Suite):
    """A `Suite` from `pick`, which knows how well it stands for the problems that it was picked from.

    Attributes
    ----------
    added : the ids that were picked, without those of a suite that was given.
    error : how far a new detector's mean AUC over the suite is likely to be from that over all those problems.
    random_error : the same for as many random problems of different families; None if there are too few families.
    """

    added: tuple[str, ...]
    pool: Pool

    @cached_property
    def error(self) -> float:
        return self.pool.likely_error(len(self.added))

    @property
    def random_error(self) -> float | None:
        errors = self.pool.random_errors(len(self))
        return None if errors is None else root_mean_square(errors)

    @property
    def verdict(self) -> str:
        by_chance = f" For {len(self):,} random problems it is {error:.3f}." if (error := self.random_error) else ""
        return (
            f"A new detector's mean AUC over the suite is typically {self.error:.3f} from its mean over all "
            f"{counted(len(self.pool.entries), 'problem')}, with each family counted once.{by_chance}"
        )

    def to_json(self) -> Json:
        return {
            "atlas": self.atlas.name,
            "ids": self.ids,
            "weights": self.weights.tolist(),
            "added": list(self.added),
            "picked_from": len(self.pool.entries),
            "error": self.error,
            "random_error": self.random_error,
        }


def picked(count: int, entries: Sequence[Entry], given: Suite) -> Picked:
    """`given`, which may be empty, and `count` more of `entries`."""
    pool = Pool(entries, given)
    if count > pool.room:
        raise InputError(f"{count:,} cannot be picked: there is a choice of only {counted(pool.room, 'problem')}.")
    added = pool.pick(count)
    return Picked(
        f"{given.name} and {count:,} picked" if given.entries else f"{count:,} picked",
        given.atlas,
        (*given.entries, *added),
        given.guests,
        given.left_out,
        added=tuple(entry.id for entry in added),
        pool=pool,
    )
