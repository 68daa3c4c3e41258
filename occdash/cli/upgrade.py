"""Add regions and the neighbour layout to an older atlas. No detector is fitted."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import occdash


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the atlas")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write the result here, and leave FOLDER as it is")


def run(arguments: Namespace) -> None:
    from occdash.api.building import atlas_as_text

    print(atlas_as_text(occdash.upgrade(arguments.folder, arguments.out)))
