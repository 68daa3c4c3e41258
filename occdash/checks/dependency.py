"""Do rows with this value in one column have another value in a second, as a postcode has one town?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats, Ints
from occdash.checks import phrases
from occdash.checks.base import Check, Finding, Reference, rule_surprise
from occdash.checks.rows import Rows

_MOST_COLUMNS, _MOST_RULES = 100, 40
_MOST_BROKEN = 0.03
_AGREEING = 3  # rows that must agree before another can disagree


@dataclass(frozen=True, eq=False)
class _Rule:
    """For each of the sorted `keys` of the column `given`: its `votes` for the `usual` value, of its `rows`."""

    given: int
    column: int
    keys: Floats
    usual: Floats
    votes: Ints
    rows: Ints

    def find(self, keys: Floats) -> tuple[Ints, Bools]:
        at = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        return at, self.keys[at] == keys


class Dependency(Check):
    """A test for each pair of columns in which the first settles the second."""

    sets_aside, is_rule = False, True

    def __init__(self, reference: Reference) -> None:
        self._all = reference.all
        rules = (_vote(reference.all, given, column) for given, column in _candidates(reference)[:_MOST_RULES])
        self._rules = [rule for rule in rules if len(rule.keys) > 1]
        self.tests = len(self._rules)
        self.chances = 1 + sum(bool((rule.votes < rule.rows).any()) for rule in self._rules)

    def surprises(self, rows: Rows) -> Floats:
        surprises = np.zeros((len(rows), self.tests))
        for test, rule in enumerate(self._rules):
            (at, known), values = rule.find(rows.values[:, rule.given]), rows.values[:, rule.column]
            broken = known & ~np.isclose(values, rule.usual[at], rtol=1e-7, atol=0) & ~np.isnan(values)
            at, new = at[broken], not rows.counted
            in_all = rule_surprise((rule.rows - rule.votes).sum() + new, rule.rows.sum())
            # A value with several partners is no slip, though the rule holds for all other values.
            surprises[broken, test] = in_all - 2 * np.log((rule.rows - rule.votes)[at] + new) * (
                rule.votes[at] < 0.97 * rule.rows[at]
            )
        return surprises

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        rule = self._rules[test]
        (at,), _ = rule.find(rows.values[row, [rule.given]])
        among = f"{rule.votes[at]:,} of" if rule.votes[at] < rule.rows[at] else "all"
        usual = (
            f"where {rows.name(rule.given)} is {rows.cell(row, rule.given)} it is "
            f"{rows.show(rule.column, rule.usual[at])}, in {among} {phrases.rows(rule.rows[at])}"
        )
        text = f"{rows.name(rule.column)} is {rows.cell(row, rule.column)}; {usual}"
        return Finding(rule.column, text, usual, (rule.given,))

    def rules(self) -> list[str]:
        return [
            f"{self._all.name(rule.given)} settles {self._all.name(rule.column)}, "
            f"in {phrases.share(rule.votes.sum(), rule.rows.sum())}"
            for rule in self._rules
        ]


def _candidates(reference: Reference) -> list[tuple[int, int]]:
    """Pairs in which two rows that agree in the first nearly always agree in the second, the finest first."""
    givens, found = reference.discrete[:_MOST_COLUMNS], []
    columns = np.union1d(givens, np.arange(min(reference.sample.values.shape[1], _MOST_COLUMNS)))
    values = reference.sample.values[:, columns]
    by_chance = _differing(values[1:], values[:-1])
    for given in givens.tolist():
        order = np.argsort(keys := reference.sample.values[:, given], kind="stable")
        if len(pairs := np.flatnonzero(keys[order[1:]] == keys[order[:-1]])) >= 20:
            differing = _differing(values[order[pairs]], values[order[pairs + 1]])
            settled = (differing <= 2 * _MOST_BROKEN) & (by_chance > 10 * differing + 10 / len(pairs))
            found += [(-len(np.unique(keys)), given, column) for column in columns[settled].tolist() if column != given]
    return [(given, column) for _, given, column in sorted(found)]


def _differing(first: Floats, second: Floats) -> Floats:
    known = ~np.isnan(first) & ~np.isnan(second)
    shares: Floats = ((first != second) & known).sum(axis=0) / known.sum(axis=0).clip(1)
    return shares


def _vote(rows: Rows, given: int, column: int) -> _Rule:
    pairs = pd.DataFrame(rows.values[:, [given, column]]).value_counts()
    (keys, values), counts = (pairs.index.get_level_values(level).to_numpy() for level in (0, 1)), pairs.to_numpy()
    keys, first, which = np.unique(keys, return_index=True, return_inverse=True)
    votes, totals = counts[first], np.bincount(which, counts).astype(int)
    clear = (votes >= _AGREEING) & (votes >= 0.75 * totals)
    return _Rule(given, column, keys[clear], values[first][clear], votes[clear], totals[clear])
