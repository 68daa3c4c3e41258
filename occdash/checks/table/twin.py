"""Was a row entered twice: is it a copy of another where chance would give none, or has it another's id?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from occdash.arrays import Floats, Ints
from occdash.checks import phrases, tuning
from occdash.checks.check import Check, Finding, Scale, rule_surprise
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.statistics.hashing import cell_hashes

_TEXTS_LOOKED_AT = 100


@dataclass(frozen=True, eq=False)
class _Pairs:
    """For each row at the sorted `positions`, its twin's position and its surprise. They share an id, or are copies."""

    positions: Ints
    twins: Ints
    surprises: Floats
    id_column: int | None = None


class Twin(Check):
    """A test for each column of ids that hardly ever repeat, and one for copies, which may differ in such ids.

    It sets a table against itself, and so has nothing to ask of a model's new rows. Of rows that are the same in every
    cell, the first is let off. Otherwise either may be the wrong one, and both are suspect.
    """

    name = "twin"
    is_rule = True
    drifts = False

    def __init__(self, reference: Reference) -> None:
        self._found = reference.counted.shared(_find_twins) if reference.counted.are_counted else []
        self.tests = len(self._found)

    def surprises(self, rows: Rows) -> Floats:
        surprises = np.zeros((len(rows), self.tests))
        for test, pairs in enumerate(self._found if rows.are_counted else ()):
            places = pairs.positions.searchsorted(rows.positions).clip(max=len(pairs.positions) - 1)
            surprises[:, test] = np.where(pairs.positions[places] == rows.positions, pairs.surprises[places], 0)
        return surprises

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        assert rows.table is not None
        pairs = self._found[test]
        place = pairs.positions.searchsorted(rows.positions[row])
        both = rows.table.frame.iloc[[rows.positions[row], pairs.twins[place]]]
        twin = phrases.twin(int(both.index[1]))
        if (column := pairs.id_column) is not None:
            text = f"{rows.statement(row, column)}, {twin}, though ids here are otherwise unique"
            return Finding(column, text, "unique")
        differing = both.columns[both.nunique(dropna=False) > 1].tolist()
        but = f"apart from {phrases.enumeration(differing)}, " if differing else ""
        shown = next(iter(_id_columns(rows)), 0)
        return Finding(shown, f"{but}every cell is {twin}", "")

    @classmethod
    def scale(cls, held: Floats) -> Scale:
        """It tells for itself whether repeats are common."""
        return lambda measures: measures


def _find_twins(rows: Rows) -> list[_Pairs]:
    ids = {column: _codes(rows, column) for column in _id_columns(rows)}
    has_copies = not pd.Index(rows.hashes).is_unique
    others = [column for column in range(len(rows.encoder.checked), len(rows.encoder.named)) if column not in ids]
    # Nearly every table of measurements is done without a look at its text.
    texts = [_codes(rows, column) for column in others] if has_copies else []
    content = rows.hashes + sum(cell_hashes(codes, place) for place, codes in enumerate(texts, rows.values.shape[1]))
    whole = content + sum(cell_hashes(codes, column + len(others)) for column, codes in ids.items())
    firsts = _firsts(whole) if has_copies else np.arange(len(rows))
    found = [_reused(rows, column, codes, firsts) for column, codes in ids.items()]
    if has_copies:
        found.append(_copies(rows, [*rows.values.T, *texts], content, firsts, list(ids.values())))
    return [pairs for pairs in found if pairs is not None and len(pairs.positions)]


def _id_columns(rows: Rows) -> list[int]:
    """Those left out for having a value for each row, unless the values are words: people may share a name."""
    assert rows.table is not None
    found = []
    for column, about in enumerate(rows.encoder.unencoded, len(rows.encoder.checked)):
        cells = rows.table.frame[about.name].head(_TEXTS_LOOKED_AT).dropna().astype(str)
        if about.role == "id" and cells.str.contains(r"\d").mean() > 0.5:
            found.append(column)
    return found


def _codes(rows: Rows, column: int) -> Floats:
    """A number for each distinct cell of a column that is not encoded, and NaN for a blank."""
    assert rows.table is not None
    name = rows.name(column)
    codes = pd.factorize(rows.table.cells(name)[rows.positions])[0]
    return np.where(rows.table.missing[rows.positions, rows.table.position(name)], np.nan, codes)


def _firsts(keys: Ints | Floats) -> Ints:
    """For each key, the place where it first occurs."""
    codes = pd.factorize(keys, use_na_sentinel=False)[0]
    firsts: Ints = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))[codes]
    return firsts


def _partners(keys: Ints | Floats) -> tuple[Ints, Ints]:
    """For each key: how often it occurs, and its first place but for this one, if it has another."""
    firsts = _firsts(keys)
    partners = firsts.copy()
    later = np.flatnonzero(firsts != np.arange(len(keys)))
    groups, seconds = np.unique(firsts[later], return_index=True)
    partners[groups] = later[seconds]
    return np.bincount(firsts)[firsts], partners


def _reused(rows: Rows, column: int, codes: Floats, firsts: Ints) -> _Pairs | None:
    """The rows that share an id and differ. `firsts` are the places of the rows that each is a full copy of."""
    distinct = np.flatnonzero((firsts == np.arange(len(rows))) & ~np.isnan(codes))
    counts, partners = _partners(codes[distinct])
    shared = counts > 1
    repeats = np.sum(1 - 1 / counts)
    if len(distinct) < tuning.FEWEST_FOR_A_RULE or repeats > max(tuning.RARE * len(distinct), 1):
        return None
    surprises = rule_surprise(repeats, len(distinct)) + tuning.TWIN_BONUS - _by_nature(counts[shared])
    positions = rows.positions[distinct]
    return _Pairs(positions[shared], positions[partners[shared]], surprises, column)


def _copies(rows: Rows, columns: list[Floats], content: Ints, firsts: Ints, ids: list[Floats]) -> _Pairs | None:
    """`content` is a hash of the `columns`, which are all but the `ids`."""
    counts, partners = _partners(content)
    is_later = firsts != np.arange(len(rows))
    # A copy with the very id of its twin is no chance, however few values the other columns have.
    with_id = is_later & np.any([~np.isnan(codes) & _is_unique(codes[~is_later]) for codes in ids], axis=0)
    versions = np.bincount(_firsts(content), ~is_later)[_firsts(content)]
    by_content = (is_later | (versions > 1)) & ~with_id
    if np.count_nonzero(by_content & (partners < np.arange(len(rows)))) > max(tuning.MOST_COPIES * len(rows), 1):
        by_content[:] = False
    surprises = np.where(with_id, np.inf, 0.0)
    if by_content.any():
        surprises[by_content] = -_log_chance(columns, content, np.flatnonzero(by_content))
    places = np.flatnonzero(surprises > 0)
    most = rule_surprise(1, len(rows)) + tuning.TWIN_BONUS
    twins = np.where(is_later, firsts, partners)[places]
    repeats = np.where(with_id, np.bincount(firsts)[firsts], counts)[places]
    return _Pairs(rows.positions[places], rows.positions[twins], surprises[places].clip(max=most) - _by_nature(repeats))


def _is_unique(codes: Floats) -> bool:
    known = codes[~np.isnan(codes)]
    return len(known) - len(pd.unique(known)) <= max(tuning.RARE * len(known), 1)


def _by_nature(counts: Ints) -> Floats:
    """An entry error makes a row twice. The more often it is there, the likelier that it repeats by nature."""
    discount: Floats = 2 * np.log(counts - 1.0)
    return discount


def _log_chance(columns: list[Floats], content: Ints, places: Ints) -> Floats:
    """The logarithm of the chance that the rows at some `places` have a copy, by the higher of two estimates.

    One takes the columns for independent. As they seldom are, the other counts the pairs of rows that agree in all but
    one column, and asks how many such pairs would agree in that one too.
    """
    rows = len(content)
    independent = np.full(len(places), np.log(rows))
    agreement = np.empty(len(columns))
    for at, cells in enumerate(columns):
        codes = pd.factorize(cells, use_na_sentinel=False)[0]
        counts = np.bincount(codes)
        # A row and its copy do not make their own values common. Half a row stands in for the two.
        independent += np.log((counts[codes[places]] - 1.5) / rows)
        agreement[at] = counts @ (counts - 1.0) / (rows * (rows - 1.0))
    copies = _count_pairs(content)
    expected = 0.0
    varying = np.flatnonzero(agreement < 1)
    for at in varying[np.argsort(-agreement[varying], kind="stable")][: tuning.MOST_NEAR_COPY_COLUMNS].tolist():
        near = _count_pairs(content - cell_hashes(columns[at], at)) - copies
        expected = max(expected, near * agreement[at] / (1 - agreement[at]))
    return independent.clip(min=np.log(2 * expected / rows) if expected else -np.inf)


def _count_pairs(keys: Ints) -> float:
    ordered = np.sort(keys)
    runs = np.diff(np.flatnonzero(np.diff(ordered)), prepend=-1, append=len(ordered) - 1)
    return float(runs @ (runs - 1.0) / 2)
