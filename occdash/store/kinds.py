"""The kinds of file that occdash writes, and how to recognise each. A file only ever replaces one of its own kind."""

import csv
import json
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from occdash.errors import InputError

_OPENING_BYTES = 2000
# Every page that we write forbids the browser all requests, which a page of somebody else's hardly ever does.
_SEALED = b"""<meta http-equiv="Content-Security-Policy" content="default-src 'none';"""
_COMPARISON_FILES = {"report.html", "tables.tex", "problems.csv", "detectors.csv", "tests.csv", "regions.csv"}
_COMPARISON_FIGURE = re.compile(r"(ranks|portfolio|lead-map-.*)\.(svg|pdf)")


@dataclass(frozen=True)
class Kind:
    """`name` completes "this is not …". `recognises` says whether what is at a path is of this kind."""

    name: str
    recognises: Callable[[Path], bool]
    is_folder: bool = False

    def holds(self, path: Path) -> bool:
        try:
            return self.recognises(path)
        except InputError:  # It says more than that the file is of another kind.
            raise
        except (ValueError, TypeError, csv.Error, zipfile.BadZipFile):
            return False


def _opening(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_OPENING_BYTES).lstrip()


def _is_model(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        return "model.json" in archive.namelist()


def _is_page(path: Path) -> bool:
    return _SEALED in _opening(path) and b"occdash" in path.read_bytes()


def _is_json_with(*keys: str) -> Callable[[Path], bool]:
    def recognises(path: Path) -> bool:
        # The first key is looked for before the file is parsed, since it may be a table of any size.
        return f'"{keys[0]}"'.encode() in _opening(path) and set(keys) <= set(json.loads(path.read_bytes()))

    return recognises


def _is_labelled_table(path: Path) -> bool:
    with path.open(encoding="utf-8", newline="") as file:
        last_cells = (row[-1] for row in csv.reader(file) if row)
        return next(last_cells, None) == "answer" and all(cell in ("outlier", "normal", "") for cell in last_cells)


def _is_scored_table(path: Path) -> bool:
    with path.open(encoding="utf-8", newline="") as file:
        return {"score", "p_value", "outlier", "score_note"} <= set(next(csv.reader(file), ()))


def _is_free_for_comparison(folder: Path) -> bool:
    present = _COMPARISON_FILES & {path.name for path in folder.iterdir()}
    if "report.html" in present and not _is_page(folder / "report.html"):
        return False
    figures = (path for path in folder.iterdir() if _COMPARISON_FIGURE.fullmatch(path.name))
    if not all(b"occdash" in figure.read_bytes() for figure in figures):  # Ours name their creator.
        return False
    return not present or len(present) > len(_COMPARISON_FILES) / 2


MODEL = Kind("a model", _is_model)
PAGE = Kind("a page that occdash wrote", _is_page)
SUMMARY = Kind("a summary", _is_json_with("detector", "flagged", "files"))
REVIEW = Kind("a saved review", _is_json_with("format", "table", "steps"))
LABELS = Kind("a table that a review wrote", _is_labelled_table)
SCORES = Kind("a table of scored rows", _is_scored_table)
COMPARISON = Kind("a comparison", _is_free_for_comparison, is_folder=True)
# For paths that occdash chose itself, such as those of an upload.
STORED = Kind("a stored file", lambda path: True)
