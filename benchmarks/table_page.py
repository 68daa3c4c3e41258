"""An upload's page on large tables: a review's step while someone else's job runs, and the grid of a million rows.

Times are those of the server's answers, without the browser's drawing.
"""

import re
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.measure import Measurement
from tests.server.harness import Server, Table, Visitor, frame, table

REVIEWED_ROWS, GRID_ROWS, COLUMNS, ANSWERS = 100_000, 1_000_000, 10, 40
GRID_VIEWS = [
    {},
    {"rate": 0.01},
    {"sort": "3", "page": 9000},
    {"show": "flagged"},
    {"find": "x1 > 4"},
    {"find": "1.234"},
]


def rows(count, seed=0):
    return frame(count, count // 1000, COLUMNS, seed).drop(columns="state").to_csv(index=False).encode()


def milliseconds(action):
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def review_steps(made):
    """From sending an answer to having the page with the next row."""
    page = made.page(tab="review")

    def step():
        nonlocal page
        row = int(re.search(r"Is row ([\d,]+)", page)[1].replace(",", ""))
        made.answer(row, "outlier" if row > REVIEWED_ROWS else "normal").raise_for_status()
        page = made.page(tab="review")

    return float(np.percentile([milliseconds(step) for _ in range(ANSWERS)], 95))


def answer_in_the_grid(made):
    """From sending an answer to having the grid with every row ranked again."""

    def step(row):
        made.answer(row, "normal").raise_for_status()
        made.page(tab="rows")

    return float(np.median([milliseconds(lambda row=row: step(row)) for row in range(1, 6)]))


def run() -> list[Measurement]:
    with tempfile.TemporaryDirectory() as home, Server(Path(home)) as server:
        ann, other = Visitor(server.url), Visitor(server.url)
        reviewed = Table(ann, rows(REVIEWED_ROWS), "unknown")
        reviewed.page()
        alone = review_steps(reviewed)
        reranked = answer_in_the_grid(reviewed)
        jobs = [other.place(other.send(table(5000, 200, 30, seed))) for seed in range(3)]
        busy = review_steps(reviewed)
        assert other.state(jobs[-1])["status"] in ("queued", "running"), "The other jobs ended too soon."
        for job in reversed(jobs):
            other.expect("POST", f"jobs/{job}/cancel")

        normal = Table(ann, rows(2000), "normal")
        normal.page(tab="take")
        normal.add(rows(GRID_ROWS, seed=1))
        scoring = milliseconds(lambda: normal.page(tab="rows", patience=600))
        views = [milliseconds(lambda view=view: normal.page(tab="rows", **view)) for view in GRID_VIEWS]
        download = milliseconds(lambda: normal.api("GET", "rows"))
    step = f"A review's step on {REVIEWED_ROWS:,} rows, 95th percentile"
    return [
        Measurement(step, alone, "ms"),
        Measurement(f"{step}, while another table is placed", busy, "ms"),
        Measurement("From an answer to the grid with those rows ranked again, median", reranked, "ms"),
        Measurement(f"Scoring and storing {GRID_ROWS:,} rows of {COLUMNS} columns", scoring / 1000, "s"),
        Measurement("Paging, sorting and filtering them, median", float(np.median(views)), "ms"),
        Measurement("The same, slowest", max(views), "ms"),
        Measurement("Downloading them", download / 1000, "s"),
    ]
