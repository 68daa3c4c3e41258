"""Do the rows with this value in one column have another value in a second, as a postcode has one town?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats, Ints
from occdash.checks import phrases, tuning
from occdash.checks.check import Check, Finding, rule_surprise
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.statistics.quantiles import SINGLE_PRECISION


@dataclass(frozen=True, eq=False)
class _Vote:
    """What a `column` holds in the rows that share a value of the column `key`.

    For each of the sorted `keys` with a clear majority, so many of its `rows` are `votes` for the `usual` value. Of
    all the rows that are `covered`, with or without a clear majority, so many are `agreeing` with their key's most
    common value.
    """

    key: int
    column: int
    keys: Floats
    usual: Floats
    votes: Ints
    rows: Ints
    agreeing: int
    covered: int

    def find(self, keys: Floats) -> tuple[Ints, Bools]:
        """The place of each key, and whether it has one."""
        places = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        return places, self.keys[places] == keys


class Dependency(Check):
    """A test for each approximate functional dependency: a pair of columns in which the first settles the second."""

    name = "dependency"
    is_rule = True
    drifts = False

    def __init__(self, reference: Reference) -> None:
        self._rows = reference.counted
        votes = (self._rows.shared(_vote, *pair) for pair in _candidates(reference)[: tuning.MOST_RULES])
        self._votes = [vote for vote in votes if len(vote.keys) > 1]
        self.tests = len(self._votes)
        self.effective_tests = 1 + sum(vote.agreeing < vote.covered for vote in self._votes)

    def surprises(self, rows: Rows) -> Floats:
        surprises = np.zeros((len(rows), self.tests))
        for test, vote in enumerate(self._votes):
            places, is_known = vote.find(rows.values[:, vote.key])
            values = rows.values[:, vote.column]
            agrees = np.isclose(values, vote.usual[places], rtol=SINGLE_PRECISION, atol=0)
            broken = is_known & ~agrees & ~np.isnan(values)
            places = places[broken]
            dissent = vote.rows - vote.votes
            surprise = rule_surprise(vote.covered - vote.agreeing + rows.uncounted, vote.covered)
            # A key with many dissenting rows has several partners, though the rule holds for all other keys.
            has_partners = dissent[places] > tuning.DEPENDENCY_BROKEN * vote.rows[places]
            surprises[broken, test] = surprise - 2 * np.log(dissent[places] + rows.uncounted) * has_partners
        return surprises

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        vote = self._votes[test]
        place = vote.find(rows.values[row, [vote.key]])[0][0]
        among = f"{vote.votes[place]:,} of" if vote.votes[place] < vote.rows[place] else "all"
        usual = (
            f"where {rows.statement(row, vote.key)} it is {rows.show(vote.column, vote.usual[place])}, "
            f"in {among} {phrases.rows(vote.rows[place])}"
        )
        return Finding.of_cell(rows, row, vote.column, usual, (vote.key,))

    def rules(self) -> list[str]:
        """One for each key, the finest first. What is said of a column once is not said again of a coarser key."""
        by_key: dict[int, list[_Vote]] = {}
        told: set[int] = set()
        for vote in self._votes:
            if vote.column not in told and vote.column not in by_key:
                by_key.setdefault(vote.key, []).append(vote)
                told.add(vote.column)
        return [self._rule(votes) for votes in by_key.values()]

    def _rule(self, votes: list[_Vote]) -> str:
        weakest = min(votes, key=lambda vote: vote.agreeing / vote.covered)
        names = phrases.enumeration([self._rows.name(vote.column) for vote in votes])
        each = "each in at least" if len(votes) > 1 and weakest.agreeing < weakest.covered else "in"
        share = phrases.share(weakest.agreeing, weakest.covered)
        return f"{self._rows.name(weakest.key)} settles {names}, {each} {share}"


def _candidates(reference: Reference) -> list[tuple[int, int]]:
    """The pairs in which two rows that agree in the first column nearly always agree in the second, finest first."""
    sample = reference.sample.values
    keys = reference.discrete[: tuning.MOST_COLUMNS]
    columns = np.union1d(keys, np.arange(min(sample.shape[1], tuning.MOST_COLUMNS)))
    values = sample[:, columns]
    by_chance = _share_differing(values[1:], values[:-1])
    found: list[tuple[int, int, int]] = []
    for key in keys.tolist():
        order = np.argsort(sample[:, key], kind="stable")
        pairs = np.flatnonzero(sample[order[1:], key] == sample[order[:-1], key])
        if len(pairs) < tuning.FEWEST_FOR_A_RULE:
            continue
        differing = _share_differing(values[order[pairs]], values[order[pairs + 1]])
        is_settled = differing <= 2 * tuning.DEPENDENCY_BROKEN  # a faulty row spoils two pairs
        is_settled &= by_chance > tuning.BEYOND_CHANCE * (differing + 1 / len(pairs))
        found += [(len(pairs), key, column) for column in columns[is_settled].tolist() if column != key]
    return [(key, column) for _, key, column in sorted(found)]


def _share_differing(first: Floats, second: Floats) -> Floats:
    known = ~np.isnan(first) & ~np.isnan(second)
    shares: Floats = ((first != second) & known).sum(axis=0) / known.sum(axis=0).clip(min=1)
    return shares


def _vote(rows: Rows, key: int, column: int) -> _Vote:
    pairs = pd.DataFrame(rows.values[:, [key, column]]).value_counts()  # the most common first
    counts = pairs.to_numpy()
    keys, first, which = np.unique(pairs.index.get_level_values(0), return_index=True, return_inverse=True)
    usual = pairs.index.get_level_values(1).to_numpy()[first]
    votes = counts[first]
    totals = np.bincount(which, counts).astype(int)
    clear = (votes >= tuning.FEWEST_VOTES) & (votes >= tuning.NEARLY_ALL_OF_A_GROUP * totals)
    return _Vote(key, column, keys[clear], usual[clear], votes[clear], totals[clear], votes.sum(), totals.sum())
