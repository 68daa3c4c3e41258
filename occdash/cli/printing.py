"""What the commands print beside their results."""

import io
import json
import os
import sys
from collections.abc import Sequence


def prepare_stdout() -> None:
    if not isinstance(sys.stdout, io.TextIOWrapper):
        return
    if isinstance(sys.stdout.buffer, io.FileIO) and sys.stdout is sys.__stdout__:
        # Under PYTHONUNBUFFERED, Python would drop the rest of a write that a full disk cuts short.
        sys.stdout = os.fdopen(sys.stdout.fileno(), "w", buffering=1, encoding="utf-8", newline="", closefd=False)
    else:
        sys.stdout.reconfigure(encoding="utf-8", newline="")  # on any system, users' text stays as it is


def flush_or_abandon() -> None:
    """Give up on a stream that has failed. Python would try it again as it exits, and change the status to 120."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def in_words(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "There is not enough memory for this table. Use fewer rows or columns."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error)


def as_json(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False, allow_nan=False)


def report(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def warn(warnings: Sequence[str]) -> None:
    for warning in warnings:
        report(f"Warning: {warning}")


def report_findings(rules: Sequence[str], episodes: Sequence[object]) -> None:
    for rule in rules:
        report(f"Rule: {rule}.")
    for number, episode in enumerate(episodes, 1):
        report(f"Episode {number}, {episode}")


def show_progress(progress: str) -> None:
    """On a terminal, in a line that the next one replaces."""
    if sys.stderr.isatty():
        print(f"{progress:30}", end="\r", file=sys.stderr, flush=True)
