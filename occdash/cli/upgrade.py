"""Store an older atlas in today's format, with its unfolded map and portraits. No detector is fitted."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import occdash


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the atlas")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write the result here, and leave FOLDER as it is")
    parser.add_argument("--data-dir", type=Path, metavar="DIR", help="the atlas's tables, for its portraits")


def run(arguments: Namespace) -> None:
    from occdash.api.building import atlas_as_text

    print(atlas_as_text(occdash.upgrade(arguments.folder, arguments.out, data_dir=arguments.data_dir, report=print)))
