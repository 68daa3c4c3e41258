"""What the commands print beside their results."""

import json
import sys
from collections.abc import Sequence


def as_json(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False, allow_nan=False)


def report(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def warn(warnings: Sequence[str]) -> None:
    for warning in warnings:
        report(f"Warning: {warning}")


def show_progress(progress: str) -> None:
    """On a terminal, in a line that the next one replaces."""
    if sys.stderr.isatty():
        print(f"{progress:30}", end="\r", file=sys.stderr, flush=True)
