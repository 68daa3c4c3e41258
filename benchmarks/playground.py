"""How soon a warm server answers: the playground on 100 + 100 rows, and an upload of the breast cancer table.

Each baseline is `benchmarks/library_loop.py` on the same rows. Times are medians, without the browser's drawing.
"""

import json
import tempfile
import time
from pathlib import Path
from statistics import median

from sklearn.datasets import load_breast_cancer

from benchmarks.measure import Measurement
from benchmarks.processes import run_python
from tests.server.harness import Server, Visitor

TURNS = 5


def play(visitor, query):
    """The seconds to the boundaries, the first star and the settled one."""
    start = time.perf_counter()
    visitor.expect("POST", "playground/boundaries", data=query)
    boundaries, start = time.perf_counter() - start, time.perf_counter()
    lines = visitor.expect("POST", "playground/placement", data=query, stream=True).iter_lines(chunk_size=None)
    stars = [time.perf_counter() - start for line in lines if line and "xy" in json.loads(line)]
    return boundaries, stars[0], stars[-1]


def first_star(visitor, home, table):
    """The seconds from confirming an upload's columns until it has a position."""
    choices = {"label": "diagnosis", "targets": ["benign"]}
    upload = visitor.send(table.to_csv(index=False).encode())
    visitor.preview(upload, **choices)
    start, job = time.perf_counter(), visitor.place(upload, choices)
    while not any(b'"xy"' in path.read_bytes() for path in home.glob(f"uploads/{upload}/**/result.json")):
        assert visitor.state(job)["status"] != "failed"
        time.sleep(0.02)
    seconds = time.perf_counter() - start
    visitor.ended(job)
    return seconds


def loop(file, label, target):
    return run_python(Path(__file__).with_name("library_loop.py"), file, label, target).seconds


def run() -> list[Measurement]:
    bundled = load_breast_cancer(as_frame=True)
    cancer = bundled.data.assign(diagnosis=bundled.target_names[bundled.target])
    with tempfile.TemporaryDirectory() as name, Server(home := Path(name) / "home") as server:
        visitor, rows, table = Visitor(server.url), Path(name) / "rows.csv", Path(name) / "cancer.csv"
        rows.write_bytes(visitor.expect("POST", "playground/rows").content)
        cancer.to_csv(table, index=False)
        small = loop(rows, "class", "target")
        # The first turn warms the server. Rows in another order are not in its cache.
        boundaries, first, settled = map(median, zip(*[play(visitor, "") for _ in range(TURNS + 1)][1:], strict=True))
        uploads = [first_star(visitor, home, cancer.sample(frac=1, random_state=turn)) for turn in range(TURNS + 1)]
        large = loop(table, "diagnosis", "benign")
    return [
        Measurement("six boundaries", boundaries, "s", small),
        Measurement("the first star", first, "s", small),
        Measurement("the settled star", settled, "s", small),
        Measurement("an upload's first star", median(uploads[1:]), "s", large),
    ]
