"""A text file: its encoding, its size and its first lines."""

import codecs
import io
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from occdash.data.cells import SAMPLE_ROWS
from occdash.data.formats.packing import Content
from occdash.errors import InputError

_BLOCK_BYTES = 2**20
_SAMPLE_CHARACTERS = 2**17
_MIN_SAMPLE_ROWS = 8
_LONGEST_LINE = 2**22
_ENCODINGS = ["utf_8", "cp1252", "utf_16"]


@dataclass(frozen=True)
class TextFile:
    """A text file whose encoding is known. `lines` is an upper bound; `ending` follows the last line break."""

    content: Content
    encoding: str
    lines: int
    ending: str

    @contextmanager
    def open(self) -> Iterator[io.TextIOWrapper]:
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        try:
            with self.content.open() as file, io.TextIOWrapper(file, encoding=encoding) as stream:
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


def open_text(content: Content, encoding: str | None) -> TextFile:
    """Measure the file and find its encoding, without holding it in memory."""
    lines = 0
    sample = ending = b""
    with content.open() as stream:
        while block := stream.read(_BLOCK_BYTES):
            # The sample is the first block that tells encodings apart, and must not end inside a character.
            while not block[-2:].isascii() and len(block) < _BLOCK_BYTES + 1000 and (more := stream.read(2)):
                block += more
            if sample.isascii() and not (sample and block.isascii()):
                sample = block
            ending = (ending + block)[-_BLOCK_BYTES:] if len(block) < _BLOCK_BYTES else block
            lines += block.count(b"\n") or block.count(b"\r")
    if not sample.strip():
        raise InputError("The file is empty.")
    if encoding is None:
        import charset_normalizer

        # A table of numbers is like no language, so what decodes counts for more than what looks tidy.
        matches = charset_normalizer.from_bytes(sample, threshold=math.inf, cp_isolation=_ENCODINGS)
        match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
        if match is None:
            raise _not_text()
        encoding = match.encoding
    try:
        last_line = ending.decode(encoding, "ignore").replace("\r", "\n").rpartition("\n")[2]
        return TextFile(content, codecs.lookup(encoding).name, lines + 1, last_line)
    except LookupError as error:
        raise InputError(f"“{encoding}” is not a known encoding. Common ones are utf-8, utf-16 and cp1252.") from error


def _not_text() -> InputError:
    return InputError(
        "The file is not a table in a known format: CSV, JSON lines, xlsx, Parquet, ARFF, .mat or .npz. "
        "If it is text, save it as UTF-8 or name its encoding (--encoding)."
    )
