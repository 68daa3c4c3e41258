"""A file whose rows can be written again in another order, with their cells as it has them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from occdash.arrays import Ints
from occdash.limits import Limits
from occdash.tables.reading import CHUNK_CELLS, Chunk, read_chunks
from occdash.tables.table import ReadOptions, numbered


class ReorderableFile:
    """Holds the whole `table`, and the text of each row where the file is delimited text."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        limits, frames, self._records, rows = Limits.from_environment(), [], list[str](), 0
        for chunk in read_chunks(path, options, limits):
            limits.check_cells(rows := rows + len(chunk.table), len(chunk.table.columns))
            frames.append(chunk.table.frame)
            self._records += chunk.block.records if chunk.block else []
        self.table, self._block = replace(chunk.table, frame=pd.concat(frames)), chunk.block
        if self._records:
            self._records[-1] = self._records[-1].removesuffix("\n") + "\n"

    def chunks(self, order: Ints) -> Iterator[tuple[Ints, Chunk]]:
        """The rows at the positions `order`, some at a time, each time with their positions."""
        size = CHUNK_CELLS // len(self.table.columns) + 1
        for start in range(0, len(order), size):
            rows = order[start : start + size]
            block = self._block and replace(self._block, records=[self._records[row] for row in rows.tolist()], first=1)
            yield rows, Chunk(replace(self.table, frame=numbered(self.table.frame.take(rows))), block)
