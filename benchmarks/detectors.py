"""Each detector's fit and scoring in a fold of the breast cancer table (321 x 30), on one core.

The baseline is the library's detector in `benchmarks/library_loop.py`, where there is one. It does its own distances
and decomposition, which ours share.

The last rows show what stacking folds into one array could save. Five folds' trees are grown as one forest. Python's
overhead is the most that any stacking could save: it is each detector's time on 20 rows x 5, where there is hardly any
arithmetic, scaled by how many more lines of Python the real fold runs.
"""

import sys
import time
import warnings
from collections import Counter
from collections.abc import Callable
from functools import partial
from timeit import repeat

import numpy as np
from sklearn.datasets import load_breast_cancer
from threadpoolctl import threadpool_limits

from benchmarks import library_loop
from benchmarks.measure import Measurement
from occdash.detectors.registry import create
from occdash.detectors.rows import TrainingSet
from occdash.method.folds import make_folds
from occdash.method.protocol import WIDE
from occdash.method.standardiser import Standardiser

SHARED = "shared work"

_STACKED = 5  # folds


def run() -> list[Measurement]:
    rows, is_target = load_breast_cancer(return_X_y=True)
    targets, outliers = rows[is_target == 1], rows[is_target == 0]
    folds = make_folds(len(targets), len(outliers), WIDE)[:10]
    ours, theirs = Counter(), Counter()
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for fold in folds:
            scale = Standardiser.fit(targets[fold.train])
            train, test = scale(targets[fold.train]), scale(np.vstack([targets[fold.targets], outliers[fold.outliers]]))
            ours[SHARED] -= time.process_time()
            query = TrainingSet(train).query(test)
            _ = query.train.typical_distance, [(side.neighbours(1), side.off_span) for side in (query, query.train)]
            ours[SHARED] += time.process_time()
            for name in WIDE.names:
                ours[name] -= time.process_time()
                create(name).fit(query.train).score(query)
                ours[name] += time.process_time()
            for name, score in library_loop.DETECTORS.items():
                theirs[name] -= time.process_time()
                score(train, test)
                theirs[name] += time.process_time()
    unit = 1000 / len(folds)
    found = [Measurement(name, seconds * unit, "ms", theirs[name] * unit or None) for name, seconds in ours.items()]
    return [
        *found,
        Measurement("all", ours.total() * unit, "ms", theirs.total() * unit),
        *(_stacked_trees(name, train) for name in ("iforest", "two_class")),
        Measurement("Python's overhead, against all", 1000 * overhead(train), "ms", ours.total() * unit),
    ]


def overhead(rows: np.ndarray) -> float:
    """In seconds, for a fold with these training rows."""
    total = 0.0
    for name in WIDE.names:
        tiny = partial(_fit_and_score, name, TrainingSet(rows[:20, :5]))
        real = partial(_fit_and_score, name, TrainingSet(rows))
        total += _seconds(tiny) * _lines_run(real) / _lines_run(tiny)
    return total


def _stacked_trees(name: str, rows: np.ndarray) -> Measurement:
    train = TrainingSet(rows)
    alone = create(name)
    together = create(name, trees=_STACKED * alone.trees)
    stacked = 1000 * _seconds(partial(together.fit, train)) / _STACKED
    single = 1000 * _seconds(partial(alone.fit, train))
    return Measurement(f"a fold's {name} as one of {_STACKED}, against by itself", stacked, "ms", single)


def _fit_and_score(name: str, train: TrainingSet) -> None:
    create(name).fit(train).score(train.query(train.rows[: train.count // 5]))


def _seconds(work: Callable[[], object]) -> float:
    with threadpool_limits(1):
        return float(np.median(repeat(work, number=1, repeat=15)))


def _lines_run(work: Callable[[], object]) -> int:
    work()  # The training set's shared work is done once, and is not counted.
    events = Counter()

    def trace(frame: object, event: str, argument: object) -> Callable:
        events[event] += 1
        return trace

    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(None)
    return events["line"]
