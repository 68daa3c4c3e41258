"""From parsed arguments to what the functions take."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

import occdash

COLUMNS = ("label", "target", "keep", "drop", "time", "group", "missing", "log")
_READING = ("separator", "decimal", "header", "skip_rows", "encoding", "sheet", "missing_markers")


def values(arguments: Namespace, *names: str) -> dict[str, Any]:
    """The arguments that were given, so that the functions' own defaults hold for the rest."""
    return {name: value for name in names if (value := getattr(arguments, name, None)) is not None}


def common(arguments: Namespace) -> dict[str, Any]:
    return values(arguments, *COLUMNS, "atlas", "jobs") | {"plugins": plugins(arguments)}


def read_options(arguments: Namespace, *prefixes: str) -> "occdash.ReadOptions":
    given = values(arguments, *(prefix + name for prefix in prefixes or [""] for name in _READING))
    return occdash.ReadOptions(**{name.removeprefix("new_"): value for name, value in given.items()})


def table(arguments: Namespace) -> Any:
    return occdash.read_table(arguments.file, read_options(arguments))


def plugins(arguments: Namespace) -> Any:
    if arguments.plugin is None:
        return None
    from occdash.detectors.plugin import import_plugins

    sys.path.append(str(Path.cwd()))  # a console script does not look in the current folder by itself
    return import_plugins(arguments.plugin)
