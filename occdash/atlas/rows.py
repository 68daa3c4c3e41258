"""All the rows behind a problem, as the atlas read them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats
from occdash.atlas.atlas import Entry, Identity
from occdash.atlas.sources import prepared_of, problem_of
from occdash.errors import InputError
from occdash.tables.catalogue.listing import source_named
from occdash.tables.catalogue.loading import load
from occdash.tables.problem import Problem


@dataclass(frozen=True, eq=False, repr=False)
class ProblemRows:
    """What `load_problem` returns.

    Attributes
    ----------
    targets, outliers : arrays (rows, features), unscaled, with NaN for a blank. A category is 0/1 features.
    frame : the same rows in the source's order, under its column names, and the column `label`: 1 for an outlier.
    credit, licence, url : whose data it is, the terms that are stated at its address, and that address.
    """

    id: str
    name: str
    targets: Floats
    outliers: Floats
    frame: pd.DataFrame
    label: str
    credit: str
    licence: str
    url: str

    def __repr__(self) -> str:
        sizes = f"{len(self.targets):,} targets, {len(self.outliers):,} outliers, {self.targets.shape[1]:,} features"
        facts = {"Credit": self.credit, "Terms": self.licence, "From": self.url}
        return "\n".join([f"{self.name} ({self.id}): {sizes}", *(f"{key}: {it}" for key, it in facts.items() if it)])


def rows_of(entry: Identity, data_dir: Path | None) -> ProblemRows:
    problem, frame, is_outlier = (_own if entry.recipe else _public)(entry, data_dir)
    if isinstance(entry, Entry):
        check_sizes(entry, problem)
    label = "outlier"
    while label in frame.columns:
        label += "_"
    frame = pd.concat([frame, pd.Series(is_outlier.astype(int), name=label)], axis=1)
    about = entry.credit, entry.licence, entry.url
    return ProblemRows(entry.id, entry.name, problem.targets, problem.outliers, frame, label, *about)


def check_sizes(entry: Entry, problem: Problem) -> None:
    now = len(problem.targets), len(problem.outliers), problem.features
    if now != (then := (entry.profile.targets, entry.profile.outliers, entry.profile.features)):
        raise InputError(
            f"The table of {entry.id} is not the one that the atlas was built from: its targets, outliers and "
            f"features number {now}, and were {then}. Build the atlas again."
        )


def _public(entry: Identity, data_dir: Path | None) -> tuple[Problem, pd.DataFrame, Bools]:
    if not entry.source:
        problem_of(entry)  # which says why there are no rows
    table = load(source_named(entry.source), data_dir, entry.keeps_blanks)
    return table.problem(entry.target), table.frame, table.classes != entry.target


def _own(entry: Identity, data_dir: Path | None) -> tuple[Problem, pd.DataFrame, Bools]:
    prepared = prepared_of(entry, data_dir)
    table = prepared.table
    is_target, is_outlier = (np.isin(table.row_numbers, rows) for rows in (prepared.target_rows, prepared.outlier_rows))
    columns = {
        column.name: table.numbers[:, table.position(column.name)]
        if column.role == "number"
        else table.cells(column.name)
        for column in prepared.encoder.columns
    }
    used = is_target | is_outlier
    return prepared.problem, pd.DataFrame(columns)[used].reset_index(drop=True), is_outlier[used]
