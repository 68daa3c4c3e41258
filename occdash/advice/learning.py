"""Cross-validating the model that `fit` gives: each detector together with the checks, and with outliers held out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from occdash import checks
from occdash.arrays import Floats, Ints
from occdash.checks import tuning
from occdash.checks.reference import Options
from occdash.checks.rows import Rows
from occdash.checks.table.all_round import AllRound
from occdash.detectors.learned import Learned
from occdash.method.folds import Fold
from occdash.method.threads import on_threads
from occdash.method.validation import HeldOut, Verdicts
from occdash.scoring.encoding import ANY_SOURCE
from occdash.scoring.models.fitting import ALL_ROUND, LEARNED
from occdash.scoring.scorer.blocks import Blocks
from occdash.scoring.scorer.combining import Combination
from occdash.scoring.scorer.measuring import FittedChecks
from occdash.scoring.scorer.references import KnownRows

_FEWEST_ROWS = 10
_ALL_ROUND_CHECK = checks.CHECKS.index(AllRound)


@dataclass(frozen=True, eq=False)
class FoldModel:
    """`learned`, fitted without a `fold`, and the `features` of that fold's targets and then its outliers."""

    fold: Fold
    all_round: AllRound
    features: Floats


class HeldOutChecks:
    """What the checks say of the rows that the `folds` hold out, which is the same for every detector.

    The references, the checks and their combination are those of `fit`. Each row is put to the checks once, by a fit
    that saw neither it nor its block. Only the all-round check's measure differs from one detector to the next.
    """

    def __init__(self, known: KnownRows, folds: Sequence[Fold], blocks: Blocks | None) -> None:
        measures, blend_distances, self.fold_models = _measure(known, _parts(folds, blocks))
        positions = np.concatenate([_held_positions(known, fold) for fold in folds])
        self._measures = measures[positions]
        self._is_log = known.encoding.structure.is_log
        self._is_normal = ~HeldOut(folds, {}).is_outlier
        self._own_models = {
            LEARNED: self._as_model(self._measures[:, _ALL_ROUND_CHECK], knows_outliers=True),
            ALL_ROUND: self._as_model(blend_distances[positions]),
        }

    def with_detectors(self, held: HeldOut) -> HeldOut:
        """The detectors' verdicts as their models would give them, and those of `learned` and the all-round choice."""
        others = {name: self._as_model(-scores) for name, scores in held.scores.items()}
        return HeldOut(held.folds, self._own_models | dict(held.verdicts) | others)

    def _as_model(self, distances: Floats, knows_outliers: bool = False) -> Verdicts:
        measures = self._measures.copy()
        measures[:, _ALL_ROUND_CHECK] = distances
        scores = -Combination(measures[self._is_normal], self._is_log, knows_outliers).scores(measures)
        return Verdicts(scores, scores >= np.quantile(scores[self._is_normal], 0.1))


def _held_positions(known: KnownRows, fold: Fold) -> Ints:
    return np.append(known.normal[fold.targets], known.outliers[fold.outliers])


def _measure(known: KnownRows, parts: list[Fold]) -> tuple[Floats, Floats, list[FoldModel]]:
    """For each of the table's rows that a part holds out: its measures under `learned`, and its distance by `blend`.

    The models that come with them are those of all the rows, and not of one source.
    """
    measures = np.zeros((len(known.rows), len(checks.CHECKS)))
    blend_distances = np.zeros(len(known.rows))
    outliers = known.outliers[np.concatenate([part.outliers for part in parts])]
    # A log's rows need their whole past. Elsewhere only the rows of the folds need to be screened.
    sampled = np.sort(known.normal[np.concatenate([part.targets for part in parts])])
    learnt_from = known if known.encoding.structure.is_log else replace(known, normal=sampled)
    trainings = learnt_from.trainings(Options(Learned()))
    members = known.encoding.sources(known.rows)

    def hold_out(part: Fold, source: str, rows: Rows) -> FoldModel | None:
        reference = trainings[source].reference
        held = _held_positions(known, part)
        train = reference.normal.at(known.normal[part.train])
        scored = rows.at(held)
        if not len(scored) or (source != ANY_SOURCE and len(train) < _FEWEST_ROWS):
            return None
        others = replace(known, outliers=np.setdiff1d(outliers, held))
        fitted = FittedChecks(others.reference(train, rows if rows.past else known.rows, reference.options))
        assert isinstance(fitted.all_round.detector, Learned)
        measures[scored.positions] = fitted.measure(scored)
        blend_distances[scored.positions] = -fitted.all_round.detector.blend.score(fitted.all_round.query(scored))
        if source != ANY_SOURCE:
            return None
        order = scored.positions.argsort()
        return FoldModel(part, fitted.all_round, scored.features[order[scored.positions[order].searchsorted(held)]])

    # A source's own scorer comes after that of all the rows, and replaces its measures.
    models: list[FoldModel] = []
    for source in sorted(trainings, key=lambda source: source != ANY_SOURCE):
        rows = known.rows if source == ANY_SOURCE else known.rows.take(members[source])
        if past := trainings[source].reference.normal.past:
            rows = known.encoding.following(rows, known.times, past)
        models += filter(None, on_threads(partial(hold_out, source=source, rows=rows), parts))
    return measures, blend_distances, models


def _parts(folds: Sequence[Fold], blocks: Blocks | None) -> list[Fold]:
    """Folds in which every row is held out exactly once."""
    outliers = np.unique(np.concatenate([fold.outliers for fold in folds]))
    if blocks is None:
        targets = pd.unique(np.concatenate([folds[0].train, *(fold.targets for fold in folds)]))
        most = len(folds[0].train)  # which is fewer than a part has only along a trace
        home = np.random.default_rng(0).permutation(len(outliers)) % tuning.FOLDS
        part = np.arange(len(targets)) % tuning.FOLDS
        return [
            Fold(targets[part != at][:most], targets[part == at], outliers[home == at]) for at in range(tuning.FOLDS)
        ]
    # An outlier that is near no normal row goes to a fold with the rest of its group or stretch of time.
    scored = np.array([np.isin(outliers, fold.outliers) for fold in folds])
    cluster = np.unique(blocks.clusters[1][outliers], return_inverse=True)[1]
    home = np.where(scored.sum(axis=0) == 1, scored.argmax(axis=0), cluster % len(folds))
    return [Fold(fold.train, fold.targets, outliers[home == at]) for at, fold in enumerate(folds)]
