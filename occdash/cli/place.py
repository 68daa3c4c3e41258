"""See where a table lands, and which detector to use."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

import occdash
from occdash.cli import given, options, outputs
from occdash.cli.printing import as_json, show_progress, warn
from occdash.imports import import_quickly
from occdash.store.kinds import PAGE
from occdash.store.writing import write_text

if TYPE_CHECKING:
    from occdash.atlas.placement import FoldProgress


def add_arguments(parser: ArgumentParser) -> None:
    options.file(parser)
    options.atlas(parser)
    options.fitting(parser)
    options.as_json(parser)
    outputs.add(parser, "--report", PAGE, metavar="FILE.html", help="also write a self-contained report")


def run(arguments: Namespace) -> None:
    import_quickly("occdash.api.placing")
    from occdash.method.processes import sharing_imports

    with sharing_imports():
        placed = occdash.place(given.table(arguments), on_progress=_show_folds, **given.common(arguments))
    warn(placed.warnings)
    print(as_json(placed.to_json()) if arguments.json else placed)
    if arguments.report:
        write_text(arguments.report, placed.to_html(), PAGE)


def _show_folds(progress: "FoldProgress") -> None:
    show_progress(f"Fold {progress.done} of {progress.total}" if progress.done < progress.total else "")
