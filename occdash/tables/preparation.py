"""From a table and the user's choices to a problem."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from occdash.arrays import Bools, Ints, rows_of
from occdash.errors import InputError
from occdash.limits import Limits
from occdash.notices import Notice, joined
from occdash.tables.choices import Choices
from occdash.tables.columns.encoder import Encoded, Encoder, fit_encoder
from occdash.tables.columns.labels import (
    Labels,
    check_targets,
    is_label_name,
    misspelt_targets,
    read_labels,
    suggest_label,
)
from occdash.tables.columns.roles import DROPPED, FEATURE_ROLES, ColumnRole, assign_roles, find_gaps
from occdash.tables.columns.time_column import Clock
from occdash.tables.columns.two_units import unit_warnings
from occdash.tables.columns.wild_values import table_missing_codes, without_states
from occdash.tables.pitfalls import MAX_CHECKED_ROWS, data_warnings, missing_code_warnings, totals_row
from occdash.tables.problem import Problem
from occdash.tables.structure import Structure, find_structure
from occdash.tables.table import Table, counted, listed
from occdash.tables.unread import UnreadCells


@dataclass(frozen=True, eq=False, repr=False)
class Prepared:
    """A problem, and what ties it to its table.

    `target_rows` and `outlier_rows` are row numbers, and `encoded` has all of the table's rows.
    """

    table: Table
    problem: Problem
    choices: Choices
    columns: tuple[ColumnRole, ...]
    encoder: Encoder
    target_names: tuple[str, ...]
    outlier_names: tuple[str, ...]
    target_rows: Ints
    outlier_rows: Ints
    encoded: Encoded
    structure: Structure
    unlabelled: Table
    warnings: tuple[str, ...]

    def positions(self, row_numbers: Ints) -> Ints:
        return self.table.row_numbers.searchsorted(row_numbers)

    @cached_property
    def missing_codes(self) -> list[tuple[int, float]]:
        """The checked column and the value of each number that stands for a blank in the normal rows."""
        values = rows_of(self.encoded.values, self.positions(self.target_rows[:MAX_CHECKED_ROWS]))
        found = table_missing_codes(values, self.encoder.is_number, self.encoder.has_words, 0)
        return without_states(found, values, self.encoder.is_number) if self.structure.is_log else found

    @cached_property
    def cell_warnings(self) -> tuple[str, ...]:
        """Of unread cells, missing-value codes and units. They quote cells, so a shared link must not show them."""
        numeric = (column.name for column in self.columns if column.role == "number")
        unread = UnreadCells().add(self.table, numeric, self.structure.clock).notices()
        values = rows_of(self.encoded.values, self.positions(self.target_rows))
        missing_codes = missing_code_warnings(self.missing_codes, values, self.encoder, self.target_rows)
        return (*unread, *missing_codes, *unit_warnings(values, self.encoder))


def prepare(table: Table, choices: Choices, limits: Limits | None = None) -> Prepared:
    limits = limits or Limits.from_environment()
    labels = read_labels(table, choices)
    check_targets(labels, choices)
    _check_targets_left(int(labels.is_target.sum()), "", limits)
    columns, encoder, encoded = encode_table(table, choices, labels.labelled, limits)
    dropping = choices.missing == "drop"
    usable, features = encoder.usable(encoded.values, choices.missing), encoder.expand(encoded.values)
    targets, outliers = (np.flatnonzero(rows & usable) for rows in (labels.is_target, labels.is_outlier))
    removal = _removal(table, labels, columns, usable, dropping)
    if not dropping and (total := totals_row(features[:, encoder.categories < 0], targets)) is not None:
        removal += f" Row {table.row_numbers[total]:,} holds the totals of the other rows, so it is left out."
        targets = targets[targets != total]
    _check_targets_left(len(targets), removal, limits)

    problem = Problem(rows_of(features, targets), features[outliers], table.name, encoder.categories)
    normal = np.isin(np.arange(len(table)), targets)
    structure = find_structure(table, choices, columns, encoder, encoded, normal)
    warnings = [
        *table.notes,
        *left_out_warnings(columns, structure.clock),
        removal.strip(),
        *_label_warnings(table, choices, labels, columns),
    ]
    warnings += structure.notices(encoder, choices)
    return Prepared(
        table=table,
        problem=problem,
        choices=choices,
        columns=columns,
        encoder=encoder,
        target_names=labels.names(target=True),
        outlier_names=labels.names(target=False),
        target_rows=table.row_numbers[targets],
        outlier_rows=table.row_numbers[outliers],
        encoded=encoded,
        structure=structure,
        unlabelled=table.take(labels.unlabelled),
        warnings=(*filter(None, warnings), *data_warnings(problem, encoder)),
    )


def encode_table(
    table: Table, choices: Choices, rows: Bools, limits: Limits
) -> tuple[tuple[ColumnRole, ...], Encoder, Encoded]:
    """Each column's role, an encoder that knows the categories in `rows`, and the whole table as numbers."""
    columns = assign_roles(table, choices, rows)
    if not any(column.role in FEATURE_ROLES for column in columns):
        raise InputError(joined("No column is left to use as a feature.", *left_out_warnings(columns)))
    if choices.missing == "drop":
        rows = rows & ~find_gaps(table, columns).any(axis=1)
    encoder = fit_encoder(table, columns, rows)
    limits.check_features(encoder.features)
    limits.check_cells(len(table), encoder.features)
    return columns, encoder, encoder.encode(table)


def _check_targets_left(count: int, cause: str, limits: Limits) -> None:
    if count < limits.min_targets:
        raise InputError(
            f"At least {limits.min_targets} normal rows are needed, and there are {count}. {cause}".strip()
        )


def left_out_warnings(columns: tuple[ColumnRole, ...], clock: Clock | None = None) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for column in columns:
        if column.role == "left out" and column.reason != DROPPED and column.name != (clock and clock.column):
            by_reason.setdefault("too empty" if "% empty" in column.reason else column.reason, []).append(column.name)
    parts = [f"{listed(names)} ({reason})" for reason, names in by_reason.items()]
    text = f"Left out: {'; '.join(parts)}. To use such a column, keep it."
    return [Notice(text, "keep", columns=chain(*by_reason.values()))] if parts else []


def _removal(table: Table, labels: Labels, columns: tuple[ColumnRole, ...], usable: Bools, dropping: bool) -> str:
    removed = labels.labelled & ~usable
    if not removed.any():
        return ""
    counts = find_gaps(table, columns)[removed].sum(axis=0)
    worst = [table.columns[position] for position in np.argsort(-counts, kind="stable") if counts[position]]
    outliers = int((removed & labels.is_outlier).sum())
    among = f" ({counted(outliers, 'outlier')} among them)" if outliers else ""
    where = f" in {listed(worst, most=3)}" if worst else ""
    cause = f"a missing, infinite or unreadable value{where}" if dropping else "no value in any column that is used"
    return f"Removed {counted(int(removed.sum()), 'row')}{among} with {cause}."


def _label_warnings(table: Table, choices: Choices, labels: Labels, columns: tuple[ColumnRole, ...]) -> Iterator[str]:
    if unlabelled := int(labels.unlabelled.sum()):
        text = f"Set aside {counted(unlabelled, 'row')} with an empty label, as neither targets nor outliers."
        yield Notice(text, kind="unlabelled")
    if names := misspelt_targets(labels):
        yield Notice(
            f"Rows labelled {listed(names)} count as outliers. If that is a misspelt target, add it.", "target"
        )
    label = suggest_label(table) if choices.label is None else None
    if label is not None and is_label_name(label) and columns[table.position(label)].role in FEATURE_ROLES:
        text = f"“{label}” looks like a label, but every row counts as normal, since no label was chosen."
        yield Notice(text, "label", columns=[label])
