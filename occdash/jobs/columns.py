"""What the page needs to know of a table's columns, gathered from its chunks: how to sort, show and write them."""

import io

import numpy as np
import pandas as pd

from occdash.arrays import Floats, Json
from occdash.jobs.parts import Part
from occdash.scoring.scorer.reasons import Reason
from occdash.scoring.verdicts import Judged
from occdash.tables.choices import Choices
from occdash.tables.export import write_csv
from occdash.tables.table import Table

_MOST_LEADING = 2
_SEPARATORS = (",", ";", "\t", "|")


def positions_of(judged: Judged) -> dict[str, int]:
    """Where the table has each column that is checked, by the name that reasons give it."""
    found = {column.name: judged.table.lookup(column.name) for column in judged.encoding.encoder.checked}
    return {name: judged.table.position(own) for name, own in found.items() if own is not None}


def leading_columns(judged: Judged, choices: Choices) -> list[int]:
    """The columns by which a person knows a row: the first few that are no features, the time and group among them."""
    table, encoder = judged.table, judged.encoding.encoder
    others = {*encoder.match(table), *(table.lookup(name) for name in (choices.label, *choices.drop) if name)}
    structure = judged.encoding.structure.named(encoder)
    named = [table.lookup(name) for name in (structure["time"], structure["group"]) if name]
    names = dict.fromkeys([*named, *(name for name in table.columns if name not in others)])
    return sorted(table.position(name) for name in list(filter(None, names))[:_MOST_LEADING])


def usual_values(judged: Judged) -> list[str]:
    """For each of the table's columns, what the normal rows have there. Nothing for one that is not judged."""
    columns = positions_of(judged)
    usual = {columns[name]: text for name, text in judged.usual().items()}
    return [usual.get(position, "") for position in range(len(judged.table.columns))]


def odd_cells(table: Table, reason: Reason) -> list[tuple[int, str]]:
    """The position in the table of each column that a reason blames, with what is usual there."""
    found = ((table.lookup(cell.column), cell.usual) for cell in reason.cells)
    return [(table.position(name), _briefly(usual)) for name, usual in found if name is not None]


def _briefly(usual: str) -> str:
    """For a table's column that is headed “Usual”."""
    return usual.removeprefix("it is ").removeprefix("usually ")


class ColumnSurvey:
    """The first part, `table`, decides which columns are text."""

    def __init__(self, table: Table) -> None:
        self.table = table
        words = (np.isnan(table.numbers) & ~table.missing).sum(axis=0)
        self._texts: dict[int, list[str]] = {
            at: [] for at in np.flatnonzero(2 * words > (~table.missing).sum(axis=0)).tolist()
        }
        self._numbers: list[Floats] = []
        self._guarded: dict[str, None] = {}

    def add(self, part: Part) -> None:
        self._numbers.append(part.table.numbers.T)
        for at, texts in self._texts.items():
            texts += [row[at].casefold() for row in part.cells]
        for at, (name, dtype) in enumerate(part.table.frame.dtypes.items()):
            written = [] if dtype.kind in "iuf" else list({row[at] for row in part.cells})
            if name not in self._guarded and write_csv(pd.DataFrame({name: written}), io.StringIO()):
                self._guarded[name] = None

    def values(self) -> Floats:
        """(columns, rows), to sort and draw by. A text is given by its place in alphabetical order."""
        values = np.ascontiguousarray(np.concatenate(self._numbers, axis=1))
        for at, texts in self._texts.items():
            places, distinct = pd.factorize(np.array(texts, dtype=object), sort=True)
            values[at] = np.where((distinct == "")[places], np.nan, places)
        return values

    def to_json(self) -> Json:
        detected = self.table.detected
        separator = detected.separator if detected.separator in _SEPARATORS else ";" if detected.decimal == "," else ","
        return {
            "columns": self.table.columns,
            "numeric": [at for at in range(len(self.table.columns)) if at not in self._texts],
            "guarded": list(self._guarded),
            "separator": separator,
            "decimal": self.table.decimal,
            # Excel takes UTF-8 without this mark for the old encoding.
            "byte_order_mark": self.table.from_excel,
        }
