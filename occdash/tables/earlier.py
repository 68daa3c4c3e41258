"""A table as earlier releases may have read it. They knew fewer footers, encodings and merged cells."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from occdash.errors import InputError
from occdash.tables.reading import read_table
from occdash.tables.table import ReadOptions, Table, numbered


def earlier_readings(table: Table, path: Path | None) -> Iterator[Table]:
    """The `table` itself, and then each other way to read its file."""
    yield table
    if path is None:
        return
    with suppress(ValueError, LookupError):  # A file of another format has no such reading.
        yield _line_for_line(table, path)
    with suppress(InputError):
        yield read_table(path, ReadOptions(encoding="cp1252"))


def _line_for_line(table: Table, path: Path) -> Table:
    """Every line below the header as a row, with nothing filled in or set aside."""
    found = table.detected
    above = (found.skip_rows or 0) + bool(found.header)
    if found.sheet is not None:
        from python_calamine import CalamineWorkbook

        sheet = CalamineWorkbook.from_path(path).get_sheet_by_name(found.sheet, load_merged_cells=False)
        cells = pd.DataFrame(sheet.to_python(skip_empty_area=False)[above:], dtype=object)
    else:
        cells = pd.read_csv(
            path,
            sep=found.separator or ",",
            names=range(len(table.columns)),
            skiprows=above,
            dtype=object,
            keep_default_na=False,
            skip_blank_lines=False,
            encoding=found.encoding,
        )
    return replace(table, frame=numbered(cells.set_axis(table.columns, axis=1)))
