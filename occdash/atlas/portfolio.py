"""Portfolios: the few detectors that together come closest to each problem's best.

Tax and Duin end by asking for such a set. Members are added one at a time, each the detector that most lowers the mean
shortfall from each problem's best AUC. A problem is *covered* if a member is within `HOME_GROUND` of its best.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from numbers import Integral

import numpy as np

from occdash.arrays import Bools, Floats, Ints, Json
from occdash.atlas.atlas import Entry
from occdash.atlas.suites.text import Rows, aligned
from occdash.atlas.summary import FAILED_AUC, HOME_GROUND, family_weights
from occdash.errors import InputError
from occdash.tables.table import counted

USUAL_SIZE = 5  # on the wide atlas, the fewest members that cover four problems in five
FEWEST_FAMILIES = 3  # so that the choice is still made from more than one when a family is left out
_ROUGH_BELOW = 10  # families; with fewer, each moves a share by more than a tenth

COVERED_NOTE = (
    f"A problem is covered if a member's AUC is within {HOME_GROUND} of the best detector's. Each family of datasets "
    "counts once, and is judged by members that were chosen without it."
)
PICKING_NOTE = "Picking the right member for a table takes known outliers."


@dataclass(frozen=True, eq=False)
class Candidates:
    """Some detectors' AUCs (problems, detectors) on `entries`, with NaN for a failure. An earlier one wins a tie."""

    entries: tuple[Entry, ...]
    names: tuple[str, ...]
    aucs: Floats

    @classmethod
    def on(cls, entries: Sequence[Entry], names: Sequence[str]) -> "Candidates":
        """An atlas's own detectors, on those of these problems that have outliers."""
        judged = tuple(entry for entry in entries if entry.profile.mean_auc is not None)
        return cls(judged, tuple(names), np.reshape([entry.profile.auc for entry in judged], (-1, len(names))))

    @cached_property
    def family(self) -> Ints:
        """Of each problem, as a number from 0."""
        return np.unique([entry.family for entry in self.entries], return_inverse=True)[1]

    @property
    def families(self) -> int:
        return len(set(self.family.tolist()))

    @cached_property
    def ranking_aucs(self) -> Floats:
        return np.nan_to_num(self.aucs, nan=FAILED_AUC)

    @cached_property
    def near_best(self) -> Bools:
        """(problems, detectors). A detector is never near the best where it failed."""
        near: Bools = (np.nanmax(self.aucs, axis=1, keepdims=True) - self.aucs).round(9) <= HOME_GROUND
        return near

    def by_family(self, values: Floats | Bools) -> Floats:
        """From (problems, columns) to the mean of each family (families, columns)."""
        sums = np.column_stack([np.bincount(self.family, column) for column in values.T])
        means: Floats = sums / np.bincount(self.family)[:, None]
        return means

    def near_best_by(self, groups: Sequence[str], fewest_families: int) -> dict[str, Floats]:
        """How often each detector is near the best in each group of problems, given each problem's group."""
        shares = {}
        for group in dict.fromkeys(groups):
            rows = np.flatnonzero(np.array(groups) == group)
            if len(set(self.family[rows])) >= fewest_families:
                shares[group] = family_weights([self.entries[row] for row in rows]) @ self.near_best[rows]
        return shares

    def best_beside(self, members: Sequence[int]) -> Floats:
        """(families, detectors): the mean of the best AUC among the `members` and each detector."""
        reached = self.ranking_aucs[:, list(members)].max(axis=1, initial=0, keepdims=True)
        return self.by_family(np.maximum(self.ranking_aucs, reached))

    def complements(self, name: str) -> dict[str, float]:
        """The other detectors, the one that most lowers this one's shortfall first, with the share that both cover."""
        column = self.names.index(name)
        order = np.argsort(-self.best_beside([column]).sum(axis=0).round(9), kind="stable")
        together = self.by_family(self.near_best | self.near_best[:, [column]]).mean(axis=0)
        return {self.names[other]: float(together[other]) for other in order if other != column}

    def complementary(self, size: int, among: Sequence[str]) -> Ints:
        """The members (families + 1, size) as chosen without each family in turn, and lastly from all."""
        barred = [column for column, name in enumerate(self.names) if name not in among]

        @cache  # Leaving out one family seldom changes the members so far.
        def next_member(members: frozenset[int]) -> list[int]:
            totals = _without_each(self.best_beside(list(members)))
            totals[:, [*members, *barred]] = -np.inf
            return list(totals.argmax(axis=1).tolist())

        chosen: list[list[int]] = [[] for _ in range(self.families + 1)]
        for left_out, members in enumerate(chosen):
            for _ in range(size):
                members.append(next_member(frozenset(members))[left_out])
        return np.array(chosen)

    def best_by_mean_auc(self, size: int) -> Ints:
        """In the form of `complementary`."""
        return np.argsort(-_without_each(self.by_family(self.ranking_aucs)), axis=1, kind="stable")[:, :size]

    def covered(self, members: Ints) -> Floats:
        """(families, size): the share of each family that the first 1, 2, ... of those chosen without it cover."""
        near = np.take_along_axis(self.near_best, members[self.family], axis=1)
        return self.by_family(np.logical_or.accumulate(near, axis=1))


def _without_each(by_family: Floats) -> Floats:
    """Sums over all families but each in turn, and lastly over all. Rounding lets equal sums be equal."""
    totals: Floats = by_family.sum(axis=0) - np.vstack([by_family, np.zeros(by_family.shape[1])])
    return totals.round(9)


@dataclass(frozen=True, repr=False)
class Portfolio:
    """The detectors that together come closest to each problem's best. Printing it gives the command's text.

    A problem is covered if a member's AUC is within 0.02 of the best detector's. In every share, each family of
    datasets counts once, and is judged by members that were chosen without it.

    Attributes
    ----------
    detectors : the members, in the order in which they were added.
    covered : the share of the problems that the first 1, 2, ... of them cover.
    by_mean_auc, covered_by_mean_auc : the same for as many detectors with the best mean AUC.
    uncovered : the ids of the problems on which no member comes close.
    problems, families : how many it was chosen for.

    Example
    -------
    >>> chosen = occdash.portfolio(5, origin="real")
    >>> chosen.detectors, chosen.covered[-1]
    """

    detectors: tuple[str, ...]
    covered: tuple[float, ...]
    by_mean_auc: tuple[str, ...]
    covered_by_mean_auc: tuple[float, ...]
    uncovered: tuple[str, ...]
    problems: int
    families: int

    @classmethod
    def of(cls, candidates: Candidates, size: int) -> "Portfolio":
        _check(candidates, size)
        members = candidates.complementary(size, candidates.names)
        leaders = candidates.best_by_mean_auc(size)
        is_covered = candidates.near_best[:, members[-1]].any(axis=1)
        return cls(
            detectors=tuple(candidates.names[column] for column in members[-1]),
            covered=tuple(candidates.covered(members).mean(axis=0).tolist()),
            by_mean_auc=tuple(candidates.names[column] for column in leaders[-1]),
            covered_by_mean_auc=tuple(candidates.covered(leaders).mean(axis=0).tolist()),
            uncovered=tuple(candidates.entries[row].id for row in np.flatnonzero(~is_covered)),
            problems=len(candidates.entries),
            families=candidates.families,
        )

    @property
    def headline(self) -> str:
        ground = f"{counted(self.problems, 'problem')} in {self.families:,} families"
        if len(self.detectors) == 1:
            return f"{self.detectors[0]}, the best by mean AUC, covers {self.covered[0]:.0%} of {ground}."
        return (
            f"These {len(self.detectors)} detectors cover {self.covered[-1]:.0%} of {ground}. "
            f"The best {len(self.detectors)} by mean AUC cover {self.covered_by_mean_auc[-1]:.0%}."
        )

    @property
    def warnings(self) -> tuple[str, ...]:
        rough = f"With only {self.families} families, the members and their shares are rough."
        return (rough,) if self.families < _ROUGH_BELOW else ()

    @property
    def rows(self) -> Rows:
        steps = zip(self.detectors, self.covered, self.by_mean_auc, self.covered_by_mean_auc, strict=True)
        return [["Member", "Covered so far", "Best by mean AUC", "Covered so far"]] + [
            [member, f"{share:.0%}", leader, f"{leaders_share:.0%}"] for member, share, leader, leaders_share in steps
        ]

    def to_json(self) -> Json:
        """What `occdash portfolio --json` prints."""
        values = {name: list(value) if isinstance(value, tuple) else value for name, value in vars(self).items()}
        return values | {"warnings": list(self.warnings)}

    def __repr__(self) -> str:
        return f"{aligned(self.rows)}\n\n{self.headline}\n{COVERED_NOTE}\n{PICKING_NOTE}"


def _check(candidates: Candidates, size: int) -> None:
    most = len(candidates.names)
    if isinstance(size, bool) or not isinstance(size, Integral) or not 1 <= size <= most:
        raise InputError(f"A portfolio has from 1 to {most} members, as there are {most} detectors, not {size!r}.")
    if candidates.families < FEWEST_FAMILIES:
        raise InputError(
            f"A portfolio is judged on families that it was not chosen from, so it needs at least {FEWEST_FAMILIES} "
            f"with outliers. There {'is' if candidates.families == 1 else 'are'} {candidates.families}."
        )
