"""The commands' arguments and their help."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any


def parse_arguments(words: Sequence[str]) -> argparse.Namespace:
    """Without a command, the words are those of `serve`."""
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words = ["serve", *words]
    parser = _parser()
    arguments, rest = parser.parse_known_args(words)
    if arguments.command == "score":
        # argparse gives up on further positionals once it has met an option, as in `score FILE --label y NEW`.
        while rest and not rest[0].startswith("-"):
            arguments.files.append(Path(rest.pop(0)))
        _check_score(parser, arguments)
    if arguments.command == "compare" and arguments.plugin is None:
        parser.error("compare needs your detectors: give --plugin MODULE.")
    if rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    return arguments


def _check_score(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    fitting = ("label", "target", "keep", "drop", "time", "group", "missing", "detector", "atlas", "plugin")
    if arguments.model is None and len(arguments.files) > 2:
        parser.error("score takes FILE and one NEW. To score several, fit a model and give it with --model.")
    if arguments.model and (given := [name for name in fitting if getattr(arguments, name) is not None]):
        parser.error(f"--{given[0]} belongs to `occdash fit`: a saved model already holds that choice.")


def _parser() -> argparse.ArgumentParser:
    description = "Find the suspect rows of a table, and see it on a map of one-class datasets."
    parser = argparse.ArgumentParser(prog="occdash", description=description, allow_abbrev=False)
    commands = parser.add_subparsers(title="commands", dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *groups: Callable[[Any], None]) -> Any:
        added = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        for add_group in groups:
            add_group(added)
        return added.add_argument

    add = command("serve", "Run the dashboard. Plain `occdash` does the same.", _atlas, _fitting, _data_dir)
    add("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    add("--port", type=int, default=8050, help="0 takes any free port (default: %(default)s)")
    add("--prefix", default="/", help="the path under which a reverse proxy serves the page")

    add = command("place", "See where a table lands, and which detector to use.", _file, _atlas, _fitting, _as_json)
    add("--report", type=Path, metavar="FILE.html", help="also write a self-contained report")

    add = command("find", "List the suspect rows of one table, the most suspect first.", _file)
    add("--top", type=_positive, metavar="N", help="list only so many rows")

    add = command("fit", "Learn from normal rows, and save the model.", _file, _detector, _atlas, _fitting)
    add("--out", type=Path, required=True, metavar="MODEL", help="the file for the model")

    summary = "Flag the suspect rows of NEW, with a model that is fitted on FILE or with a saved one."
    add = command("score", summary, _table_options, _new_file, _detector, _rates, _atlas, _fitting)
    add(
        "files",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="FILE and NEW, where NEW is by default the rows of FILE without a label; with --model, any number of NEW",
    )
    add("--model", type=Path, metavar="MODEL", help="a file that `occdash fit` saved")
    add("--summary", type=Path, metavar="FILE.json", help="also write the counts, warnings and episodes")
    add("--fail-on-flagged", action="store_true", help="exit with 3 if any row is flagged")

    add = command("trace", "Follow a table across the map as it changes.", _file, _atlas, _fitting, _as_json)
    add("--vary", required=True, choices=("sample-size", "mean-shift", "label-flip", "features"))
    add("--values", type=float, nargs="+", metavar="N", help="the steps, in place of the usual ones")

    add = command("export", "Print an atlas's problems, positions and AUCs as CSV.", _atlas, _as_json)
    add("--map", choices=("all-rows", "targets-only"), help="default: all-rows")

    add = command("build", "Build an atlas. A build that was stopped resumes.", _table_options, _data_dir, _fitting)
    add("source", metavar="paper|wide|FOLDER", help="the paper's problems, the whole catalogue, or your own tables")
    add("--out", type=Path, required=True, metavar="DIR", help="the folder for the atlas")
    add("--each-class", action="store_true", help="make every class of each of your tables the target in turn")
    add("--scheduler", metavar="ADDRESS", help="run on this dask.distributed cluster")

    summary = "Set your own detectors against an atlas's, on its folds. A run that was stopped resumes."
    add = command("compare", summary, _atlas, _data_dir, _fitting, _problems)
    add("--out", type=Path, metavar="DIR", help="also write CSV files, LaTeX tables and an HTML report here")
    add("--scheduler", metavar="ADDRESS", help="run on this dask.distributed cluster")

    add = command("upgrade", "Add regions and the neighbour layout to an older atlas. No detector is fitted.")
    add("folder", type=Path, metavar="FOLDER", help="the atlas")
    add("--out", type=Path, metavar="DIR", help="write the result here, and leave FOLDER as it is")

    add = command("evaluate", "Measure how good the advice is on an atlas.", _atlas, _data_dir, _as_json)
    add("--save", action="store_true", help="store the result in the atlas, whose advice then quotes it")

    command("credits", "List the catalogue's tables, with their creators and terms.")
    return parser


def _file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="CSV, TSV, xlsx, Parquet, ARFF, JSON lines, .mat or .npz"
    )
    _table_options(parser)


def _table_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("columns").add_argument
    add("--label", metavar="COLUMN", help="the column of classes; without it, every row is normal")
    add("--target", action="append", metavar="VALUE", help="the class of the normal rows; may be repeated")
    add("--keep", action="append", metavar="COLUMN", help="use a column that would be left out; may be repeated")
    add("--drop", action="append", metavar="COLUMN", help="leave out a column; may be repeated")
    add("--time", metavar="COLUMN", help="hold out stretches of time, for advice and calibration")
    add("--group", metavar="COLUMN", help="hold out whole groups, for advice and calibration")
    add(
        "--missing",
        choices=("keep", "drop"),
        help="whether rows with a blank are used (default: keep, but drop on the paper's atlas)",
    )
    _reading(parser, "reading (detected unless given)", "--")


def _new_file(parser: argparse.ArgumentParser) -> None:
    _reading(parser, "reading NEW", "--new-")


def _detector(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--detector", metavar="NAME", help="a detector, or several joined by + (default: the advised)")


def _rates(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--false-alarm", type=float, metavar="RATE", help="the share of normal rows to flag (default: 0.05)")
    add(
        "--false-discovery",
        type=float,
        metavar="Q",
        help="the share of flags that may be false; they then depend on the whole batch",
    )


def _reading(parser: argparse.ArgumentParser, title: str, prefix: str) -> None:
    add = parser.add_argument_group(title).add_argument
    add(f"{prefix}separator", metavar="S", help="a character, or comma, semicolon, tab, bar, spaces or aligned")
    add(f"{prefix}decimal", metavar="MARK", help="the decimal mark: . or ,")
    add(f"{prefix}header", action=argparse.BooleanOptionalAction, help="whether the first row names the columns")
    add(f"{prefix}skip-rows", type=int, metavar="N", help="the lines above the table")
    add(f"{prefix}encoding", metavar="NAME", help="such as utf-8 or cp1252")
    add(f"{prefix}sheet", metavar="NAME", help="the sheet of a workbook")
    add(f"{prefix}missing-markers", metavar="LIST", help="what stands for a blank, in place of the usual: ?,-9999")


def _problems(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("use only some problems").add_argument
    origins = "real, or one of classes, observed, staged, simulated and outcome; may be repeated"
    add("--origin", action="append", metavar="NAME", help=origins)
    add("--domain", action="append", metavar="NAME", help="such as medical; may be repeated")
    for flag, things in (("rows", "normal rows"), ("features", "features")):
        add(f"--min-{flag}", type=_positive, metavar="N", help=f"with at least so many {things}")
        add(f"--max-{flag}", type=_positive, metavar="N", help=f"with at most so many {things}")


def _atlas(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--atlas", metavar="A", help="wide (the default), paper, or the folder of your own")


def _plugin(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plugin", metavar="MODULE", help="import this module, and use the estimators in its DETECTORS"
    )


def _fitting(parser: argparse.ArgumentParser) -> None:
    _plugin(parser)
    parser.add_argument(
        "--jobs",
        type=_positive,
        metavar="N",
        help="worker processes (default: one for each core, and at most 8 for one table)",
    )


def _data_dir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data-dir", type=Path, metavar="DIR", help="the atlas's tables; the catalogue's can be downloaded"
    )


def _as_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, not {text!r}")
    return int(text)
