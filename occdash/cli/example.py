"""Write the example tables, to try the other commands on."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from occdash.store.kinds import Kind


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), metavar="FOLDER", help="by default, this one")


def run(arguments: Namespace) -> None:
    from occdash.store.writing import write_files
    from occdash.tables.example import EXAMPLES

    contents = {name: text().encode() for example in EXAMPLES.values() for name, text in example.files.items()}

    def is_free(folder: Path) -> bool:
        return all((folder / name).read_bytes() == contents[name] for name in contents if (folder / name).exists())

    write_files(arguments.folder, contents, Kind(f"the example ({', '.join(contents)})", is_free, is_folder=True))
    for example in EXAMPLES.values():
        print(f"{' and '.join(example.files)}: {example.about}.")
