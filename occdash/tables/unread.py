"""Cells among numbers or times that hold something else. None may pass for a blank without a word."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from occdash.arrays import Bools
from occdash.notices import Notice
from occdash.tables.cells import cell_text
from occdash.tables.columns.time_column import Clock
from occdash.tables.table import Table, counted, listed

_SHOWN_CELLS = 3
_NAMED_COLUMNS = 5


class UnreadCells:
    """Counts `Table.unread` over one table or its chunks. The notices quote cells, so no shared link may show them."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, dict[str, int]] = {}
        self._clock = ""

    def add(self, table: Table, columns: Iterable[str], clock: Clock | None = None) -> "UnreadCells":
        """`columns` are those of the table that are used as numbers."""
        has_any = np.asarray(table.unread.any(axis=0))
        for name in columns:
            if has_any[position := table.position(name)]:
                self._count(table, name, table.unread[:, position])
        if clock and (found := table.lookup(clock.column)) and (unread := clock.unread(table)).any():
            self._clock = found
            self._count(table, found, unread)
        return self

    def _count(self, table: Table, name: str, unread: Bools) -> None:
        rows, examples = np.flatnonzero(unread), self._examples.setdefault(name, {})
        self._counts[name] += len(rows)
        for cell, number in zip(table.cells(name)[rows[:100]], table.row_numbers[rows], strict=False):
            if len(examples) < _SHOWN_CELLS:
                examples.setdefault(cell_text(cell), int(number))

    def notices(self) -> list[Notice]:
        names = [name for name, _ in self._counts.most_common()]
        notices = [self._notice(name) for name in names[:_NAMED_COLUMNS]]
        if others := names[_NAMED_COLUMNS:]:
            text = f"{counted(sum(self._counts[name] for name in others), 'more cell')} in {listed(others)}"
            notices.append(Notice(f"{text} could not be read.", columns=others, kind="unread"))
        return notices

    def _notice(self, name: str) -> Notice:
        shown = ", ".join(f"{listed([text])} in row {row:,}" for text, row in self._examples[name].items())
        more = " and more" * (self._counts[name] > len(self._examples[name]))
        kind, then = ("time", " Such a row stays beside the row before.") if name == self._clock else ("number", "")
        return Notice(
            f"{counted(self._counts[name], 'cell')} of “{name}” could not be read as a {kind}: {shown}{more}.{then} "
            "If such text stands for a blank, say so.",
            "missing_markers",
            columns=[name],
            kind="unread",
        )
