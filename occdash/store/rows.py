"""A table's rows with their verdicts, kept so that a page of a million can be found without reading them all.

What is sorted and counted is in arrays that are mapped from disk. The text of each row is in SQLite.
"""

import json
import os
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

from occdash.arrays import Ints
from occdash.store.documents import understanding
from occdash.store.kinds import STORED
from occdash.store.writing import replacing

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE rows (position INTEGER PRIMARY KEY, number INTEGER, cells TEXT, note TEXT, details TEXT);
    CREATE TABLE normal_rows (number INTEGER PRIMARY KEY, cells TEXT);
"""


def folded(text: str) -> str:
    """The same for texts that differ in letter case, or in how an accent is encoded."""
    return unicodedata.normalize("NFC", text.casefold())


def read_only_address(path: PurePath) -> str:
    """For SQLite, which takes no host. So the server of a Windows share goes into the path: file:////server/share."""
    text = path.as_posix()
    return f"file://{'' if text.startswith('/') else '/'}{quote(os.fsencode(text), safe='/:')}?mode=ro&immutable=1"


@dataclass(frozen=True, slots=True)
class Row:
    """`odd` pairs a column's position with what is usual there. `alike` are the numbers of the nearest normal rows."""

    number: int
    cells: Sequence[str]
    note: str = ""
    odd: Sequence[tuple[int, str]] = ()
    alike: Sequence[int] = ()


class RowWriter:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._rows = database, 0

    def add(self, rows: Sequence[Row]) -> None:
        records = (
            (position, row.number, _encode(row.cells), row.note, _encode([row.odd, row.alike]))
            for position, row in enumerate(rows, self._rows)
        )
        self._database.executemany("INSERT INTO rows VALUES (?, ?, ?, ?, ?)", records)
        self._rows += len(rows)

    def add_normal(self, rows: Iterable[Row]) -> None:
        records = ((row.number, _encode(row.cells)) for row in rows)
        self._database.executemany("INSERT INTO normal_rows VALUES (?, ?)", records)


@dataclass(frozen=True)
class RowStore:
    """Rows go by their position from 0. The store is whole once the job whose folder it shares is done."""

    folder: Path

    @contextmanager
    def writing(self) -> Iterator[RowWriter]:
        partial = self.folder / ".rows.db"
        try:
            with closing(sqlite3.connect(partial)) as database:
                database.executescript(_SCHEMA)
                yield RowWriter(database)
                database.commit()
            partial.replace(self.folder / "rows.db")
        finally:
            partial.unlink(missing_ok=True)

    def save_arrays(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        for name, array in arrays.items():
            with replacing(self.folder / f"{name}.npy", STORED) as file:
                np.save(file, array, allow_pickle=False)

    def array(self, name: str) -> NDArray[Any]:
        with understanding("table of scores"):
            return np.asarray(np.load(self.folder / f"{name}.npy", mmap_mode="r", allow_pickle=False))

    def rows(self, positions: Ints | Sequence[int]) -> list[Row]:
        """In the order that they are asked for."""
        query = "SELECT number, cells, note, details FROM json_each(?) JOIN rows ON position = value ORDER BY key"
        with self._reading() as database:
            found = database.execute(query, [_encode(np.asarray(positions).tolist())])
            return [Row(number, json.loads(cells), note, *json.loads(more)) for number, cells, note, more in found]

    def normal_rows(self, numbers: Sequence[int]) -> list[Row]:
        query = "SELECT number, cells FROM json_each(?) JOIN normal_rows ON number = value ORDER BY key"
        with self._reading() as database:
            return [Row(number, json.loads(cells)) for number, cells in database.execute(query, [_encode(numbers)])]

    def holding(self, text: str) -> Ints:
        """The positions of the rows in which a cell holds this text, whatever the case of its letters."""
        wanted = folded(_encode(text)[1:-1])
        # SQLite's own function is far quicker, but knows only the letters of ASCII.
        query = f"SELECT position FROM rows WHERE instr({'lower' if text.isascii() else 'folded'}(cells), ?)"
        with self._reading() as database:
            database.create_function("folded", 1, folded, deterministic=True)
            return np.fromiter((row[0] for row in database.execute(query, [wanted])), dtype=np.int64)

    def column(self, position: int) -> list[str]:
        query = "SELECT json_extract(cells, ?) FROM rows ORDER BY position"
        with self._reading() as database:
            return [row[0] for row in database.execute(query, [f"$[{position}]"])]

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        address = read_only_address((self.folder / "rows.db").resolve())
        with understanding("table of rows"), closing(sqlite3.connect(address, uri=True)) as database:
            yield database
