"""Build an atlas. A build that was stopped resumes."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import occdash
from occdash.cli import given, options
from occdash.cli.printing import report


def add_arguments(parser: ArgumentParser) -> None:
    options.columns(parser, many_tables=True)
    options.data_dir(parser)
    options.fitting(parser)
    options.scheduler(parser)
    parser.add_argument(
        "source", metavar="paper|wide|FOLDER", help="the paper's problems, the whole catalogue, or your own tables"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder for the atlas")
    parser.add_argument(
        "--each-class", action="store_true", help="make every class of each of your tables the target in turn"
    )


def run(arguments: Namespace) -> None:
    from occdash.api.building import atlas_as_text

    settings = given.values(arguments, "source", "out", "data_dir", "each_class", "scheduler") | given.common(arguments)
    print(atlas_as_text(occdash.build(**settings, options=given.read_options(arguments), report=report)))
