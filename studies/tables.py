"""What the studies share: their one argument, and Markdown tables."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path


def data_folder(description: str | None) -> Path | None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data-dir", type=Path, help="the catalogue's tables; without it they are downloaded")
    return parser.parse_args().data_dir


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
