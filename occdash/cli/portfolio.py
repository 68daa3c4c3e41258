"""Choose the few detectors that together come closest to each problem's best."""

from argparse import ArgumentParser, Namespace

import occdash
from occdash.cli import given, options, suites
from occdash.cli.printing import as_json, warn


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("n", type=int, metavar="N", help="how many")
    suites.suite(parser, "--problems", "choose for only these problems")
    options.atlas(parser)
    options.data_dir(parser)
    options.as_json(parser)
    suites.filters(parser, "choose for only some problems")


def run(arguments: Namespace) -> None:
    chosen = occdash.portfolio(**given.values(arguments, "n", "atlas", "problems", "data_dir", *suites.FILTERS))
    warn(chosen.warnings)
    print(as_json(chosen.to_json()) if arguments.json else chosen)
