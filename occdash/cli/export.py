"""Print an atlas's problems, positions and AUCs as CSV."""

import sys
from argparse import ArgumentParser, Namespace

import occdash
from occdash.cli import given, options
from occdash.cli.printing import as_json


def add_arguments(parser: ArgumentParser) -> None:
    options.atlas(parser)
    options.as_json(parser)
    parser.add_argument("--map", choices=("all-rows", "targets-only"), help="default: all-rows")


def run(arguments: Namespace) -> None:
    from occdash.tables.export import write_csv

    exported = occdash.export(**given.values(arguments, "atlas", "map"))
    if arguments.json:
        print(as_json(exported.to_json()))
    else:
        write_csv(exported.to_frame(), sys.stdout)
