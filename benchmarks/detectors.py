"""Each detector's fit and scoring in a fold of the breast cancer table (321 x 30), on one core.

The baseline is the library's detector in `benchmarks/library_loop.py`, where there is one. It does its own distances
and decomposition, which ours share. The last row repeats the work on 20 rows x 5, where nearly all of it is Python's
overhead: that is the most that fitting folds together could save.
"""

import time
import warnings
from collections import Counter

import numpy as np
from sklearn.datasets import load_breast_cancer
from threadpoolctl import threadpool_limits

from benchmarks import library_loop
from benchmarks.measure import Measurement
from occdash.detectors.registry import DETECTORS, create
from occdash.detectors.rows import TrainingSet
from occdash.method.folds import make_folds
from occdash.method.protocol import WIDE
from occdash.method.standardiser import Standardiser

SHARED = "shared work"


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
            for name in DETECTORS:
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
        Measurement("all on 20 rows x 5, against all above", _overhead(train[:20, :5]), "ms", ours.total() * unit),
    ]


def _overhead(rows: np.ndarray, rounds: int = 10) -> float:
    """In milliseconds for a fold."""
    start = time.process_time()
    with threadpool_limits(1):
        for _ in range(rounds):
            query = TrainingSet(rows).query(rows)
            for name in DETECTORS:
                create(name).fit(query.train).score(query)
    return 1000 * (time.process_time() - start) / rounds
