"""CSV, TSV and their kin, plain or gzipped."""

import codecs
import gzip
import io
import math
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import charset_normalizer
import pandas as pd

from occdash.data.formats.dialect import Rows, detect_decimal, detect_separator, is_number, split_lines
from occdash.data.formats.layout import SAMPLE_ROWS, Layout, find_layout, name_columns, too_many_cells
from occdash.data.table import SEPARATORS, ReadOptions
from occdash.errors import InputError
from occdash.limits import Limits

_BLOCK_BYTES = 2**20
_SAMPLE_CHARACTERS = 2**17
_MIN_SAMPLE_ROWS = 8
_LONGEST_LINE = 2**22
_ENCODINGS = ["utf_8", "cp1252", "utf_16"]
_EMPTY_CELLS = ["", "NA", "NaN", "nan", "N/A", "#N/A", "null", "NULL", "?"]


@dataclass(frozen=True)
class TextFile:
    """A text file whose encoding is known. `lines` is an upper bound; `ending` follows the last line break."""

    path: Path
    encoding: str
    lines: int
    ending: str

    @contextmanager
    def open(self) -> Iterator[io.TextIOWrapper]:
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        try:
            with io.TextIOWrapper(_open_bytes(self.path), encoding=encoding) as stream:
                yield stream
        except UnicodeError as error:
            raise InputError(
                f"Part of the file is not {self.encoding} text. Save it as UTF-8, or name its encoding (--encoding)."
            ) from error

    def first_lines(self, skip_rows: int = 0) -> list[str]:
        lines, size = list[str](), 0
        with self.open() as stream:
            while len(lines) < skip_rows + (SAMPLE_ROWS if size < _SAMPLE_CHARACTERS else _MIN_SAMPLE_ROWS):
                if not (line := stream.readline(_LONGEST_LINE)):
                    break
                if len(line) == _LONGEST_LINE:
                    raise InputError(f"Line {len(lines) + 1} has millions of characters, too many for a table's row.")
                lines.append(line)
                size += len(line)
        if re.search(r"[\0-\x08]", "".join(lines)):
            raise _not_text()
        return lines


def open_text(path: Path, encoding: str | None, limits: Limits) -> TextFile:
    """Measure the file and find its encoding, without holding it in memory."""
    size = lines = 0
    sample = ending = b""
    with _open_bytes(path) as stream:
        while block := stream.read(_BLOCK_BYTES):
            # The sample is the first block that tells encodings apart, and must not end inside a character.
            while not block[-2:].isascii() and len(block) < _BLOCK_BYTES + 1000 and (more := stream.read(2)):
                block += more
            if sample.isascii() and not (sample and block.isascii()):
                sample = block
            size += len(block)
            ending = (ending + block)[-_BLOCK_BYTES:] if len(block) < _BLOCK_BYTES else block
            lines += block.count(b"\n") or block.count(b"\r")
            if isinstance(stream, gzip.GzipFile):
                limits.check_unpacked(size)
    if not sample.strip():
        raise InputError("The file is empty.")
    if encoding is None:
        # A table of numbers is like no language, so what decodes counts for more than what looks tidy.
        matches = charset_normalizer.from_bytes(sample, threshold=math.inf, cp_isolation=_ENCODINGS)
        match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
        if match is None:
            raise _not_text()
        encoding = match.encoding
    try:
        last_line = ending.decode(encoding, "ignore").replace("\r", "\n").rpartition("\n")[2]
        return TextFile(path, codecs.lookup(encoding).name, lines + 1, last_line)
    except LookupError as error:
        raise InputError(f"“{encoding}” is not a known encoding. Common ones are utf-8, utf-16 and cp1252.") from error


def _open_bytes(path: Path) -> io.BufferedReader | gzip.GzipFile:
    with path.open("rb") as file:
        zipped = file.read(2) == b"\x1f\x8b"
    return gzip.open(path) if zipped else path.open("rb")


def _not_text() -> InputError:
    return InputError(
        "The file is not a table in a known format: CSV or TSV (also gzipped), xlsx, Parquet, ARFF, .mat or .npz. "
        "If it is text, save it as UTF-8 or name its encoding (--encoding)."
    )


@dataclass(frozen=True)
class Delimited:
    """A text file with its dialect and layout, ready to be parsed whole or in chunks."""

    text: TextFile
    detected: ReadOptions
    layout: Layout
    codes: frozenset[int]

    def read(self, limits: Limits) -> pd.DataFrame:
        limits.check_cells(self.text.lines - self.layout.start - 1, self.layout.width)
        (frame,) = self.chunks(None)
        return frame

    def chunks(self, rows: int | None, as_written: bool = False) -> Iterator[pd.DataFrame]:
        """So many `rows` at a time, with numbers parsed, or with every cell as the text that it is in the file."""
        typing: dict[str, Any] = {"decimal": self.detected.decimal, "na_values": _EMPTY_CELLS}
        typing["dtype"] = dict.fromkeys(self.codes, object) or None
        with self.text.open() as stream:
            for _ in islice(iter(stream.readline, ""), self.layout.start):
                pass
            reader = pd.read_csv(
                stream,
                names=range(self.layout.width),
                index_col=False,
                keep_default_na=False,
                iterator=True,
                **self._separation(),
                **({"dtype": object} if as_written else typing),
            )
            while (frame := self._next(reader, rows)) is not None:
                yield name_columns(frame, self.layout)

    def _separation(self) -> dict[str, Any]:
        if self.detected.separator == SEPARATORS["aligned"]:
            return {"sep": r"\s{2,}", "engine": "python"}
        if self.detected.separator == SEPARATORS["spaces"]:
            return {"sep": r"\s+"}
        return {"sep": self.detected.separator, "skipinitialspace": True}

    def _next(self, reader: Any, rows: int | None) -> pd.DataFrame | None:
        try:
            with warnings.catch_warnings():
                # A column of numbers and words is sorted out later, cell by cell. Lost cells are an error.
                warnings.simplefilter("ignore", pd.errors.DtypeWarning)
                warnings.simplefilter("error", pd.errors.ParserWarning)
                frame = reader.read(rows)
            # pandas gives each column a block of its own, which slows every later step; a copy joins them.
            return frame.copy() if frame.shape[1] > len(frame) else frame
        except StopIteration:
            return None
        except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
            if "EOF inside string" in str(error):
                raise InputError("A quote is opened and never closed. The file may have been cut short.") from error
            line = re.search(r"in line (\d+)", str(error))
            raise too_many_cells(f"Line {int(line[1]) + self.layout.start}" if line else "A row") from error


def inspect(text: TextFile, options: ReadOptions) -> Delimited:
    """Detect whatever `options` leaves open, from the first lines."""
    lines = text.first_lines(options.skip_rows or 0)
    if re.match(r'\s*(<[?!a-zA-Z]|\{\s*"|\[\s*[{\[]|%PDF)', "".join(lines[:3])):
        raise InputError("The file looks like JSON, XML, a web page or a PDF. Save the table as CSV.")
    separator = options.separator
    if lines and (declared := re.match(r'"?sep=(.)', lines[0], re.IGNORECASE)):
        separator, lines[0] = separator or declared[1], "\n"
    lines[: options.skip_rows or 0] = ["\n"] * min(options.skip_rows or 0, len(lines))
    separator = separator or detect_separator(lines)
    rows = split_lines(lines, separator)
    layout = find_layout(rows, replace(options, separator=separator))
    body = rows[layout.start :]
    _check_ending(text.ending, separator, body)
    decimal = options.decimal or detect_decimal(body, separator)
    # Parsing 007, or a number of 16 digits, would change it.
    digits = ((position, cell) for row in body for position, cell in enumerate(row) if cell.isdecimal())
    codes = {position for position, cell in digits if len(cell) > 15 or (len(cell) > 1 and cell[0] == "0")}
    detected = ReadOptions(separator, decimal, layout.header, layout.skip_rows, text.encoding)
    return Delimited(text, detected, layout, frozenset(codes))


def _check_ending(ending: str, separator: str, body: Rows) -> None:
    """A last row with no line break and fewer cells than every other was cut off."""
    fewest = min((len(row) for row in body[:-1] if any(row)), default=0)
    for cells in split_lines([ending], separator):
        if len(cells) < fewest and ending.count('"') % 2 == 0 and any(map(is_number, cells)):
            raise InputError(
                f"The last line has {len(cells)} of {fewest} cells, so the file seems to have been cut short. "
                "Save it again, or remove that line."
            )
