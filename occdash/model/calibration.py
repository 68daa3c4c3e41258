"""P-values for new rows, from the scores of targets that the detector was not fitted on."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.detectors.base import Detector, score_units
from occdash.detectors.rows import TrainingSet
from occdash.method.folds import Fold
from occdash.method.standardiser import Standardiser
from occdash.model.blocks import Blocks

FOLDS = 5
MAX_FITTED_ROWS = 2000
MAX_CALIBRATION_ROWS = 200_000
ONE_FIT_FROM = 2500  # targets; below this, all of them calibrate, by cross-validation

_BATCH_CELLS = 2**20
_TIE = 1e-9  # relative; equal rows may differ by rounding when they are scored in different company


@dataclass(frozen=True, eq=False)
class _FittedDetector:
    """A detector with the rows and the scaling that it was fitted on."""

    detector: Detector
    train: TrainingSet
    standardiser: Standardiser
    standardise: bool

    @classmethod
    def fit(cls, pattern: Detector, rows: Floats, standardise: bool) -> Self:
        standardiser = Standardiser.fit(rows)
        train = TrainingSet(standardiser(rows) if standardise else rows)
        return cls(replace(pattern).fit(train), train, standardiser, standardise)

    def score(self, rows: Floats) -> Floats:
        size = max(_BATCH_CELLS // max(self.train.count, self.train.features, 500), 1)
        batches = (rows[start : start + size] for start in range(0, len(rows), size))
        queries = (self.train.query(self.standardiser(batch) if self.standardise else batch) for batch in batches)
        return np.concatenate([np.empty(0), *map(self.detector.score, queries)])

    def departures(self, rows: Floats) -> Ints:
        """How many of the columns that were constant each row changes."""
        return np.asarray(np.count_nonzero(self.standardiser(rows)[:, self.standardiser.constant], axis=1))


@dataclass(frozen=True, eq=False)
class Calibration:
    """A fitted model, and the sorted scores that targets got from it or its siblings when they were held out.

    One fold's model scores the new rows, so that their scores are of the same kind as the held-out ones. Averaging
    over the folds would narrow them, and a detector with random starts would then flag far too few.

    Some detectors overlook a change in a column that never varied, so such departures are counted and ranked too. A
    row's rank is the lower of its two, and `p_of_rank` gives the share of normal rows that rank as low in either.
    """

    model: _FittedDetector
    held_scores: Floats
    held_departures: Ints
    p_of_rank: Floats

    @classmethod
    def fit(cls, pattern: Detector, targets: Floats, blocks: Blocks | None, standardise: bool) -> Self:
        folds = _folds(len(targets), blocks)
        models = [_FittedDetector.fit(pattern, targets[fold.train], standardise) for fold in folds]
        held = [(model, targets[fold.targets]) for model, fold in zip(models, folds, strict=True)]
        scores = np.concatenate([model.score(rows) for model, rows in held])
        departures = np.concatenate([model.departures(rows) for model, rows in held])
        # Of blocks in time, this is the model without the earliest.
        model = max(models, key=lambda model: model.train.count)
        return cls(model, np.sort(scores), np.sort(departures), _p_of_rank(scores, departures))

    @property
    def rows(self) -> int:
        """How many held-out targets there are. No p-value is below 1 / (rows + 1)."""
        return len(self.held_scores)

    def judge(self, rows: Floats, unseen: Ints) -> tuple[Floats, Floats]:
        """Each row's p-value, and its score: 0 for a typical target, and higher for a more unusual row.

        `unseen` counts each row's categories that the table did not have.
        """
        scores = self.model.score(rows)
        (centre,), (spread,) = score_units(self.held_scores[None])
        by_score = self.held_scores.searchsorted(scores + _TIE * (np.abs(scores) + abs(centre)), side="right")
        by_departures = self.rows - self.held_departures.searchsorted(self.model.departures(rows) + unseen)
        # Scores span many orders of magnitude, and arcsinh is a logarithm that allows any sign.
        return self.p_of_rank[np.minimum(by_score, by_departures)], np.arcsinh((centre - scores) / spread)


def _folds(targets: int, blocks: Blocks | None) -> list[Fold]:
    order, none = np.random.default_rng(0).permutation(targets), np.empty(0, dtype=int)
    if targets < ONE_FIT_FROM:
        if blocks is None:
            return [Fold(np.setdiff1d(order, held), held, none) for held in np.array_split(order, FOLDS)]
        return blocks.folds(np.arange(targets), none)
    if blocks is None:
        fitted = np.arange(targets) < min(targets // 2, MAX_FITTED_ROWS)
    else:
        fitted = np.isin(blocks.targets[order], np.unique(blocks.targets)[::2])
    return [Fold(order[fitted][:MAX_FITTED_ROWS], order[~fitted][:MAX_CALIBRATION_ROWS], none)]


def _p_of_rank(scores: Floats, departures: Ints) -> Floats:
    """For each rank from 0, the usual (rank + 1) / (rows + 1), plus the rows that rank so low by departures alone."""
    count = len(scores)
    by_score = np.sort(scores).searchsorted(scores, side="right")
    by_departures = count - np.sort(departures).searchsorted(departures)
    first, last = np.minimum(by_score, by_departures), by_score
    extra = np.cumsum(np.bincount(first, minlength=count + 1) - np.bincount(last, minlength=count + 1))
    p_values: Floats = np.maximum.accumulate((np.arange(1, count + 2) + extra) / (count + 1)).clip(max=1)
    return p_values
