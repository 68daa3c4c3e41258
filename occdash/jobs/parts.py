"""A table's rows, some at a time, each with its cells as the file writes them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np

from occdash.arrays import Ints
from occdash.store.rows import Row
from occdash.tables.export import spelt_cells
from occdash.tables.reading import Chunk
from occdash.tables.table import Table


@dataclass(frozen=True, eq=False)
class Part:
    table: Table
    cells: list[list[str]]

    @classmethod
    def of(cls, chunk: Chunk) -> Self:
        frame = chunk.as_written
        cells = frame.to_numpy(dtype=object) if chunk.block else spelt_cells(frame, chunk.table.decimal)
        return cls(chunk.table, cells.tolist())

    def only(self, numbers: Ints) -> Self:
        kept = np.isin(self.table.row_numbers, numbers)
        return type(self)(self.table.take(kept), list(compress(self.cells, kept)))


def rows_like(model: Table, chunks: Iterable[Chunk], numbers: Ints) -> Iterator[Row]:
    """The rows with these numbers, in the columns of the table `model`. One that they lack is blank."""
    for chunk in chunks:
        if np.isin(chunk.table.row_numbers, numbers).any():
            part = Part.of(chunk).only(numbers)
            found = [
                None if name is None else part.table.position(name) for name in map(part.table.lookup, model.columns)
            ]
            for number, cells in zip(part.table.row_numbers.tolist(), part.cells, strict=True):
                yield Row(number, ["" if at is None else cells[at] for at in found])
