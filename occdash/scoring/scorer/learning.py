"""From rows to a scorer: screen them, cross-fit the checks, and fit those once more to keep."""

from dataclasses import dataclass, replace

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import tuning
from occdash.checks.reference import Options, Reference
from occdash.checks.rows import Rows
from occdash.checks.table.neighbours import scaling_of
from occdash.detectors.rows import squared_gaps
from occdash.method.folds import Fold
from occdash.method.threads import on_threads, usable_cores
from occdash.scoring.scorer.blocks import Blocks
from occdash.scoring.scorer.measuring import FittedChecks
from occdash.scoring.scorer.scorer import Calibration, Scorer, combination_for
from occdash.scoring.scorer.screening import screen


@dataclass(frozen=True, eq=False)
class Training:
    """A screened `reference`, the gross `faults` that were kept out of it, and `folds` over its normal rows."""

    reference: Reference
    faults: Rows
    folds: list[Fold]


def prepare_training(candidates: Reference, blocks: Blocks | None = None) -> Training:
    """From a reference whose rows come in any order, and may still hold faults up to its contamination.

    `blocks` tell which of those rows must be held out together.
    """
    rows = candidates.normal
    order = rows.shuffled[: tuning.CALIBRATION_ROWS]
    screened = order[: 2 * rows.affordable(tuning.KEPT_ROWS)]
    faults = screened[screen(replace(candidates, normal=rows.take(screened)))]
    if rows.past and blocks and _keep_returning(blocks.targets[faults], len(screened)):
        faults = faults[:0]
    order = order[~np.isin(order, faults)]
    normal = rows.take(order)
    options = replace(candidates.options, detector_rows=_detector_rows(normal, candidates.options))
    reference = replace(candidates, normal=normal, options=options, contamination=0)
    if blocks is None:
        folds = _folds(rows.hashes[order], options.detector_rows)
    else:
        folds = blocks.take(order).folds(np.arange(len(order)), order[:0])
    return Training(reference, rows.take(np.sort(faults)), folds)


def fit_fold(reference: Reference, train: Ints) -> FittedChecks:
    """The checks, fitted on some of the reference's rows."""
    learnt = reference.normal.take(train[: reference.normal.affordable(tuning.KEPT_ROWS)])
    return FittedChecks(replace(reference, normal=learnt))


def cross_fit(training: Training, bar: float = np.inf) -> Scorer:
    """Score each normal row by checks that were fitted without its fold, and calibrate a scorer on those scores.

    A row that scores above the `bar` there is not learnt in the end, so that it gets its score and its reason from
    the same checks as any new row.
    """
    reference = training.reference
    rows = reference.normal
    held_out = [_in_time_order(rows, fold.targets) for fold in training.folds]
    measures, fitted = _measure_held_out(training, held_out)
    sampled_measures = measures[:: len(measures) // tuning.KEPT_ROWS + 1]
    combination = combination_for(reference, sampled_measures)
    scores = np.empty(len(rows))
    scores[np.concatenate(held_out)] = combination.scores(measures)

    kept, checks = _checks_to_keep(training, fitted, np.flatnonzero(scores > bar))
    calibrating = _without_oddest(scores, held_out) if rows.past else scores
    return Scorer(checks, Calibration(sampled_measures, np.sort(calibrating), scores[kept]))


def _measure_held_out(training: Training, held_out: list[Ints]) -> tuple[Floats, list[FittedChecks]]:
    """The measures of each fold's held-out rows in turn, and its checks if there are only two folds.

    Checks hold several copies of their rows, so only as many folds are fitted at a time as there are cores.
    """
    reference = training.reference
    measures: list[Floats] = []
    fitted: list[FittedChecks] = []
    at_once = max(usable_cores(), 2)
    for start in range(0, len(held_out), at_once):
        fitted.clear()
        fitted += on_threads(lambda fold: fit_fold(reference, fold.train), training.folds[start : start + at_once])
        measures += map(FittedChecks.measure, fitted, map(reference.normal.take, held_out[start:]))
    return np.vstack(measures), fitted if len(held_out) == 2 else []


def _checks_to_keep(training: Training, fitted: list[FittedChecks], suspect: Ints) -> tuple[Ints, FittedChecks]:
    """The checks that judge all other rows, and the places of the rows that they learnt from.

    Most detectors' scores shift with the number of rows, so they must be fitted on a fold's rows to score new rows as
    they scored the held-out ones. A detector with units of its own may learn from all the rows.
    """
    reference = training.reference
    rows = len(reference.normal)
    most = reference.options.detector_rows
    # Among equals the first fold wins. With blocks in time it lacks the oldest rows, which matter least.
    best = int(np.argmax([min(len(fold.train), most) for fold in training.folds]))
    train = training.folds[best].train
    if fitted and len(train) >= most and not len(suspect):
        return train[: len(fitted[best].reference.normal)], fitted[best]
    kept = np.arange(rows)
    if not reference.options.detector.has_own_units:
        kept = np.append(train, np.setdiff1d(kept, train))
        reference = replace(reference, options=replace(reference.options, detector_rows=min(most, len(train))))
    kept = kept[~np.isin(kept, suspect)]
    (checks,) = on_threads(lambda places: fit_fold(reference, places), [kept])
    return kept[: len(checks.reference.normal)], checks


def _detector_rows(rows: Rows, options: Options) -> int:
    """More than usual where four times the rows still bring a row's nearest much nearer, as in a machine's cycles."""
    usual = rows.affordable(tuning.DETECTOR_ROWS)
    most = rows.affordable(tuning.KEPT_ROWS)
    tried = usual + usual // 4
    if options.trims or not options.detector.takes_many_rows or most == usual or len(rows) < tried:
        return usual
    scaling = scaling_of(rows.take(slice(usual)))
    distances = np.sqrt(squared_gaps(scaling(rows.take(slice(usual, tried)).features), scaling.training))
    is_finer = distances.min(axis=1).mean() < tuning.FINER_DETAIL * distances[:, ::4].min(axis=1).mean()
    return most if is_finer else usual


def _folds(hashes: Ints, enough: int) -> list[Fold]:
    """Folds over shuffled rows: two if half of the rows are `enough` to learn from.

    A row with a single copy is held out with it, since a new row is not helped by a single copy either.
    """
    places = np.arange(len(hashes))
    count = 2 if len(hashes) >= 2 * enough else tuning.FOLDS
    _, first, which, copies = np.unique(hashes, return_index=True, return_inverse=True, return_counts=True)
    folds = np.where(copies[which] == 2, first[which], places) % count
    return [Fold(places[folds != fold], places[folds == fold], places[:0]) for fold in np.unique(folds)]


def _in_time_order(rows: Rows, places: Ints) -> Ints:
    return places if rows.lines is None else places[np.argsort(rows.lines[places])]


def _keep_returning(blocks_of_faults: Ints, rows: int) -> bool:
    """Whether a log's seeming faults are many and in most of its stretches, and so part of how the machine runs."""
    return len(blocks_of_faults) > tuning.RECURRING * rows and len(np.unique(blocks_of_faults)) > tuning.FOLDS / 2


def _without_oddest(scores: Floats, stretches: list[Ints]) -> Floats:
    """One odd stretch of a log, such as its start or an old fault, must not set the bar."""
    oddest = max(stretches, key=lambda stretch: np.quantile(scores[stretch], tuning.USUAL[1]))
    return np.delete(scores, oddest)
