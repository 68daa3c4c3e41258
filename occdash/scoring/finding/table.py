"""One table as `find` and a review take it in: encoded whole, with no row taken for normal."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from occdash.arrays import Bools, Ints
from occdash.checks import tuning
from occdash.checks.rows import Rows
from occdash.errors import InputError
from occdash.limits import Limits
from occdash.notices import Notice
from occdash.scoring.encoding import Encoding
from occdash.tables.choices import Choices
from occdash.tables.columns.labels import read_labels
from occdash.tables.columns.two_units import unit_warnings
from occdash.tables.columns.wild_values import table_missing_codes, without_states
from occdash.tables.pitfalls import missing_code_warnings
from occdash.tables.preparation import encode_table, left_out_warnings
from occdash.tables.structure import FEWEST_IN_A_LOG, find_structure
from occdash.tables.table import Table, counted
from occdash.tables.unread import UnreadCells

_NAMED_CODES = 5


class SurveyedTable:
    """A label column is no feature. Rows go by their positions from 0.

    Attributes
    ----------
    rows, times : those of the whole table.
    usable : the rows that have values to go by.
    shuffled : their positions, in an order that depends on their content alone.
    """

    def __init__(self, table: Table, choices: Choices) -> None:
        limits = Limits.from_environment()
        self.table = table
        self.choices = choices
        self._columns, encoder, encoded = encode_table(table, choices, ~table.empty, limits)
        with_values = encoder.usable(encoded.values, choices.missing)
        if (count := int(with_values.sum())) < limits.min_targets:
            raise InputError(f"At least {limits.min_targets} rows with values are needed, and there are {count}.")

        positions = np.arange(len(table))
        self._as_read = Rows(encoder, encoded.values, encoded.gaps, encoded.names, positions, table, are_counted=True)
        order = self._as_read.shuffled
        self._sample = encoded.values[order[with_values[order]][: self._as_read.affordable(tuning.SAMPLE_ROWS)]]
        structure = find_structure(
            table, choices, self._columns, encoder, encoded, _one_class(table, choices, with_values)
        )
        self._is_log = structure.is_log
        self.encoding = Encoding(
            encoder, structure, self._missing_codes(tuning.UNLABELLED_MISSING_CODE), choices.missing
        )
        self.rows = self.encoding.without_missing_codes(self._as_read)
        self.times = self.encoding.times(table)
        self.usable: Bools = self.encoding.usable(encoded)
        self.shuffled: Ints = order[self.usable[order]]

    @cached_property
    def series(self) -> list[Rows]:
        """Each series of a log that is long enough to show its rhythm, in order of time."""
        rows = replace(self.rows.at(np.flatnonzero(self.usable)), are_counted=False)
        sources = self.encoding.sources(rows).values() if self.encoding.structure.is_log else ()
        long = [places for places in sources if len(places) >= FEWEST_IN_A_LOG]
        return [self.encoding.as_series(rows.take(places), self.times, both_ways=True) for places in long]

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        encoder = self.encoding.encoder
        structure = self.encoding.structure
        numbers = [column.name for column in self._columns if column.role == "number"]
        return (
            *self.table.notes,
            *left_out_warnings(self._columns, structure.clock),
            *structure.notices(encoder, self.choices),
            *UnreadCells().add(self.table, numbers, structure.clock).notices(),
            *missing_code_warnings(self.encoding.missing_codes, self._as_read.values, encoder, self.table.row_numbers),
            *self._possible_missing_codes(),
            *unit_warnings(self.rows.values, encoder),
        )

    def _missing_codes(self, least_share: float) -> list[tuple[int, float]]:
        encoder = self._as_read.encoder
        found = table_missing_codes(self._sample, encoder.is_number, encoder.has_words, least_share)
        return without_states(found, self._sample, encoder.is_number) if self._is_log else found

    def _possible_missing_codes(self) -> list[Notice]:
        """Wild values that are repeated, but too rare to be taken for blanks: they may be the very faults."""
        notices = []
        for column, value in sorted(set(self._missing_codes(0)) - set(self.encoding.missing_codes))[:_NAMED_CODES]:
            name = self.rows.name(column)
            rows = counted(int(np.sum(self.rows.values[:, column] == value)), "row")
            text = f"“{name}” is {value:.10g} in {rows}, far from all its other values."
            notices.append(Notice(f"{text} If it only stands for a blank, say so.", "missing_markers", columns=[name]))
        return notices


def _one_class(table: Table, choices: Choices, rows: Bools) -> Bools:
    """Those of the `rows` in the largest class, if it is most of them. Rows that come class by class are no log."""
    largest = tuple(count.name for count in read_labels(table, choices).classes[:1])
    members = rows & read_labels(table, replace(choices, targets=largest)).is_target
    return members if 2 * members.sum() > rows.sum() else rows
