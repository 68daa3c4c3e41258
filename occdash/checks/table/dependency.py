"""Do the rows with this value in one column have another value in a second, as a postcode has one town?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats, Ints
from occdash.checks import phrases, tuning
from occdash.checks.check import Check, Finding, Scale, rule_surprise
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.statistics.quantiles import SINGLE_PRECISION


@dataclass(frozen=True, eq=False)
class _Vote:
    """What a `column` holds in the rows that share a value of the column `key`.

    For each of the sorted `keys` with a clear majority, so many of its `rows` are `votes` for the `usual` value. Of
    all the rows that are `covered`, with or without a clear majority, so many are `agreeing` with their key's most
    common value. A value that is no key's usual one gets a `bonus` to its surprise.
    """

    key: int
    column: int
    keys: Floats
    usual: Floats
    votes: Ints
    rows: Ints
    agreeing: int
    covered: int
    bonus: float

    def find(self, keys: Floats) -> tuple[Ints, Bools]:
        """The place of each key, and whether it has one."""
        places = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        return places, self.keys[places] == keys

    def surprises(self, rows: Rows) -> Floats:
        """With -inf for a row that agrees with its group, or has none."""
        places, is_known = self.find(rows.values[:, self.key])
        values = rows.values[:, self.column]
        agrees = np.isclose(values, self.usual[places], rtol=SINGLE_PRECISION, atol=0)
        broken = is_known & ~agrees & ~np.isnan(values)
        places = places[broken]
        dissent = self.rows[places] - self.votes[places]
        # A key with many dissenting rows has several partners, though the rule holds for all other keys.
        has_partners = dissent > tuning.DEPENDENCY_BROKEN * self.rows[places]
        partnership = 2 * np.log(dissent + rows.uncounted) * has_partners
        is_stranger = ~np.isin(values[broken], self.usual)
        surprises = np.full(len(rows), -np.inf)
        surprise = rule_surprise(self.covered - self.agreeing + rows.uncounted, self.covered)
        surprises[broken] = surprise - partnership + self.bonus * is_stranger
        return surprises


class Dependency(Check):
    """A test for each column that others settle, as in an approximate functional dependency.

    Each of those keys has a vote among the rows that share its value. A cell is the more suspect the more of them it
    departs from, and the less the more other cells those keys accuse. So a wrong key gets the blame itself.
    """

    name = "dependency"
    is_rule = True
    drifts = False

    def __init__(self, reference: Reference) -> None:
        self._rows = reference.counted
        votes = (self._rows.shared(_vote, *pair) for pair in _candidates(reference))
        self._votes = [vote for vote in votes if len(vote.keys) > 1]
        columns = dict.fromkeys(vote.column for vote in self._votes)
        self._by_test = [[vote for vote in self._votes if vote.column == column] for column in columns]
        self.tests = len(columns)
        self.effective_tests = 1 + len({vote.column for vote in self._votes if vote.agreeing < vote.covered})

    def surprises(self, rows: Rows) -> Floats:
        by_vote = np.array([vote.surprises(rows) for vote in self._votes])
        is_broken = by_vote > -np.inf
        broken = np.flatnonzero(is_broken.any(axis=0))
        keys = np.array([vote.key for vote in self._votes])
        accusations = (keys[:, None] == keys) @ is_broken[:, broken].astype(float)
        shared = by_vote[:, broken] - np.log(accusations.clip(min=1))
        surprises = np.zeros((len(rows), self.tests))
        for test, votes in enumerate(self._by_test):
            own = [self._votes.index(vote) for vote in votes]
            surprises[broken, test] = np.logaddexp.reduce(shared[own]).clip(min=0)
        return surprises

    @classmethod
    def scale(cls, held: Floats) -> Scale:
        """Each rule's surprise allows for how often it is broken, and a dirty table breaks many."""
        return lambda measures: measures

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        one = rows.take(slice(row, row + 1))
        vote = max(self._by_test[test], key=lambda vote: vote.surprises(one)[0])
        place = vote.find(rows.values[row, [vote.key]])[0][0]
        votes = vote.votes[place]
        group = vote.rows[place]
        among = (
            f"{votes:,} of {phrases.rows(group)}" if votes < group else phrases.share(votes, group, rows.are_counted)
        )
        usual = f"where {rows.statement(row, vote.key)} it is {rows.show(vote.column, vote.usual[place])}, in {among}"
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
        share = phrases.share(weakest.agreeing, weakest.covered, self._rows.are_counted)
        return f"{self._rows.name(weakest.key)} settles {names}, {each} {share}"


def _candidates(reference: Reference) -> list[tuple[int, int]]:
    """The pairs in which two rows that agree in the first column nearly always agree in the second, finest first."""
    sample = reference.sample.values
    has_words = reference.sample.encoder.has_words
    keys = np.union1d(reference.discrete[: tuning.MOST_COLUMNS], _numbered_keys(reference))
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
        is_fact = (by_chance >= 1 - tuning.FACT_AGREEMENT) & (has_words[columns] | has_words[key])
        is_settled |= is_fact & (differing <= 2 * tuning.FACT_BROKEN)
        if key not in reference.discrete:  # Amounts often go together. Only text shows that a number names something.
            is_settled &= is_fact
        found += [(len(pairs), key, column) for column in columns[is_settled].tolist() if column != key]
    # Every column gets its finest key before any gets a second.
    by_column: dict[int, list[tuple[int, int, int]]] = {}
    for pair in sorted(found):
        by_column.setdefault(pair[-1], []).append(pair)
    in_turn = [own[rank] for rank in range(tuning.KEYS_FOR_A_COLUMN) for own in by_column.values() if rank < len(own)]
    return [(key, column) for _, key, column in sorted(in_turn[: tuning.MOST_RULES])]


def _numbered_keys(reference: Reference) -> Ints:
    """Columns of whole numbers that repeat, though they have many values, such as a supplier's number."""
    sample = reference.sample
    if not sample.encoder.has_words.any():
        return np.empty(0, dtype=int)
    columns = np.setdiff1d(np.flatnonzero(sample.is_steady_number)[: tuning.MOST_COLUMNS], reference.discrete)
    ordered = np.sort(sample.values[:, columns], axis=0)
    repeats = np.count_nonzero(ordered[1:] == ordered[:-1], axis=0)
    usable = np.flatnonzero((repeats >= tuning.FEWEST_FOR_A_RULE) & ~(np.floor(ordered) < ordered).any(axis=0))
    return columns[usable[np.argsort(repeats[usable], kind="stable")][: tuning.MOST_NUMERIC_KEYS]]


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
    # The less likely it is that rows agree by chance, the more it says that nearly all of a group do.
    shares = pairs.groupby(level=1).sum().to_numpy() / max(totals.sum(), 1)
    agreement = max(shares @ shares, np.exp(-tuning.MOST_FACT_BONUS))
    is_fact = agreement <= tuning.FACT_AGREEMENT and rows.encoder.has_words[[key, column]].any()
    bonus = -np.log(agreement) if is_fact else 0.0
    groups = (keys[clear], usual[clear], votes[clear], totals[clear])
    return _Vote(key, column, *groups, votes.sum(), totals.sum(), bonus)
