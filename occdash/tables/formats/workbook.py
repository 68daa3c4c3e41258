"""Spreadsheets: xlsx, and the xls and ods that the same library reads."""

import re
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from statistics import median_low
from typing import IO

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from occdash.errors import InputError
from occdash.limits import Limits
from occdash.notices import Notice
from occdash.tables.cells import SAMPLE_ROWS, cell_text
from occdash.tables.formats.dialect import Rows, detect_decimal
from occdash.tables.formats.layout import find_layout, footer_length, footer_notes, name_columns
from occdash.tables.table import EmptySheet, ReadOptions, Table, listed, numbered, unsettled_table

_Range = tuple[tuple[int, int], tuple[int, int]]  # the row and column of two corners


def read_workbook(file: IO[bytes], options: ReadOptions, limits: Limits, like: str | None) -> Table:
    """The sheet that `options` names, or else the visible one with the most cells."""
    if zipfile.is_zipfile(file):
        _check_size(file, limits)
    file.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(file)
    except CalamineError as error:
        # An encrypted xlsx is wrapped in the container of the old xls, and is taken for a damaged one of those.
        file.seek(0)
        if not isinstance(error, PasswordError) and "EncryptedPackage".encode("utf-16-le") not in file.read():
            raise
        raise InputError("The workbook is protected by a password. Save a copy without one.") from error
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in worksheets)
    if options.sheet is None:
        candidates = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
    elif not (candidates := [name for name in names if name.casefold() == options.sheet.casefold()]):
        raise InputError(f"There is no sheet “{options.sheet}”. The workbook has {listed(names)}.")
    sheet, merged = max((_sheet(book, name) for name in candidates), key=lambda found: found[0].height * found[0].width)
    if not sheet.height:
        raise EmptySheet(sheet.name, names)
    limits.check_cells(sheet.total_height, sheet.total_width)

    grid = sheet.to_python(skip_empty_area=False)
    # The sample must reach below any settings, which fill fewer cells than the last rows do.
    usual = median_low([filled for row in grid[-SAMPLE_ROWS // 5 :] if (filled := len(row) - row.count(""))] or [0])
    top = options.skip_rows or next(line for line, row in enumerate(grid) if len(row) - row.count("") >= usual)
    sample = grid[: top + SAMPLE_ROWS]
    layout = find_layout(_texts(sample), options)
    # Only numbers stored as text have a decimal mark.
    texts = [[cell if isinstance(cell, str) else "" for cell in row] for row in sample[layout.start :]]
    decimal = options.decimal or detect_decimal(texts, None, like)
    # A cell that is merged over several rows holds for them all.
    for (top, left), (bottom, _) in merged:
        if top >= layout.start and top < len(grid) and left < len(grid[top]):
            for row in grid[top + 1 : bottom + 1]:
                row[left] = grid[top][left]
    body = grid[layout.start :]
    end = next((end for end in range(len(body), 0, -1) if any(map(cell_text, body[end - 1]))), 0)
    last = _texts(body[max(end - SAMPLE_ROWS, 0) : end])
    footer = last[len(last) - footer_length(last, layout.sample, layout.heading) :]
    firsts = {row[0] for row in layout.heading}
    rows = [[] if row[0] in firsts and _texts([row])[0] in layout.heading else row for row in body[: end - len(footer)]]
    cells = numbered(pd.DataFrame(rows, dtype=object).reindex(columns=range(layout.width)))
    frame = name_columns(cells.mask(cells.isna() | (cells == "")).infer_objects(), layout)
    notes: list[str] = (
        [Notice(f"Read the largest of the sheets, “{sheet.name}”. You can pick another.", "sheet")]
        if len(candidates) > 1
        else []
    )
    detected = ReadOptions(decimal=decimal, header=layout.header, skip_rows=layout.skip_rows, sheet=sheet.name)
    notes += [*layout.notes, *footer_notes(footer)]
    return replace(
        unsettled_table(frame),
        detected=detected,
        sheets=names,
        notes=tuple(notes),
        aliases=layout.aliases,
        units=layout.units,
        named=layout.header,
        from_excel=True,
    )


def _sheet(book: CalamineWorkbook, name: str) -> tuple[CalamineSheet, Sequence[_Range]]:
    """A sheet and its merged cells, which the library cannot tell for ods."""
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False), ()
    return sheet, sheet.merged_cell_ranges or ()


def _texts(rows: Sequence[Sequence[object]]) -> Rows:
    return [[cell_text(cell) for cell in row] for row in rows]


def _check_size(file: IO[bytes], limits: Limits) -> None:
    """A sheet is laid out in memory as a full grid, so one cell in a far corner is as costly as a bomb."""
    with zipfile.ZipFile(file) as archive:
        limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                rows = columns = 0
                with archive.open(name) as member:
                    while block := member.read(2**22):
                        # A cell that closes at once has only a format.
                        for letters, row in re.findall(rb'c r="([A-Z]+)(\d+)"[^>/]*>', block):
                            rows, columns = max(rows, int(row)), max(columns, _column_number(letters))
                limits.check_cells(rows, columns)


@cache
def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))
