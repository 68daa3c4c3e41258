"""The options that `pick`, `cover` and `compare` share."""

from argparse import ArgumentParser

from occdash.cli import options

FILTERS = ("origin", "domain", "min_rows", "max_rows", "min_features", "max_features")


def suite(parser: ArgumentParser, name: str, purpose: str) -> None:
    kinds = "adbench, paper, ids, a file of ids, or a folder of tables"
    parser.add_argument(name, nargs="+", action="extend", metavar="SUITE", help=f"{purpose}: {kinds}")


def filters(parser: ArgumentParser, title: str) -> None:
    only = parser.add_argument_group(title).add_argument
    origins = "real, or one of classes, observed, staged, simulated and outcome; may be repeated"
    only("--origin", action="append", metavar="NAME", help=origins)
    only("--domain", action="append", metavar="NAME", help="such as medical; may be repeated")
    for flag, things in (("rows", "normal rows"), ("features", "features")):
        only(f"--min-{flag}", type=options.positive, metavar="N", help=f"with at least so many {things}")
        only(f"--max-{flag}", type=options.positive, metavar="N", help=f"with at most so many {things}")
