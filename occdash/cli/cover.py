"""Say where a suite of problems lies on an atlas, and what it leaves out."""

from argparse import ArgumentParser, Namespace

import occdash
from occdash.cli import given, options, suites
from occdash.cli.printing import as_json, report, warn


def add_arguments(parser: ArgumentParser) -> None:
    suites.suite(parser, "suite", "the problems")
    options.atlas(parser)
    options.data_dir(parser)
    options.as_json(parser)
    suites.filters(parser, "set it against only some problems")
    add = parser.add_argument_group("a folder's tables, where no manifest says otherwise").add_argument
    options.labels(add, many_tables=True)
    add("--each-class", action="store_true", help="make every class of each table the target in turn")
    add("--drop", action="append", metavar="COLUMN", help="leave out a column; may be repeated")
    options.reading(parser, "reading (detected unless given)", "--")
    options.fitting(parser)
    options.scheduler(parser)


def run(arguments: Namespace) -> None:
    settings = given.values(arguments, *suites.FILTERS, "suite", "data_dir", "each_class", "scheduler")
    covered = occdash.cover(**settings, **given.common(arguments), options=given.read_options(arguments), report=report)
    warn(covered.warnings)
    print(as_json(covered.to_json()) if arguments.json else covered)
