"""The options that several commands share, and their help."""

import argparse
from collections.abc import Callable
from pathlib import Path

FORMATS = "CSV, TSV, xlsx, Parquet, ARFF, JSON lines, .mat or .npz"


def file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=FORMATS)
    columns(parser)


def columns(parser: argparse.ArgumentParser, many_tables: bool = False) -> None:
    add = parser.add_argument_group("columns").add_argument
    labels(add, many_tables)
    add("--keep", action="append", metavar="COLUMN", help="use a column that would be left out; may be repeated")
    add("--drop", action="append", metavar="COLUMN", help="leave out a column; may be repeated")
    add("--time", metavar="COLUMN", help="the column that orders a log (default: found)")
    add("--group", metavar="COLUMN", help="the column that tells machines or patients apart (default: found)")
    add(
        "--log",
        action=argparse.BooleanOptionalAction,
        help="whether a row is also judged by its time (default: found)",
    )
    add(
        "--missing",
        choices=("keep", "drop"),
        help="whether rows with a blank are used (default: keep, but drop on the paper's atlas)",
    )
    reading(parser, "reading (detected unless given)", "--")


def labels(add: Callable[..., object], many_tables: bool) -> None:
    about = "the column of classes; without it, every row is normal"
    if many_tables:
        add("--label", action="append", metavar="COLUMN", help=f"{about}. If repeated, each table uses the one it has")
    else:
        add("--label", metavar="COLUMN", help=about)
    add("--target", action="append", metavar="VALUE", help="the class of the normal rows; may be repeated")


def detector(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--detector", metavar="NAME", help="a detector, or several joined by + (default: the advised)")


def reading(parser: argparse.ArgumentParser, title: str, prefix: str) -> None:
    add = parser.add_argument_group(title).add_argument
    add(f"{prefix}separator", metavar="S", help="a character, or comma, semicolon, tab, bar, spaces or aligned")
    add(f"{prefix}decimal", metavar="MARK", help="the decimal mark: . or ,")
    add(f"{prefix}header", action=argparse.BooleanOptionalAction, help="whether the first row names the columns")
    add(f"{prefix}skip-rows", type=int, metavar="N", help="the lines above the table")
    add(f"{prefix}encoding", metavar="NAME", help="such as utf-8 or cp1252")
    add(f"{prefix}sheet", metavar="NAME", help="the sheet of a workbook")
    add(f"{prefix}missing-markers", metavar="LIST", help="what stands for a blank, in place of the usual: ?,-9999")


def atlas(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--atlas", metavar="A", help="wide (the default), paper, or the folder of your own")


def plugin(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plugin", metavar="MODULE", help="import this module, and use the estimators in its DETECTORS"
    )


def fitting(parser: argparse.ArgumentParser) -> None:
    plugin(parser)
    parser.add_argument(
        "--jobs",
        type=positive,
        metavar="N",
        help="worker processes (default: one for each core, and at most 8 for one table)",
    )


def data_dir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data-dir", type=Path, metavar="DIR", help="the atlas's tables; the catalogue's can be downloaded"
    )


def as_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, not {text!r}")
    return int(text)


def scheduler(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this dask.distributed cluster")
