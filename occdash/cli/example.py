"""Write the example tables, to try the other commands on."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from occdash.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), metavar="FOLDER", help="by default, this one")


def run(arguments: Namespace) -> None:
    from occdash.store.writing import write_files
    from occdash.tables.example import EXAMPLES

    contents = {name: text().encode() for example in EXAMPLES.values() for name, text in example.files.items()}
    for name, content in contents.items():
        if (path := arguments.folder / name).exists() and path.read_bytes() != content:
            raise InputError(f"{path} exists, and is not the example. Nothing was written; name another folder.")
    write_files(arguments.folder, contents)
    for example in EXAMPLES.values():
        print(f"{' and '.join(example.files)}: {example.about}.")
