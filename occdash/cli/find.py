"""List the suspect rows of one table, the most suspect first."""

import sys
from argparse import ArgumentParser, Namespace

from occdash.cli import given, options
from occdash.cli.printing import report, report_findings, warn
from occdash.imports import import_quickly


def add_arguments(parser: ArgumentParser) -> None:
    options.file(parser)
    parser.add_argument("--top", type=options.positive, metavar="N", help="list only so many rows")


def run(arguments: Namespace) -> None:
    import_quickly("occdash.api.finding")
    from occdash.api.finding import find_file

    survey, episodes = find_file(
        arguments.file,
        sys.stdout,
        given.read_options(arguments),
        arguments.top,
        **given.values(arguments, *given.COLUMNS),
    )
    warn(survey.warnings)
    report_findings(survey.rules, episodes)
    report(survey.headline)
