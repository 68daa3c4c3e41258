"""Flag the suspect rows of NEW, with a model that is fitted on FILE or with a saved one."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import occdash
from occdash.cli import given, options, outputs
from occdash.cli.printing import as_json, report, report_findings, show_progress, warn
from occdash.errors import InputError
from occdash.imports import import_quickly
from occdash.store.kinds import SUMMARY
from occdash.store.writing import write_text


def add_arguments(parser: ArgumentParser) -> None:
    options.columns(parser)
    options.detector(parser)
    options.atlas(parser)
    options.fitting(parser)
    options.reading(parser, "reading NEW", "--new-")
    rate = parser.add_mutually_exclusive_group().add_argument
    rate("--false-alarm", type=float, metavar="RATE", help="the share of normal rows to flag (default: 0.05)")
    rate(
        "--false-discovery",
        type=float,
        metavar="Q",
        help="the share of flags that may be false; they then depend on the whole batch",
    )
    parser.add_argument(
        "files",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="FILE and NEW, where NEW is by default the rows of FILE without a label; with --model, any number of NEW",
    )
    parser.add_argument("--model", type=Path, metavar="MODEL", help="a file that `occdash fit` saved")
    outputs.add(parser, "--summary", SUMMARY, metavar="FILE.json", help="also write the counts, warnings and episodes")
    parser.add_argument("--fail-on-flagged", action="store_true", help="exit with 3 if any row is flagged")
    parser.add_argument("--fail-on-episode", action="store_true", help="exit with 3 if a log has an episode")


def run(arguments: Namespace) -> int:
    import_quickly("occdash.api.batches")
    from occdash.api.batches import score_files, summary_json

    settings: dict[str, Any] = given.values(arguments, "false_alarm", "false_discovery") | {"on_progress": _show_rows}
    if arguments.model:
        files, options = arguments.files, given.read_options(arguments, "", "new_")
        results = score_files(occdash.load_model(arguments.model), files, sys.stdout, options, **settings)
    else:
        arguments.file, *new = arguments.files
        files = arguments.files[-1:]
        settings |= (
            {"options": given.read_options(arguments, "new_")}
            | given.values(arguments, "detector")
            | given.common(arguments)
        )
        results = iter([occdash.score_file(given.table(arguments), new[0] if new else None, sys.stdout, **settings)])
    summaries = []
    for path, summary in zip(files, results, strict=True):
        summaries.append((path, summary))
        show_progress("")
        report(f"{path}: {summary.headline}" if len(files) > 1 else summary.headline)
        report_findings((), summary.episodes)
        warn(summary.warnings)
    if arguments.summary:
        write_text(arguments.summary, as_json(summary_json(summaries)), SUMMARY)
    for path, summary in summaries if is_gate(arguments) else ():
        if not summary.scored:
            raise InputError(f"No row of {path} could be checked.")
        if arguments.fail_on_episode and not summary.in_time:
            raise InputError(f"{path} has no episodes to look for, since the model is not of a log.")
    failed = (
        (arguments.fail_on_flagged and each.flagged) or (arguments.fail_on_episode and each.episodes)
        for _, each in summaries
    )
    return 3 if any(failed) else 0


def is_gate(arguments: Namespace) -> bool:
    """Whether the exit status is a verdict. A check that did not happen must then never look like a pass."""
    return arguments.command == "score" and bool(arguments.fail_on_flagged or arguments.fail_on_episode)


def mistake(arguments: Namespace) -> str | None:
    fitting = given.values(arguments, *given.COLUMNS, "detector", "atlas", "plugin")
    if arguments.model is None and len(arguments.files) > 2:
        return "score takes FILE and one NEW. To score several, fit a model and give it with --model."
    if arguments.model and fitting:
        return f"--{next(iter(fitting))} belongs to `occdash fit`: a saved model already holds that choice."
    return None


def _show_rows(rows: int) -> None:
    show_progress(f"{rows:,} rows scored")
