"""The commands. Each parses its arguments, calls the function of the same name, and prints the result."""

import argparse
import io
import json
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import occdash
from occdash.errors import InputError

Arguments = argparse.Namespace
_COLUMNS = ("label", "target", "keep", "drop", "time", "group")
_READING = ("separator", "decimal", "header", "skip_rows", "encoding", "sheet")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "serve")
    arguments = _parser().parse_args(words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, so that users' text stays as it is
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        _report(f"occdash: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _serve(arguments: Arguments) -> None:
    if _plugins(arguments):
        os.environ["OCCDASH_PLUGIN"] = arguments.plugin  # for the server's worker processes
    occdash.serve(**_pick(arguments, "host", "port", "atlas", "data_dir", "prefix"))


def _place(arguments: Arguments) -> None:
    placed = occdash.place(_table(arguments, arguments.file), **_common(arguments))
    print(placed)


def _trace(arguments: Arguments) -> None:
    from occdash.api.tracing import trace_as_json, trace_as_text

    table = _table(arguments, arguments.file)
    trace = occdash.trace(table, arguments.vary, values=arguments.values, report=_report, **_common(arguments))
    print(_json(trace_as_json(trace)) if arguments.json else trace_as_text(trace))


def _export(arguments: Arguments) -> None:
    from occdash.data.export import write_csv

    exported = occdash.export(**_pick(arguments, "atlas", "map"))
    if arguments.json:
        print(_json(exported.to_json()))
    else:
        write_csv(exported.to_frame(), sys.stdout)


def _build(arguments: Arguments) -> None:
    from occdash.api.building import atlas_as_text

    options = occdash.ReadOptions(**_pick(arguments, *_READING))
    settings = _pick(arguments, "source", "out", "data_dir", "each_class", "scheduler") | _common(arguments)
    print(atlas_as_text(occdash.build(**settings, options=options, report=_report)))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="occdash", description="A map of one-class datasets.", allow_abbrev=False)
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")

    def command(run: Callable[[Arguments], None], summary: str, *groups: Callable[[Any], None]) -> Any:
        added = commands.add_parser(run.__name__[1:], help=summary, description=summary, allow_abbrev=False)
        added.set_defaults(run=run)
        for add_group in groups:
            add_group(added)
        return added.add_argument

    add = command(_serve, "Run the dashboard. Plain `occdash` does the same.", _atlas, _plugin, _data_dir)
    add("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    add("--port", type=int, default=8050, help="0 takes any free port (default: %(default)s)")
    add("--prefix", default="/", help="the path under which a reverse proxy serves the page")

    add = command(_place, "See where a table lands, and which detector to use.", _file, _atlas, _fitting, _as_json)
    add("--report", type=Path, metavar="FILE.html", help="also write a self-contained report")

    add = command(_trace, "Follow a table across the map as it changes.", _file, _atlas, _fitting, _as_json)
    add("--vary", required=True, choices=("sample-size", "mean-shift", "label-flip", "features"))
    add("--values", type=float, nargs="+", metavar="N", help="the steps, in place of the usual ones")

    add = command(_export, "Print an atlas's problems, positions and AUCs as CSV.", _atlas, _as_json)
    add("--map", choices=("all-rows", "targets-only"), help="default: all-rows")

    add = command(_build, "Build an atlas. A build that was stopped resumes.", _table_options, _data_dir, _fitting)
    add("source", metavar="paper|wide|FOLDER", help="the paper's problems, the whole catalogue, or your own tables")
    add("--out", type=Path, required=True, metavar="DIR", help="the folder for the atlas")
    add("--each-class", action="store_true", help="make every class of each of your tables the target in turn")
    add("--scheduler", metavar="ADDRESS", help="run on this dask.distributed cluster")
    return parser


def _file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="CSV, TSV, xlsx, Parquet, ARFF, .mat or .npz")
    _table_options(parser)


def _table_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("columns").add_argument
    add("--label", metavar="COLUMN", help="the column of classes; without it, every row is a target")
    add("--target", action="append", metavar="VALUE", help="the class of the normal rows; may be repeated")
    add("--keep", action="append", metavar="COLUMN", help="use a column that would be left out; may be repeated")
    add("--drop", action="append", metavar="COLUMN", help="leave out a column; may be repeated")
    add("--time", metavar="COLUMN", help="hold out stretches of time, for advice and calibration")
    add("--group", metavar="COLUMN", help="hold out whole groups, for advice and calibration")
    add = parser.add_argument_group("reading (detected unless given)").add_argument
    add("--separator", help="a character, or comma, semicolon, tab, bar, spaces or aligned")
    add("--decimal", metavar="MARK", help="the decimal mark: . or ,")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row names the columns")
    add("--skip-rows", type=int, metavar="N", help="the lines above the table")
    add("--encoding", help="such as utf-8 or cp1252")
    add("--sheet", help="the sheet of a workbook")


def _atlas(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--atlas", metavar="A", help="wide (the default), paper, or the folder of your own")


def _plugin(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plugin", metavar="MODULE", help="import this module, and use the estimators in its DETECTORS"
    )


def _fitting(parser: argparse.ArgumentParser) -> None:
    _plugin(parser)
    parser.add_argument("--jobs", type=_positive, metavar="N", help="worker processes (default: one for each core)")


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


def _pick(arguments: Arguments, *names: str) -> dict[str, Any]:
    """The arguments that were given, so that the functions' own defaults hold for the rest."""
    return {name: value for name in names if (value := getattr(arguments, name, None)) is not None}


def _common(arguments: Arguments) -> dict[str, Any]:
    return _pick(arguments, *_COLUMNS, "atlas", "jobs") | {"plugins": _plugins(arguments)}


def _table(arguments: Arguments, path: Path) -> Any:
    return occdash.read_table(path, occdash.ReadOptions(**_pick(arguments, *_READING)))


def _plugins(arguments: Arguments) -> Any:
    if arguments.plugin is None:
        return None
    from occdash.detectors.plugin import import_plugins

    sys.path.append(str(Path.cwd()))  # a console script does not look in the current folder by itself
    return import_plugins(arguments.plugin)


def _json(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False, allow_nan=False)


def _report(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
