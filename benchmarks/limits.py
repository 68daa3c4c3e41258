"""The corners of the limits, as whole processes on tables of digits.

Memory stands beside the table's numbers at 8 bytes each, and a refusal's time beside that for a file that is not there.
The floor of `place` is what three of its parts take by themselves, with no core idle: `find`, which reads the table and
names the suspect rows; `alp`, which needs all Manhattan distances in every fold; and `l1_ball`, which solves a linear
program there.
"""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.measure import Measurement
from benchmarks.processes import run_python
from occdash.detectors.registry import create
from occdash.detectors.rows import TrainingSet
from occdash.method.processes import workers_for_one_problem
from occdash.method.protocol import WIDE
from occdash.method.scaling import Scaling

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
    }
    for rows, columns in ((2900, 20_000), (2_000_000, 30)):
        write_digits(path, rows, columns)
        for name, words in commands.items():
            run = run_python(*words)
            yield Measurement(f"{name}, {rows:,} x {columns:,}", run.seconds, "s")
            yield Measurement("its memory", run.gigabytes, "GB", rows * columns * 8 / 1e9)


def widest_placing(folder: Path, rows: int = 300, columns: int = 20_000) -> Iterator[Measurement]:
    path = write_digits(folder / "table.csv", rows, columns)
    finding = run_python("-m", "occdash", "find", path, "--top", 10).processor_seconds
    floor = (finding + _two_detectors(rows, columns)) / workers_for_one_problem()
    run = run_python("-m", "occdash", "place", path)
    yield Measurement(f"`place`, {rows:,} x {columns:,}, against its floor", run.seconds, "s", floor)
    yield Measurement("its memory", run.gigabytes, "GB", rows * columns * 8 / 1e9)


def _two_detectors(rows: int, columns: int) -> float:
    """The seconds of `alp` and `l1_ball` in all the folds, of which one is timed."""
    digits = np.random.default_rng(0).integers(10, size=(rows, columns)).astype(float)
    scaled, held_out = Scaling(digits).training, rows // WIDE.folds
    query = TrainingSet(scaled[held_out:]).query(scaled[:held_out])
    with threadpool_limits(1):
        start = time.perf_counter()
        for name in ("alp", "l1_ball"):
            create(name).fit(query.train).score(query)
        seconds = time.perf_counter() - start
    return seconds * WIDE.folds * WIDE.repeats


def run() -> list[Measurement]:
    with tempfile.TemporaryDirectory() as folder:
        return [*refusals(Path(folder)), *corners(Path(folder)), *widest_placing(Path(folder))]
