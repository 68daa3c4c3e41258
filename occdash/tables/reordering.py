"""A file whose rows can be written again in another order, with their cells as it has them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from occdash.arrays import Ints
from occdash.tables.reading import CHUNK_CELLS, Chunk, read_whole
from occdash.tables.table import ReadOptions, numbered


class ReorderableFile:
    """Holds the whole `table`, and the text of each row where the file is delimited text."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        whole = read_whole(path, options)
        self.table, self._block = whole.table, whole.block
        self._records = whole.block.records if whole.block else []
        if self._records:
            self._records[-1] = self._records[-1].removesuffix("\n") + "\n"

    def chunks(self, order: Ints) -> Iterator[tuple[Ints, Chunk]]:
        """The rows at the positions `order`, some at a time, each time with their positions."""
        size = CHUNK_CELLS // len(self.table.columns) + 1
        for start in range(0, len(order), size):
            rows = order[start : start + size]
            block = self._block and replace(self._block, records=[self._records[row] for row in rows.tolist()], first=1)
            yield rows, Chunk(replace(self.table, frame=numbered(self.table.frame.take(rows)), aside=()), block)
