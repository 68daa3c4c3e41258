"""What is said of a table's rows, or of one chunk of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats, Ints
from occdash.checks import tuning
from occdash.checks.rows import Rows
from occdash.checks.series.cycles import WEEK
from occdash.scoring.encoding import Encoding
from occdash.scoring.scorer import reasons
from occdash.scoring.scorer.reasons import Reason
from occdash.scoring.scorer.scorer import Scorer
from occdash.tables.cells import Cells
from occdash.tables.table import Table


@dataclass(frozen=True, eq=False)
class Judged:
    """All of a table's `rows`, their `times`, and the `parts` of them that each scorer judged.

    A row that several scorers judged is in the part of the one that gave its score. `scores` and `p_values` are NaN
    for a row that is not scored. Rows go by their position throughout. `timed` has the rows of each series of a log.
    """

    encoding: Encoding
    rows: Rows
    times: Floats
    parts: list[tuple[Scorer, Rows]]
    scores: Floats
    p_values: Floats
    timed: list[Rows]

    @property
    def table(self) -> Table:
        assert self.rows.table is not None
        return self.rows.table

    @cached_property
    def series(self) -> Cells:
        """The name of each row's machine or patient, or nothing."""
        if (group := self.encoding.structure.group) is None:
            return np.full(len(self.rows), "", dtype=object)
        names = np.array([*self.rows.names[group], ""], dtype=object)
        return np.asarray(names[np.nan_to_num(self.rows.values[:, group], nan=-1).astype(int)])

    def reasons(self, positions: Ints) -> dict[int, Reason]:
        found: dict[int, Reason] = {}
        for scorer, rows in self._among(positions):
            found |= zip(rows.positions.tolist(), reasons.explain(scorer.checks, rows), strict=True)
        return found

    def similar_rows(self, positions: Ints, blamed: Mapping[int, Reason]) -> Ints:
        """For each, the numbers of three normal rows most like it, in the table that was learnt from; 0 for none."""
        similar = np.zeros((len(self.rows), tuning.SIMILAR_ROWS), dtype=int)
        columns = self.encoding.encoder.checked
        places = {column.name: place for place, column in enumerate(columns)}
        named = {at: why.cells[0].column for at, why in blamed.items() if why.cells and not why.of_combination}
        odd = {at: places[name] for at, name in named.items() if name in places}
        for scorer, rows in self._among(positions):
            without = np.array([odd.get(at, -1) for at in rows.positions.tolist()])
            similar[rows.positions] = reasons.similar_rows(scorer.checks, rows, without) + 1
        return similar[positions]

    def usual(self) -> dict[str, str]:
        """What the normal rows hold in each judged column. Nothing where each series has its own."""
        if any(scorer.reference.source is not None for scorer, _ in self.parts) or not self.parts:
            return {}
        normal = self.parts[0][0].reference.sample
        return {normal.name(column): reasons.usual(normal, column) for column in range(len(normal.encoder.columns))}

    @cached_property
    def bands(self) -> Floats:
        """An array (2, columns, rows): the range that was usual at each row's time, for a log's first columns."""
        count = min(len(self.encoding.encoder.columns), tuning.MOST_COLUMNS) * self.encoding.structure.is_log
        bands = np.full((2, count, len(self.rows)), np.nan, dtype=np.float32)
        for rows in self.timed:
            assert rows.past is not None and rows.lines is not None
            columns = rows.past.rhythm.columns
            for place, column in enumerate(columns[columns < count]):
                for band, departure in zip(bands, (-1, 1), strict=True):
                    band[column, rows.positions] = rows.past.baseline(place, rows.lines, departure).clip(-1e38, 1e38)
        return bands

    @property
    def longest_cycle(self) -> float:
        """In seconds, of those up to a week that a log follows, or 0."""
        patterns = (pattern for rows in self.timed if rows.past for pattern in rows.past.rhythm.patterns)
        return max((cycle.period for each in patterns for cycle in each.cycles if cycle.period <= WEEK), default=0)

    def notes(self, found: Mapping[int, Reason]) -> Cells:
        """The reasons' texts, and why the other rows are not scored."""
        notes = np.full(len(self.rows), "", dtype=object)
        unscored = np.isnan(self.scores)
        if unscored.any():
            names = np.array([column.name for column in self.encoding.encoder.columns], dtype=object)
            gaps = ~np.isfinite(self.rows.values[unscored, : len(names)])
            notes[unscored] = [f"not scored: no usable value in {', '.join(names[row][:3])}" for row in gaps]
            notes[self.table.empty] = "not scored: the row is empty"
            notes[np.isin(self.table.row_numbers, self.table.aside)] = "not scored: the row sums up those above it"
        notes[list(found)] = [reason.text for reason in found.values()]
        return notes

    def _among(self, positions: Ints) -> Iterator[tuple[Scorer, Rows]]:
        wanted = np.zeros(len(self.rows), dtype=bool)
        wanted[positions] = True
        for scorer, rows in self.parts:
            if (some := wanted[rows.positions]).any():
                yield scorer, rows.take(some)


@dataclass(frozen=True, eq=False)
class Verdicts:
    """The rows that are `flagged`, and the `reasons` of at least those."""

    judged: Judged
    flagged: Bools
    reasons: dict[int, Reason]

    @cached_property
    def added(self) -> pd.DataFrame:
        judged = self.judged
        added = added_columns(judged.p_values, judged.scores, self.flagged, judged.notes(self.reasons))
        return added.set_axis(judged.table.frame.index)


def added_columns(p_values: Floats, scores: Floats, flagged: Bools, notes: Cells) -> pd.DataFrame:
    """The columns that scoring puts after a table's own."""
    flags = pd.arrays.IntegerArray(flagged.astype(np.int64), mask=np.isnan(scores))
    return pd.DataFrame({"p_value": p_values, "outlier": flags, "score_note": notes, "score": scores})


def with_added(rows: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([rows.rename(columns={name: f"{name} (original)" for name in added.columns}), added], axis=1)
