"""Trying out ways of choosing a detector on one problem, all on the same held-out rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from occdash.advice.evidence import LABEL_COUNTS
from occdash.arrays import Floats
from occdash.detectors.auc import auc
from occdash.detectors.base import Detector, score_units
from occdash.detectors.blend import Blend
from occdash.detectors.learned import Learned
from occdash.detectors.rows import TrainingSet
from occdash.method.scaling import Scaling
from occdash.method.threads import on_threads
from occdash.method.validation import HeldOut
from occdash.tables.problem import Problem

MIN_TRIAL_OUTLIERS = max(LABEL_COUNTS) + 10
ENSEMBLE = ("parzen", "mst", "ecod", "alp")


@dataclass(frozen=True, eq=False)
class Trial:
    """AUCs, averaged over the folds of one repeat.

    `singles` has each of the atlas's detectors. For each of LABEL_COUNTS, `learned` has the model that learns from
    so many outliers of other folds, and `picked` the detector that does best on them. Both are NaN with too few.
    """

    singles: Floats
    all_round: float
    ensemble: float
    learned: Floats
    picked: Floats

    @classmethod
    def of(cls, problem: Problem, held: HeldOut, folds: int, seed: int = 0) -> Self:
        names = list(held.verdicts)
        # A detector that failed scores every row alike, and so has an AUC of a half.
        scores = np.array([held.scores.get(name, np.zeros(len(held.row))) for name in names])
        parts = [part for part in held.split_by_fold(scores) if part[0] < folds]
        # As in a fitted ensemble, units come from the scores of held-out targets.
        centre, spread = score_units(np.hstack([targets for _, targets, _ in parts]))
        targets, outliers = ([(part[side] - centre[:, None]) / spread[:, None] for part in parts] for side in (1, 2))
        members = [at for at, name in enumerate(names) if name in ENSEMBLE]
        enough = len(np.unique(held.row[held.is_outlier])) >= MIN_TRIAL_OUTLIERS

        def judge(at: int) -> Floats:
            fold, others = held.folds[parts[at][0]], [other for other in range(len(parts)) if other != at]
            scaling = Scaling(problem.targets[fold.train], problem.categories)
            rows = scaling(np.vstack([problem.targets[fold.targets], problem.outliers[fold.outliers]]))

            def fitted(detector: Detector, known: Floats | None = None) -> float:
                found = detector.fit(train := TrainingSet(scaling.training, known)).score(train.query(rows))
                return auc(found[: len(fold.targets)], found[len(fold.targets) :])

            singles = _aucs(targets[at], outliers[at])
            ensemble = auc(targets[at][members].sum(axis=0), outliers[at][members].sum(axis=0))
            learned, picked = np.full((2, len(LABEL_COUNTS)), np.nan)
            if enough:
                pool = np.concatenate([held.folds[parts[other][0]].outliers for other in others])
                drawn = np.random.default_rng([seed, at]).permutation(len(pool))
                seen_targets, seen_outliers = (np.hstack([side[o] for o in others]) for side in (targets, outliers))
                for place, count in enumerate(LABEL_COUNTS):
                    learned[place] = fitted(Learned(), scaling(problem.outliers[pool[drawn[:count]]]))
                    picked[place] = singles[_aucs(seen_targets, seen_outliers[:, drawn[:count]]).argmax()]
            return np.concatenate([[fitted(Blend()), ensemble], learned, picked, singles])

        means = np.mean(on_threads(judge, range(len(parts))), axis=0)
        (all_round, ensemble), learned, picked, singles = np.split(means, np.cumsum([2, *[len(LABEL_COUNTS)] * 2]))
        return cls(singles, float(all_round), float(ensemble), learned, picked)


def _aucs(targets: Floats, outliers: Floats) -> Floats:
    return np.array(list(map(auc, targets, outliers)))
