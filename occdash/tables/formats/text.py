"""A text file: its encoding, its size and its first lines."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import filterfalse, islice

from occdash.errors import InputError
from occdash.notices import Notice
from occdash.tables.cells import SAMPLE_ROWS
from occdash.tables.formats.dialect import BARE_LINE
from occdash.tables.formats.packing import Content

_BLOCK_BYTES = 2**20
_SAMPLE_CHARACTERS = 2**17
_MIN_SAMPLE_ROWS = 8
_LONGEST_LINE = 2**22
_MOST_LINES_ABOVE = 50_000
_LAST_LINES = 40
_CELL = re.compile(r"[^,;\t|\n]+")
_NUMBERS = re.compile(rb"[\d\s.,;:+-]{3,}")
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# A table's few words cannot tell the Latin code pages apart: with Windows-1250 on this list, £ is taken for Ł.
_CODE_PAGES = {
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
    "cp1253": "Windows-1253",
    "cp932": "Shift JIS",
    "gb18030": "GB 18030",
    "cp949": "EUC-KR",
}
# Signs such as ° and £ are in no language: they get a confidence below 0.01, and two words of any script 0.02 or more.
_SOME_LANGUAGE = 0.015


@dataclass(frozen=True)
class TextFile:
    """A text file whose encoding is known.

    `lines` is an upper bound. `last_lines` end with what follows the last line break.
    """

    content: Content
    encoding: str
    lines: int
    last_lines: list[str]
    notes: tuple[str, ...]

    @contextmanager
    def open(self) -> Iterator[io.TextIOWrapper]:
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        try:
            with self.content.open() as file, io.TextIOWrapper(file, encoding=encoding) as stream:
                yield stream
        except UnicodeError as error:
            raise InputError(
                Notice(
                    f"The file is not a table, or part of it is not {self.encoding} text. "
                    "Save it as UTF-8, or name its encoding.",
                    "encoding",
                )
            ) from error

    def has_byte_order_mark(self) -> bool:
        with self.content.open() as file:
            return file.read(3) == codecs.BOM_UTF8

    def first_lines(self, skip_rows: int = 0) -> list[str]:
        """A sample that reaches well into the table, however long the comments or settings above it."""
        with self.open() as stream:
            lines = [line for _, line in zip(range(skip_rows), stream, strict=False)] + _sample(stream)
            first, table = len(lines), _usual_form(self.last_lines)
            while _usual_form(lines[-_LAST_LINES:]) != table:
                if len(lines) > _MOST_LINES_ABOVE or sum(map(len, lines)) > _LONGEST_LINE:
                    del lines[first:]
                    break
                if not (more := _sample(stream)):
                    break
                lines += more
            if len(lines) > first or _usual_form(lines[skip_rows:]) != table:
                lines += _sample(stream)
        text = "".join(lines)
        # Nearly any bytes are UTF-16, but would hold no line break.
        noise = self.encoding.startswith("utf-16-") and "\n" not in text
        if noise or re.search(r"[\1-\x08]", text) or text.count("\0") > len(text) / 3:
            raise _not_text()
        return [line.replace("\0", "") for line in lines]


def _sample(stream: io.TextIOWrapper) -> list[str]:
    lines, size = list[str](), 0
    while len(lines) < (SAMPLE_ROWS if size < _SAMPLE_CHARACTERS else _MIN_SAMPLE_ROWS):
        if not (line := stream.readline(_LONGEST_LINE)):
            break
        if len(line) == _LONGEST_LINE:
            raise InputError("A line has millions of characters, too many for a table's row.")
        lines.append(line)
        size += len(line)
    return lines


def _usual_form(lines: list[str]) -> list[tuple[bool, bool, int]]:
    """Roughly how most lines look: whether they start with a comment or a number, and how many cells they fill."""
    starts = ((line.lstrip('" \t')[:1], line) for line in lines if not BARE_LINE.fullmatch(line))
    forms = Counter((start in "#%", start in "+-0123456789", len(_CELL.findall(line))) for start, line in starts)
    return [form for form, _ in forms.most_common(1)]


def open_text(content: Content, encoding: str | None, earlier: str | None = None) -> TextFile:
    """Measure the file and find its encoding, without holding it in memory.

    Text that is not Unicode is in the encoding of an `earlier` file, if that was not Unicode either.
    """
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
    candidates = (earlier,) if earlier and not earlier.startswith("utf") else tuple(_CODE_PAGES)
    is_guess = encoding is None and len(candidates) > 1
    encoding = encoding or _detect(sample, candidates)
    try:
        *whole, rest = re.split(r"\r\n?|\n", ending.decode(encoding, "ignore"))
        last_lines = [*reversed([*islice(filterfalse(BARE_LINE.fullmatch, reversed(whole)), _LAST_LINES - 1)]), rest]
        encoding = codecs.lookup(encoding).name
    except LookupError as error:
        raise InputError(f"“{encoding}” is not a known encoding. Common ones are utf-8, utf-16 and cp1252.") from error
    notes = []
    if is_guess and encoding in _CODE_PAGES:
        guess = f"The file is not UTF-8, and was read as {_CODE_PAGES[encoding]}."
        notes.append(Notice(f"{guess} If letters look wrong, name its encoding.", "encoding"))
    return TextFile(content, encoding, lines + bool(rest), last_lines, tuple(notes))


def _detect(sample: bytes, code_pages: tuple[str, ...]) -> str:
    """The library judges by language, so it is given the text between the numbers, each piece once."""
    import chardet

    words = b"\n".join(dict.fromkeys(_NUMBERS.split(sample)))
    found = chardet.detect(
        words, max_bytes=len(sample), include_encodings=(*_UNICODE, *code_pages), no_match_encoding=code_pages[0]
    )
    if found["encoding"] is None:
        raise _not_text()
    encoding = found["encoding"] if found["confidence"] >= _SOME_LANGUAGE else code_pages[0]
    return "utf-8" if encoding.lower() in ("ascii", "utf-8-sig") else encoding


def _not_text() -> InputError:
    return InputError(
        Notice(
            "The file is not a table in a known format: CSV, JSON lines, xlsx, Parquet, ARFF, .mat or .npz. "
            "If it is text, save it as UTF-8 or name its encoding.",
            "encoding",
        )
    )
