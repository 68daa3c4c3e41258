"""Options that name a file to write. Before any work, each is checked not to replace anything but its own kind."""

import json
import zipfile
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from occdash.errors import InputError


@dataclass(frozen=True)
class Kind:
    """What an option writes. `holds` says whether what is at a path may be replaced."""

    name: str
    holds: Callable[[Path], bool]
    is_folder: bool = False


def _is_model(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        return "model.json" in archive.namelist()


def _is_html(path: Path) -> bool:
    return _start(path).lower().startswith((b"<!doctype html", b"<html"))


def _is_summary(path: Path) -> bool:
    return b'"detector"' in _start(path) and {"flagged", "files"} <= set(json.loads(path.read_bytes()))


def _is_free_for_comparison(folder: Path) -> bool:
    names = {path.name for path in folder.iterdir()}
    written = {"report.html", "tables.tex", "problems.csv", "detectors.csv", "tests.csv", "regions.csv"}
    return not names & written or len(names & written) > len(written) / 2


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(200).lstrip()


MODEL = Kind("a model", _is_model)
HTML = Kind("an HTML page", _is_html)
SUMMARY = Kind("a summary", _is_summary)
COMPARISON = Kind("a comparison", _is_free_for_comparison, is_folder=True)


def add(parser: ArgumentParser, flag: str, kind: Kind, **settings: Any) -> None:
    """Add an option that names where to write something of this kind."""
    name = parser.add_argument(flag, type=Path, **settings).dest
    parser.set_defaults(outputs=(parser.get_default("outputs") or {}) | {name: (flag, kind)})


def check(arguments: Namespace) -> None:
    given = vars(arguments)
    for name, (flag, kind) in given.get("outputs", {}).items():
        if (path := given[name]) is None:
            continue
        others = [value for key, value in given.items() if key != name]
        paths = [item for value in others for item in (value if isinstance(value, list) else [value])]
        if obstacle := _obstacle(path, kind, [other for other in paths if isinstance(other, Path)]):
            raise InputError(f"{flag} {path} {obstacle}. Nothing was written; choose another name.")


def _obstacle(path: Path, kind: Kind, inputs: list[Path]) -> str | None:
    if not path.exists():
        return None if kind.is_folder or path.resolve().parent.is_dir() else "is in a folder that does not exist"
    if path.is_dir() != kind.is_folder:
        return "is a folder" if path.is_dir() else "is not a folder"
    if path.is_file() and any(other.exists() and path.samefile(other) for other in inputs):
        return "would replace a file that the command reads"
    try:
        is_free = not (path.is_dir() or path.stat().st_size) or kind.holds(path)  # Pipes have no size either.
    except (ValueError, TypeError, zipfile.BadZipFile):
        is_free = False
    return None if is_free else f"would replace something that is not {kind.name}"
