"""Cross-validating the model that `fit` gives: each detector together with the checks, and with outliers held out."""

from collections.abc import Sequence

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks.all_round import AllRound, Recipe
from occdash.checks.base import Reference
from occdash.checks.rows import Rows
from occdash.detectors.learned import Learned
from occdash.method.folds import Fold
from occdash.method.threads import on_threads
from occdash.method.validation import HeldOut, Verdicts
from occdash.scoring.blocks import Blocks
from occdash.scoring.calibration import FAULTY_SHARE
from occdash.scoring.fitting import ALL_ROUND, LEARNED
from occdash.scoring.intake import Intake, in_time, rhythm_of
from occdash.scoring.scorer import fit_checks, net_surprises
from occdash.scoring.screening import screen
from occdash.scoring.tally import Tally
from occdash.tables.preparation import Prepared

_PARTS = 5
_FEWEST_ROWS = 10


def with_checks(prepared: Prepared, held: HeldOut, blocks: Blocks | None) -> HeldOut:
    """The detectors' verdicts as their models would give them, and those of `learned` and the all-round choice.

    Each row is put to the checks once, by a fit that saw neither it nor its block. That stands for it in every fold.
    """
    targets = len(prepared.target_rows)
    positions = prepared.positions(np.append(prepared.target_rows, prepared.outlier_rows))
    measured = _measure(prepared, positions, _parts(held.folds, blocks))
    measured = measured[
        positions[np.concatenate([np.append(fold.targets, targets + fold.outliers) for fold in held.folds])]
    ]

    def as_model(oddness: Floats, knows_outliers: bool = False) -> Verdicts:
        measures = np.column_stack([oddness, measured[:, 2:]])
        scores = -Tally(measures[~held.is_outlier], prepared.structure.is_log, knows_outliers).scores(measures)
        return Verdicts(scores, scores >= np.quantile(scores[~held.is_outlier], 0.1))

    models = {LEARNED: as_model(measured[:, 0], knows_outliers=True), ALL_ROUND: as_model(measured[:, 1])}
    return HeldOut(
        held.folds, models | dict(held.verdicts) | {name: as_model(-held.scores[name]) for name in held.scores}
    )


def _measure(prepared: Prepared, positions: Ints, parts: list[Fold]) -> Floats:
    """For each of the table's rows: its oddness under `learned` and under `blend`, and its surprises."""
    intake, targets = Intake.of(prepared), len(prepared.target_rows)
    rows, times = intake.rows(prepared.table, prepared.encoded), intake.times(prepared.table)
    normal = positions[np.append(parts[0].train, parts[0].targets)]
    outliers = positions[targets + np.concatenate([part.outliers for part in parts])]
    faults = normal[screen(rows.take(normal), FAULTY_SHARE)]
    series = [rows]
    if intake.structure.is_log:
        histories = [places[np.isin(places, positions[:targets])] for places in intake.sources(rows).values()]
        series += [
            in_time(rows.take(places), times[places], rhythm_of(rows.take(history), times[history], intake.structure))
            for places, history in zip(intake.sources(rows).values(), histories, strict=True)
            if len(history) >= _FEWEST_ROWS
        ]

    def hold_out(part: Fold) -> list[tuple[Ints, Floats]]:
        held, found = positions[np.append(part.targets, targets + part.outliers)], []
        for source in series:
            train, known, scored = (
                source.take(np.isin(source.positions, some))
                for some in (np.setdiff1d(positions[part.train], faults), np.setdiff1d(outliers, held), held)
            )
            if len(scored) and (source is rows or len(train) >= _FEWEST_ROWS):
                found.append((scored.positions, _held_out(train, known, scored)))
        return found

    results = [each for found in on_threads(hold_out, parts) for each in found]
    measured = np.zeros((len(rows), results[0][1].shape[1]))
    for at, values in results:  # a series' own fit comes after that on all rows, and replaces it
        measured[at] = values
    return measured


def _held_out(train: Rows, known: Rows, scored: Rows) -> Floats:
    learned = AllRound(train, Recipe(Learned(), "robust", known.features))
    assert isinstance(learned.detector, Learned)
    query = learned.query(scored)
    oddness = -np.array([learned.detector.score(query), learned.detector.blend.score(query)])
    return np.column_stack([oddness.T, net_surprises(fit_checks(Reference(train, train)), scored)])


def _parts(folds: Sequence[Fold], blocks: Blocks | None) -> list[Fold]:
    """Folds in which every row is held out exactly once."""
    outliers = np.unique(np.concatenate([fold.outliers for fold in folds]))
    if blocks is None:
        targets = np.append(folds[0].train, folds[0].targets)
        home = np.random.default_rng(0).permutation(len(outliers)) % _PARTS
        part = np.arange(len(targets)) % _PARTS
        return [Fold(targets[part != at], targets[part == at], outliers[home == at]) for at in range(_PARTS)]
    # An outlier that is near no normal row goes to a fold with the rest of its group or stretch of time.
    scored = np.array([np.isin(outliers, fold.outliers) for fold in folds])
    cluster = np.unique(blocks.clusters[1][outliers], return_inverse=True)[1]
    home = np.where(scored.sum(axis=0) == 1, scored.argmax(axis=0), cluster % len(folds))
    return [Fold(fold.train, fold.targets, outliers[home == at]) for at, fold in enumerate(folds)]
