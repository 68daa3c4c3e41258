"""The corners of the limits, as whole processes on tables of digits.

Memory stands beside the table's numbers at 8 bytes each, and a refusal's time beside that for a file that is not there.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.measure import Measurement
from benchmarks.processes import run_python

_READ = "import occdash, sys; occdash.read_table(sys.argv[1]).numbers"


def write_digits(path: Path, rows: int, columns: int) -> Path:
    text = np.full((rows, 2 * columns), ord(","), dtype=np.uint8)
    text[:, ::2] = np.random.default_rng(0).integers(ord("0"), ord("9") + 1, (rows, columns), dtype=np.uint8)
    text[:, -1] = ord("\n")
    path.write_bytes(",".join(f"x{column}" for column in range(columns)).encode() + b"\n" + text.tobytes())
    return path


def refusals(folder: Path) -> Iterator[Measurement]:
    absent = run_python("-m", "occdash", "find", folder / "absent.csv", status=2).seconds
    for what, *shape in (("features", 1500, 39_000), ("cells", 3100, 20_000), ("bytes", 5300, 20_000)):
        run = run_python("-m", "occdash", "find", write_digits(folder / "table.csv", *shape), status=2)
        yield Measurement(f"`find` refuses {shape[0]:,} x {shape[1]:,}: too many {what}", run.seconds, "s", absent)


def corners(folder: Path) -> Iterator[Measurement]:
    path = folder / "table.csv"
    commands = {
        "reading": ("-c", _READ, path),
        "`find`": ("-m", "occdash", "find", path, "--top", 10),
        "`fit`": ("-m", "occdash", "fit", path, "--out", folder / "model"),
        "`place`": ("-m", "occdash", "place", path),
    }
    widest = ("reading", "`find`", "`fit`")
    for rows, columns, names in ((2900, 20_000, widest), (1_200_000, 50, widest), (300, 20_000, ("`place`",))):
        write_digits(path, rows, columns)
        for name in names:
            run = run_python(*commands[name])
            yield Measurement(f"{name}, {rows:,} x {columns:,}", run.seconds, "s")
            yield Measurement("its memory", run.gigabytes, "GB", rows * columns * 8 / 1e9)


def run() -> list[Measurement]:
    with tempfile.TemporaryDirectory() as folder:
        return [*refusals(Path(folder)), *corners(Path(folder))]
