"""Each detector's fit and scoring in a fold of the breast cancer table (321 x 30), on one core.

The baseline is the library's detector in `benchmarks/library_loop.py`, where there is one. It does its own distances
and decomposition, which ours share.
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
            ours[SHARED] -= time.perf_counter()
            query = TrainingSet(train).query(test)
            _ = query.train.typical_distance, [(side.neighbours(1), side.off_span) for side in (query, query.train)]
            ours[SHARED] += time.perf_counter()
            for name in DETECTORS:
                ours[name] -= time.perf_counter()
                create(name).fit(query.train).score(query)
                ours[name] += time.perf_counter()
            for name, score in library_loop.DETECTORS.items():
                theirs[name] -= time.perf_counter()
                score(train, test)
                theirs[name] += time.perf_counter()
    unit = 1000 / len(folds)
    found = [Measurement(name, seconds * unit, "ms", theirs[name] * unit or None) for name, seconds in ours.items()]
    return [*found, Measurement("all", ours.total() * unit, "ms", theirs.total() * unit)]
