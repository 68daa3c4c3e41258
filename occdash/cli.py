"""The commands. Each calls the function of the same name, and prints the result."""

import argparse
import io
import json
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import occdash
from occdash.arguments import parse_arguments
from occdash.errors import InputError
from occdash.imports import import_for_good
from occdash.signals import ending_cleanly

if TYPE_CHECKING:
    from occdash.atlas.placement import FoldProgress

Arguments = argparse.Namespace
_COLUMNS = ("label", "target", "keep", "drop", "time", "group")
_READING = ("separator", "decimal", "header", "skip_rows", "encoding", "sheet")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")  # on any system, users' text stays as it is
    try:
        # A server ends its own workers, and a program that calls this keeps its signals.
        with ending_cleanly() if argv is None and arguments.command != "serve" else nullcontext():
            _COMMANDS[arguments.command](arguments)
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
    occdash.serve(**_pick(arguments, "host", "port", "atlas", "data_dir", "prefix", "jobs"))


def _place(arguments: Arguments) -> None:
    from occdash.method.workers import starting_workers

    settings = _common(arguments)  # first, since a plugin's folder must be on the path that workers inherit
    with starting_workers(**_pick(arguments, "jobs")):
        import_for_good("occdash.api.placing", "scipy.spatial.distance")
        placed = occdash.place(_table(arguments), on_progress=_show_progress, **settings)
    for warning in placed.warnings:
        _report(f"Warning: {warning}")
    print(_json(placed.to_json()) if arguments.json else placed)
    if arguments.report:
        arguments.report.write_text(placed.to_html(), encoding="utf-8")


def _score(arguments: Arguments) -> None:
    options = occdash.ReadOptions(**{name: getattr(arguments, f"new_{name}") for name in _READING})
    settings = _pick(arguments, "detector", "false_alarm") | _common(arguments)
    summary = occdash.score_file(
        _table(arguments), arguments.new, sys.stdout, options=options, report=_report, **settings
    )
    _report(summary.headline)


def _trace(arguments: Arguments) -> None:
    from occdash.api.tracing import trace_as_json, trace_as_text

    trace = occdash.trace(
        _table(arguments), arguments.vary, values=arguments.values, report=_report, **_common(arguments)
    )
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


def _evaluate(arguments: Arguments) -> None:
    from occdash.advice.evidence import evidence_markdown

    evidence = occdash.evaluate(**_pick(arguments, "atlas", "data_dir", "save"), report=_report)
    print(_json(evidence.to_json()) if arguments.json else evidence_markdown(evidence).rstrip())


def _credits(arguments: Arguments) -> None:
    from occdash.data.catalogue.credits import credits_markdown

    print(credits_markdown().rstrip())


_COMMANDS = {
    "serve": _serve,
    "place": _place,
    "score": _score,
    "trace": _trace,
    "export": _export,
    "build": _build,
    "evaluate": _evaluate,
    "credits": _credits,
}


def _pick(arguments: Arguments, *names: str) -> dict[str, Any]:
    """The arguments that were given, so that the functions' own defaults hold for the rest."""
    return {name: value for name in names if (value := getattr(arguments, name, None)) is not None}


def _common(arguments: Arguments) -> dict[str, Any]:
    return _pick(arguments, *_COLUMNS, "atlas", "jobs") | {"plugins": _plugins(arguments)}


def _table(arguments: Arguments) -> Any:
    return occdash.read_table(arguments.file, occdash.ReadOptions(**_pick(arguments, *_READING)))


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


def _show_progress(progress: "FoldProgress") -> None:
    if sys.stderr.isatty():
        line = f"Fold {progress.done} of {progress.total}" if progress.done < progress.total else ""
        print(f"{line:20}", end="\r", file=sys.stderr, flush=True)
