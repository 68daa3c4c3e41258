"""Pick problems that stand for an atlas, and print their ids."""

from argparse import ArgumentParser, Namespace

import occdash
from occdash.cli import given, options, suites
from occdash.cli.printing import as_json, report, warn


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("n", type=options.positive, metavar="N", help="how many")
    suites.suite(parser, "--add-to", "fill the gaps of this suite")
    options.atlas(parser)
    options.data_dir(parser)
    options.as_json(parser)
    suites.filters(parser, "stand for only some problems")


def run(arguments: Namespace) -> None:
    filters = given.values(arguments, *suites.FILTERS)
    suite = occdash.pick(**given.values(arguments, "n", "atlas", "add_to", "data_dir"), **filters)
    covered = occdash.cover(suite, **filters)
    warn(covered.warnings)
    if arguments.json:
        print(as_json(suite.to_json()))
        return
    # A user's own tables have no id that another command could look up.
    print(*(key for key in suite.ids if key not in suite.guests or not suite.guests[key].folder), sep="\n", flush=True)
    report(f"{suite.name}: {suite.size}. {covered.headline}\n{suite.verdict}")
