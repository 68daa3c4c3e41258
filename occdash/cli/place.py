"""See where a table lands, and which detector to use; or where several land, and which of them are alike."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

import occdash
from occdash.cli import given, options, outputs
from occdash.cli.printing import as_json, report, show_progress, warn
from occdash.imports import import_quickly
from occdash.store.kinds import PAGE
from occdash.store.writing import check_stream, write_text

if TYPE_CHECKING:
    from occdash.atlas.placement import FoldProgress
    from occdash.tables.manifest import Manifest


def add_arguments(parser: ArgumentParser) -> None:
    about = f"{options.FORMATS}; several, or a folder of them, give a CSV row for each"
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=about)
    options.columns(parser, many_tables=True)
    options.atlas(parser)
    options.fitting(parser)
    options.as_json(parser)
    outputs.add(parser, "--report", PAGE, metavar="FILE.html", help="also write a self-contained report of one table")
    outputs.add(parser, "--html", PAGE, metavar="PAGE.html", help="also write the map, with every table named on it")


def mistake(arguments: Namespace) -> str | None:
    if arguments.report and arguments.report == arguments.html:
        return "--report and --html need a file each"
    return "--report is for one table; for several, use --html" if arguments.report and _is_many(arguments) else None


def run(arguments: Namespace) -> int:
    import_quickly("occdash.api.placing_many")
    from occdash.method.processes import sharing_imports

    with sharing_imports():
        return _place_many(arguments) if _is_many(arguments) else _place_one(arguments)


def _is_many(arguments: Namespace) -> bool:
    return len(arguments.files) > 1 or arguments.files[0].is_dir()


def _manifest(arguments: Namespace) -> "Manifest":
    from occdash.scoring.inputs import to_choices
    from occdash.tables.manifest import Manifest

    columns = given.values(arguments, *given.COLUMNS)
    labels = tuple(columns.pop("label", ()))
    return Manifest(given.read_options(arguments), to_choices(**columns), labels=labels)


def _place_one(arguments: Namespace) -> int:
    from occdash.api.placing import Placing
    from occdash.tables.preparation import prepare

    manifest = _manifest(arguments)
    table = manifest.read(arguments.files[0])
    prepared = prepare(table, manifest.choices_for_one(table))
    plugins = given.plugins(arguments)
    placing = Placing(prepared, occdash.load_atlas(**given.values(arguments, "atlas")), plugins, arguments.jobs or -1)
    show_progress("Checking the rows")
    placing.begin_advice()
    placed = placing.finish(_show_folds)
    show_progress("")
    warn(placed.warnings)
    print(as_json(placed.to_json()) if arguments.json else placed)
    if arguments.report:
        write_text(arguments.report, placed.to_html(), PAGE)
    if arguments.html:
        _save_map(arguments.html, {placed.name: placed})
    return 0


def _place_many(arguments: Namespace) -> int:
    from occdash.api.placing_many import files_in, likeness_frame, place_files
    from occdash.tables.export import write_csv

    files = files_in(arguments.files)
    check_stream(sys.stdout, files)
    atlas = occdash.load_atlas(**given.values(arguments, "atlas"))
    placements, documents, shown = {}, {}, {}
    outcomes = place_files(files, _manifest(arguments), atlas, given.plugins(arguments), arguments.jobs or -1)
    for number, outcome in enumerate(outcomes, 1):
        if (placed := outcome.placed) is None:
            report(f"occdash: {outcome.path} is left out. {outcome.refusal}")
            continue
        report(f"[{number}/{len(files)}] {outcome.summary}")
        warn([f"{outcome.name}: {text}" for text in (placed.warnings if arguments.json else placed.placement_warnings)])
        placements[outcome.name] = placed.placement
        if arguments.json:
            documents[outcome.name] = placed.to_json()
        if arguments.html:
            shown[outcome.name] = placed
    frame = likeness_frame(placements, atlas)
    if arguments.json:
        rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
        print(as_json([row | documents[row["name"]] for row in rows]))
    else:
        write_csv(frame, sys.stdout)
    if shown:
        _save_map(arguments.html, shown)
    return 0 if len(placements) == len(files) else 2


def _save_map(path: Path, placements: "dict[str, occdash.Placed]") -> None:
    shown = occdash.show(placements=placements)
    warn(shown.warnings)
    shown.save(path)


def _show_folds(progress: "FoldProgress") -> None:
    show_progress(f"Fold {progress.done} of {progress.total}")
