"""Trying out ways of choosing a detector on one problem's held-out scores, without fitting anything."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from occdash.advice.evidence import LABEL_COUNTS
from occdash.advice.ranking import best_first, split_by_fold, wins
from occdash.arrays import Bools, Floats, Ints
from occdash.detectors.base import score_units
from occdash.method.validation import HeldOut

Members = tuple[int, ...]  # one detector or an ensemble, by position in the protocol

MIN_TRIAL_OUTLIERS = max(LABEL_COUNTS) + 10
_DRAWS = 20


@dataclass(frozen=True, eq=False)
class Trial:
    """Standardised scores (detectors, folds, rows), and the rows' numbers (folds, rows).

    Short folds are filled up with NaN and -1, and a detector that failed has NaN throughout.
    """

    targets: Floats
    outliers: Floats
    target_rows: Ints
    outlier_rows: Ints
    _aucs: dict[Members, float] = field(default_factory=dict)

    @classmethod
    def of(cls, held: HeldOut) -> Self:
        """As in a fitted ensemble, a fold's units come from the scores of its training rows when they were held out."""
        rows, is_outlier = held.row, held.is_outlier
        scores = np.array([held.scores.get(name, np.full(len(rows), np.nan)) for name in held.verdicts])
        targets, outliers = [], []
        for number, of_targets, of_outliers in split_by_fold(held, scores):
            centre, spread = score_units(scores[:, ~is_outlier & np.isin(rows, held.folds[number].train)])
            targets.append((of_targets - centre[:, None]) / spread[:, None])
            outliers.append((of_outliers - centre[:, None]) / spread[:, None])
        return cls(
            _stacked(targets, np.nan),
            _stacked(outliers, np.nan),
            _stacked([fold.targets for fold in held.folds], -1),
            _stacked([fold.outliers for fold in held.folds], -1),
        )

    @property
    def outlier_count(self) -> int:
        return len(np.unique(self.outlier_rows[self.outlier_rows >= 0]))

    def auc(self, members: Members) -> float:
        if members not in self._aucs:
            pairs = (self.target_rows >= 0).sum(axis=1) * (self.outlier_rows >= 0).sum(axis=1)
            self._aucs[members] = float(np.mean(self._leads(members).sum(axis=(1, 2)) / pairs)) + 0.5
        return self._aucs[members]

    def judge(self, fixed: Sequence[Members], record: Floats, seed: int) -> tuple[Floats, Floats, Floats]:
        """AUCs of every detector, of the `fixed` choices, and of the best on each of LABEL_COUNTS outliers.

        In each draw, half of the targets and 20 outliers serve the choice, and all the other rows judge it.
        """
        random, detectors = np.random.default_rng(seed), len(self.targets)
        leads = np.array([self._leads(members) for members in [*((at,) for at in range(detectors)), *fixed]])
        ran = ~np.isnan(self.targets[:, 0, 0])
        targets, outliers = (np.unique(rows[rows >= 0]) for rows in (self.target_rows, self.outlier_rows))
        judged, chosen = [], []
        for _ in range(_DRAWS):
            seen, unseen = np.array_split(random.permutation(targets), 2)
            labelled, others = np.split(random.permutation(outliers), [max(LABEL_COUNTS)])
            judged.append(self._aucs_on(leads, unseen, [others])[0])
            measured = self._aucs_on(leads[:detectors], seen, [labelled[:count] for count in LABEL_COUNTS])
            chosen.append([judged[-1][best_first(np.where(ran, aucs, -1), record)[0]] for aucs in measured])
        means = np.mean(judged, axis=0)
        return means[:detectors], means[detectors:], np.mean(chosen, axis=0)

    def _leads(self, members: Members) -> Floats:
        """(folds, targets, outliers): a half for a pair in the right order, minus a half for one in the wrong."""
        targets, outliers = (scores[list(members)].mean(axis=0) for scores in (self.targets, self.outliers))
        return wins(targets, outliers) - 0.5

    def _aucs_on(self, leads: Floats, targets: Ints, outlier_sets: Sequence[Ints]) -> list[Floats]:
        among = _among(self.target_rows, targets).astype(np.float32)
        by_outlier = (among[:, None, :] @ leads)[:, :, 0].astype(float)
        masks = (_among(self.outlier_rows, outliers) for outliers in outlier_sets)
        return [by_outlier[:, mask].sum(axis=1) / max(among.sum(axis=1) @ mask.sum(axis=1), 1) + 0.5 for mask in masks]


def _among(rows: Ints, chosen: Ints) -> Bools:
    """As np.isin, and many times quicker on small arrays. The filler -1 finds the spare last place."""
    marks = np.zeros(rows.max() + 2, dtype=bool)
    marks[chosen] = True
    return marks[rows]


def _stacked(parts: Sequence[NDArray[Any]], filler: float) -> NDArray[Any]:
    """The folds' arrays (..., rows) as one (..., folds, rows)."""
    stacked = np.full((*parts[0].shape[:-1], len(parts), max(part.shape[-1] for part in parts)), filler)
    for number, part in enumerate(parts):
        stacked[..., number, : part.shape[-1]] = part
    return stacked
