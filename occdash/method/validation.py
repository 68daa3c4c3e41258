"""Cross-validation: every detector's verdict on every held-out row."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.detectors.auc import column_aucs
from occdash.detectors.base import Detector, DetectorFailure
from occdash.detectors.rows import Query, TrainingSet
from occdash.method.folds import Fold
from occdash.method.processes import Task, run_tasks, workers_for_one_problem
from occdash.method.scaling import Scaling, ScalingRule
from occdash.tables.problem import Problem

FOLDS_PER_TASK = 2


@dataclass(frozen=True, eq=False)
class Verdicts:
    """One detector's scores (higher is more normal) and labels for held-out rows, or the reason that it failed."""

    scores: Floats = field(default_factory=lambda: np.empty(0))
    accepted: Bools = field(default_factory=lambda: np.empty(0, dtype=bool))
    failure: str | None = None

    @classmethod
    def join(cls, parts: Sequence["Verdicts"]) -> "Verdicts":
        """The parts end to end. A detector that failed in one fold has failed."""
        failed = next((part for part in parts if part.failure), None)
        return failed or cls(np.concatenate([p.scores for p in parts]), np.concatenate([p.accepted for p in parts]))


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Verdicts by detector. They run fold after fold, and within a fold over its targets and then its outliers.

    `fold`, `row` and `is_outlier` say what each position is. Scores of different folds do not compare.
    """

    folds: Sequence[Fold]
    verdicts: Mapping[str, Verdicts]

    @property
    def fold(self) -> Ints:
        return np.repeat(np.arange(len(self.folds)), [len(f.targets) + len(f.outliers) for f in self.folds])

    @property
    def row(self) -> Ints:
        """The row's number within the problem's targets or outliers."""
        return np.concatenate([part for f in self.folds for part in (f.targets, f.outliers)])

    @property
    def is_outlier(self) -> Bools:
        sizes = [len(part) for f in self.folds for part in (f.targets, f.outliers)]
        return np.repeat([False, True] * len(self.folds), sizes)

    @property
    def scores(self) -> dict[str, Floats]:
        """The scores of the detectors that ran."""
        return {name: verdicts.scores for name, verdicts in self.verdicts.items() if not verdicts.failure}

    @property
    def failures(self) -> dict[str, str]:
        return {name: verdicts.failure for name, verdicts in self.verdicts.items() if verdicts.failure}

    def split_by_fold(self, scores: Floats) -> Iterator[tuple[int, Floats, Floats]]:
        """For each fold with both classes: its number, and the scores (detectors, rows) of its targets and outliers."""
        start = 0
        for number, fold in enumerate(self.folds):
            middle = start + len(fold.targets)
            end = middle + len(fold.outliers)
            if start < middle < end:
                yield number, scores[:, start:middle], scores[:, middle:end]
            start = end

    def fold_aucs(self, scores: Floats) -> Floats:
        """The AUCs (detectors, folds) of `scores` (detectors, rows), within each fold that holds both classes."""
        aucs = [column_aucs(targets.T, outliers.T) for _, targets, outliers in self.split_by_fold(scores)]
        return np.reshape(aucs, (len(aucs), len(scores))).T.copy()


def cross_validate(
    problem: Problem, folds: Sequence[Fold], detectors: Mapping[str, Detector], rule: ScalingRule, jobs: int = -1
) -> Iterator[HeldOut]:
    """The verdicts so far, as folds finish; the last result holds them all. `jobs` is as in joblib.

    The workers begin at once, and go on whether or not the results are read.
    """
    return so_far(folds, run_tasks(fold_tasks(problem, folds, detectors, rule), workers_for_one_problem(jobs)))


def so_far(folds: Sequence[Fold], results: Iterable[dict[str, Verdicts]]) -> Iterator[HeldOut]:
    """The verdicts so far, for each result of `fold_tasks`."""
    joined: list[dict[str, Verdicts]] = []
    for count, part in enumerate(results, 1):
        joined = [join_verdicts([*joined, part])]
        yield HeldOut(folds[: count * FOLDS_PER_TASK], joined[0])


def fold_tasks(
    problem: Problem, folds: Sequence[Fold], detectors: Mapping[str, Detector], rule: ScalingRule
) -> Iterator[Task[dict[str, Verdicts]]]:
    """A short task for every `FOLDS_PER_TASK` folds. Each carries the rows, so a worker needs no disk."""
    problem, folds = _own_rows(problem, folds)
    for start in range(0, len(folds), FOLDS_PER_TASK):
        yield _run_folds, (problem, folds[start : start + FOLDS_PER_TASK], detectors, rule)


def _own_rows(problem: Problem, folds: Sequence[Fold]) -> tuple[Problem, list[Fold]]:
    """Only the rows that `folds` use, and the folds renumbered to match."""
    targets = np.unique(np.concatenate([part for fold in folds for part in (fold.train, fold.targets)]))
    outliers = np.unique(np.concatenate([fold.outliers for fold in folds]))
    renumbered = [
        Fold(targets.searchsorted(f.train), targets.searchsorted(f.targets), outliers.searchsorted(f.outliers))
        for f in folds
    ]
    return replace(problem, targets=problem.targets[targets], outliers=problem.outliers[outliers]), renumbered


def _run_folds(
    problem: Problem, folds: Sequence[Fold], detectors: Mapping[str, Detector], rule: ScalingRule
) -> dict[str, Verdicts]:
    """Fit and apply each detector in each fold. The detectors given are patterns, and stay unfitted."""
    parts = []
    for fold in folds:
        scaling = Scaling(problem.targets[fold.train], problem.categories, rule)
        test = np.concatenate([problem.targets[fold.targets], problem.outliers[fold.outliers]])
        query = TrainingSet(scaling.training).query(scaling(test))
        parts.append({name: _judge(replace(detector), query) for name, detector in detectors.items()})
        vars(query.train).clear()  # It refers to itself, so its arrays would pile up until the collector came by.
    return join_verdicts(parts)


def join_verdicts(parts: Sequence[Mapping[str, Verdicts]]) -> dict[str, Verdicts]:
    return {name: Verdicts.join([part[name] for part in parts]) for name in parts[0]}


def _judge(detector: Detector, query: Query) -> Verdicts:
    try:
        scores = detector.fit(query.train).score(query)
    except DetectorFailure as failure:
        return Verdicts(failure=str(failure))
    except Exception as error:  # a plugin may raise anything, and must not sink the rest
        return Verdicts(failure=f"{type(error).__name__}: {error}")
    return Verdicts(scores, scores >= detector.threshold)
