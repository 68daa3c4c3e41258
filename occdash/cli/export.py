"""Print an atlas's problems, positions and AUCs as CSV, or save its map as one HTML file."""

import sys
from argparse import ArgumentParser, Namespace

import occdash
from occdash.cli import given, options, outputs
from occdash.cli.printing import as_json, warn
from occdash.store.kinds import PAGE


def add_arguments(parser: ArgumentParser) -> None:
    options.atlas(parser)
    options.as_json(parser)
    maps = ("unfolded", "all-rows", "targets-only")
    parser.add_argument("--map", choices=maps, help="default for CSV and JSON: all-rows, the paper's")
    outputs.add(parser, "--html", PAGE, metavar="FILE.html", help="write the map as a page that needs no server")
    parser.add_argument("--view", metavar="LINK", help="for --html: a link of the dashboard, or its keys")


def mistake(arguments: Namespace) -> str | None:
    if arguments.html and arguments.json:
        return "give either --html or --json"
    return "--view needs --html FILE" if arguments.view and not arguments.html else None


def run(arguments: Namespace) -> None:
    if arguments.html:
        shown = occdash.show(*filter(None, [arguments.view]), **given.values(arguments, "atlas", "map"))
        warn(shown.warnings)
        shown.save(arguments.html)
        return
    from occdash.tables.export import write_csv

    exported = occdash.export(**given.values(arguments, "atlas", "map"))
    if arguments.json:
        print(as_json(exported.to_json()))
    else:
        write_csv(exported.to_frame(), sys.stdout)
