"""What the user sees of a table before anything runs."""

from dataclasses import asdict, dataclass, field

import numpy as np

from occdash.arrays import Json
from occdash.errors import InputError
from occdash.limits import Limits
from occdash.tables.cells import cell_text
from occdash.tables.choices import Choices
from occdash.tables.columns.labels import MAX_CLASSES, ClassCount, read_labels
from occdash.tables.columns.roles import ColumnRole, assign_roles
from occdash.tables.preparation import prepare
from occdash.tables.table import ReadOptions, Table

HEAD_ROWS = 6
_LONGEST_CELL = 80


@dataclass(frozen=True)
class Preview:
    """`classes` are the largest of `class_count`. `refusal` says why these choices make no problem, if they do not.

    `targets` and `outliers` are the problem's, and 0 where it is refused.
    """

    rows: int
    head: tuple[tuple[str, ...], ...]
    columns: tuple[ColumnRole, ...]
    classes: tuple[ClassCount, ...]
    class_count: int
    unlabelled: int
    detected: ReadOptions
    sheets: tuple[str, ...]
    warnings: tuple[str, ...]
    refusal: str | None
    targets: int
    outliers: int
    units: dict[str, str] = field(default_factory=dict)
    structure: Json = field(default_factory=dict)  # as `Structure.named` gives it

    def to_json(self) -> Json:
        return asdict(self)


def preview(table: Table, choices: Choices, limits: Limits | None = None) -> Preview:
    """Raises InputError only where `choices` names a column that the table lacks, or one column for two roles."""
    labels, structure = read_labels(table, choices), Json()
    try:
        prepared = prepare(table, choices, limits)
        structure = prepared.structure.named(prepared.encoder)
        problem, columns, warnings, refusal = (
            prepared.problem,
            prepared.columns,
            (*prepared.warnings, *prepared.cell_warnings),
            None,
        )
    except InputError as error:
        problem, columns, warnings, refusal = (
            None,
            assign_roles(table, choices, labels.labelled),
            table.notes,
            str(error),
        )
    head = table.frame.iloc[np.flatnonzero(~table.empty)[:HEAD_ROWS]].to_numpy(dtype=object)
    return Preview(
        rows=int((~table.empty).sum()),
        head=tuple(tuple(cell_text(cell)[:_LONGEST_CELL] for cell in row) for row in head),
        columns=columns,
        classes=labels.classes[: 4 * MAX_CLASSES],
        class_count=len(labels.classes),
        unlabelled=int(labels.unlabelled.sum()),
        detected=table.detected,
        sheets=table.sheets,
        warnings=warnings,
        refusal=refusal,
        targets=len(problem.targets) if problem else 0,
        outliers=len(problem.outliers) if problem else 0,
        units=dict(table.units),
        structure=structure,
    )
