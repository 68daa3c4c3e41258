"""The commands. Each calls the function of the same name, and prints the result."""

import argparse
import io
import json
import os
import sys
from collections.abc import Callable, Sequence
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
_COLUMNS = ("label", "target", "keep", "drop", "time", "group", "missing")
_READING = ("separator", "decimal", "header", "skip_rows", "encoding", "sheet", "missing_markers")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")  # on any system, users' text stays as it is
    status = None
    try:
        # A server ends its own workers, and a program that calls this keeps its signals.
        with ending_cleanly() if argv is None and arguments.command != "serve" else nullcontext():
            status = _COMMANDS[arguments.command](arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        _report(f"occdash: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    return status or 0


def _serve(arguments: Arguments) -> None:
    if _plugins(arguments):
        os.environ["OCCDASH_PLUGIN"] = arguments.plugin  # for the server's worker processes
    occdash.serve(**_pick(arguments, "host", "port", "atlas", "data_dir", "prefix", "jobs"))


def _place(arguments: Arguments) -> None:
    import_for_good("occdash.api.placing")
    from occdash.method.workers import sharing_imports

    with sharing_imports():
        placed = occdash.place(_table(arguments), on_progress=_show_folds, **_common(arguments))
    _warn(placed.warnings)
    print(_json(placed.to_json()) if arguments.json else placed)
    if arguments.report:
        arguments.report.write_text(placed.to_html(), encoding="utf-8")


def _find(arguments: Arguments) -> None:
    import_for_good("occdash.api.finding")
    from occdash.api.finding import find_file

    survey = find_file(arguments.file, sys.stdout, _options(arguments), arguments.top, **_pick(arguments, *_COLUMNS))
    _warn(survey.warnings)
    _report(survey.headline)


def _fit(arguments: Arguments) -> None:
    import_for_good("occdash.api.scoring")
    model = occdash.fit(_table(arguments), **_pick(arguments, "detector"), **_common(arguments))
    _warn(model.warnings)
    model.save(arguments.out)
    _report(f"{model} It is saved in {arguments.out}.")


def _score(arguments: Arguments) -> int:
    import_for_good("occdash.api.batches")
    from occdash.api.batches import score_files, summary_json

    settings: dict[str, Any] = _pick(arguments, "false_alarm", "false_discovery") | {"on_progress": _show_rows}
    if arguments.model:
        files, options = arguments.files, _options(arguments, "", "new_")
        results = score_files(occdash.load_model(arguments.model), files, sys.stdout, options, **settings)
    else:
        arguments.file, *new = arguments.files
        files = arguments.files[-1:]
        settings |= {"options": _options(arguments, "new_")} | _pick(arguments, "detector") | _common(arguments)
        results = iter([occdash.score_file(_table(arguments), new[0] if new else None, sys.stdout, **settings)])
    summaries = []
    for path, summary in zip(files, results, strict=True):
        summaries.append((path, summary))
        _show("")
        _report(f"{path}: {summary.headline}" if len(files) > 1 else summary.headline)
        for number, episode in enumerate(summary.episodes, 1):
            _report(f"Episode {number}, {episode}")
        _warn(summary.warnings)
    if arguments.summary:
        arguments.summary.write_text(_json(summary_json(summaries)), encoding="utf-8")
    return 3 if arguments.fail_on_flagged and any(summary.flagged for _, summary in summaries) else 0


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

    settings = _pick(arguments, "source", "out", "data_dir", "each_class", "scheduler") | _common(arguments)
    print(atlas_as_text(occdash.build(**settings, options=_options(arguments), report=_report)))


def _compare(arguments: Arguments) -> None:
    if arguments.out:
        arguments.out.mkdir(parents=True, exist_ok=True)  # a bad path shows now, not after the run
    limits = _pick(arguments, "origin", "domain", "min_rows", "max_rows", "min_features", "max_features")
    settings = _pick(arguments, "data_dir", "scheduler") | _common(arguments)
    compared = occdash.compare(**settings, **limits, report=_report)
    _warn(compared.warnings)
    print(compared)
    if arguments.out:
        compared.save(arguments.out)


def _upgrade(arguments: Arguments) -> None:
    from occdash.api.building import atlas_as_text

    print(atlas_as_text(occdash.upgrade(arguments.folder, arguments.out)))


def _evaluate(arguments: Arguments) -> None:
    from occdash.advice.evidence import evidence_markdown

    evidence = occdash.evaluate(**_pick(arguments, "atlas", "data_dir", "save"), report=_report)
    print(_json(evidence.to_json()) if arguments.json else evidence_markdown(evidence).rstrip())


def _credits(arguments: Arguments) -> None:
    from occdash.data.catalogue.credits import credits_markdown

    print(credits_markdown().rstrip())


_COMMANDS: dict[str, Callable[[Arguments], int | None]] = {
    "serve": _serve,
    "place": _place,
    "find": _find,
    "fit": _fit,
    "score": _score,
    "trace": _trace,
    "export": _export,
    "build": _build,
    "compare": _compare,
    "upgrade": _upgrade,
    "evaluate": _evaluate,
    "credits": _credits,
}


def _pick(arguments: Arguments, *names: str) -> dict[str, Any]:
    """The arguments that were given, so that the functions' own defaults hold for the rest."""
    return {name: value for name in names if (value := getattr(arguments, name, None)) is not None}


def _common(arguments: Arguments) -> dict[str, Any]:
    return _pick(arguments, *_COLUMNS, "atlas", "jobs") | {"plugins": _plugins(arguments)}


def _options(arguments: Arguments, *prefixes: str) -> "occdash.ReadOptions":
    given = _pick(arguments, *(prefix + name for prefix in prefixes or [""] for name in _READING))
    return occdash.ReadOptions(**{name.removeprefix("new_"): value for name, value in given.items()})


def _table(arguments: Arguments) -> Any:
    return occdash.read_table(arguments.file, _options(arguments))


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


def _warn(warnings: Sequence[str]) -> None:
    for warning in warnings:
        _report(f"Warning: {warning}")


def _show_folds(progress: "FoldProgress") -> None:
    _show(f"Fold {progress.done} of {progress.total}" if progress.done < progress.total else "")


def _show_rows(rows: int) -> None:
    _show(f"{rows:,} rows scored")


def _show(progress: str) -> None:
    """On a terminal, in a line that the next one replaces."""
    if sys.stderr.isatty():
        print(f"{progress:30}", end="\r", file=sys.stderr, flush=True)
