"""Ranking detectors by AUC, with intervals in which each row counts once however often it was held out."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from occdash.advice.results import ROC_RATES, Ranked
from occdash.arrays import Floats, Ints
from occdash.atlas.summary import FAILED_AUC
from occdash.method.validation import HeldOut
from occdash.scoring.models.fitting import OVERRULING_OUTLIERS
from occdash.scoring.scorer.blocks import Blocks

# The best is the best of two dozen, so a lead must be clearer than the usual 95% to count.
_LEAD_CONFIDENCE = 0.99
# A few outliers may all happen to agree. Allow for one more, on which two detectors differ by this much.
_UNSEEN_DIFFERENCE = 0.25
_MIN_CLUSTERS = 3


@dataclass(frozen=True, eq=False)
class Estimates:
    """Some detectors' AUCs, and how much each row (detectors, rows) moves them, for the targets and the outliers.

    The squares of these influences add up to DeLong's variance. Where rows are not independent, `clusters` has
    each row's group or stretch of time, and the influences within one are added up first.
    """

    auc: Floats
    influences: tuple[Floats, Floats]
    clusters: tuple[Ints, Ints] | None

    @property
    def counts(self) -> tuple[int, int]:
        return self.influences[0].shape[1], self.influences[1].shape[1]

    def intervals(self) -> tuple[Floats, Floats]:
        """95% intervals: the wider of DeLong's and Newcombe's score interval, which stays open at an AUC of 1."""
        margin = self.margin(0.975)
        targets, outliers = self.counts
        truth = np.linspace(0, 1, 10_001)
        shape = 1 + ((targets + outliers) / 2 - 1) * ((1 - truth) / (2 - truth) + truth / (1 + truth))
        reach = 1.96 * np.sqrt(truth * (1 - truth) * shape / (targets * outliers))
        plausible = np.abs(truth - self.auc[:, None]) <= reach + 1e-4
        low, high = truth[plausible.argmax(axis=1)], truth[::-1][plausible[:, ::-1].argmax(axis=1)]
        return np.minimum(low, self.auc - margin).clip(0), np.maximum(high, self.auc + margin).clip(max=1)

    def margin(self, confidence: float) -> Floats:
        """DeLong's one-sided margin of each AUC."""
        return self._margin(self.influences, confidence)

    def clearly_below(self, best: int, confidence: float = _LEAD_CONFIDENCE) -> list[bool]:
        """For each detector, whether its AUC is below that of `best` beyond chance, comparing row by row."""
        targets, outliers = (influence[best] - influence for influence in self.influences)
        unseen = (_UNSEEN_DIFFERENCE / (self.counts[1] + 1)) ** 2
        return list((self.auc[best] - self.auc > self._margin((targets, outliers), confidence, unseen)).tolist())

    def _margin(self, influences: tuple[Floats, Floats], confidence: float, extra_variance: float = 0) -> Floats:
        variance, count = np.full(len(self.auc), extra_variance, dtype=float), min(self.counts)
        for side, influence in enumerate(influences):
            part = _variance(influence)
            if self.clusters is not None and len(distinct := np.unique(self.clusters[side])) >= _MIN_CLUSTERS:
                part = np.maximum(part, _variance(influence @ (self.clusters[side][:, None] == distinct)))
                count = min(count, len(distinct))
            variance += part
        margin: Floats = stdtrit(max(count - 1, 1), confidence) * np.sqrt(variance)
        return margin


def _variance(influence: Floats) -> Floats:
    count = influence.shape[1]
    variance: Floats = (influence**2).sum(axis=1) * count / max(count - 1, 1)
    return variance


def wins(targets: Floats, outliers: Floats) -> Floats:
    """(detectors, targets, outliers): 1 where the target scores as the more normal, and a half for a tie."""
    above, below = targets[:, :, None] > outliers[:, None, :], targets[:, :, None] < outliers[:, None, :]
    halves: Floats = (1 + above.view(np.int8) - below.view(np.int8)) * np.float32(0.5)
    return halves


def estimate(held: HeldOut, scores: Floats, blocks: Blocks | None = None) -> Estimates:
    """From scores (detectors, held-out rows). As in a profile, AUC is found within each fold and then averaged."""
    rows: tuple[list[Ints], list[Ints]] = [], []
    shares: tuple[list[Floats], list[Floats]] = [], []
    for number, targets, outliers in held.split_by_fold(scores):
        won = wins(targets, outliers)
        for side, members in enumerate((held.folds[number].targets, held.folds[number].outliers)):
            rows[side].append(members)
            shares[side].append(won.mean(axis=2 - side, dtype=float))
    auc = np.mean([share.mean(axis=1) for share in shares[0]], axis=0)

    influences, distinct = [], []
    for scored, parts in zip(rows, shares, strict=True):
        numbers, inverse = np.unique(np.concatenate(scored), return_inverse=True)
        pulls = np.hstack([(part - auc[:, None]) / (part.shape[1] * len(parts)) for part in parts])
        influences.append(np.array([np.bincount(inverse, pull) for pull in pulls], dtype=float))
        distinct.append(numbers)
    clusters = None if blocks is None else (blocks.clusters[0][distinct[0]], blocks.clusters[1][distinct[1]])
    return Estimates(auc, (influences[0], influences[1]), clusters)


def best_first(aucs: Floats, record: Floats) -> Ints:
    """The order of the detectors by AUC. Ties go to the better record on the atlas."""
    return np.lexsort((-record, -aucs.round(6)))


def rank(held: HeldOut, record: Mapping[str, float], blocks: Blocks | None = None) -> tuple[Ranked, ...]:
    """Every detector, best first, and those that failed last. `record` is their mean AUC on the atlas."""
    names, scores = list(held.scores), np.array(list(held.scores.values()))
    estimates, curves = estimate(held, scores, blocks), roc_curves(held, scores)
    order = best_first(estimates.auc, np.array([record.get(name, 0.0) for name in names])).tolist()
    below = estimates.clearly_below(order[0])
    auc, low, high = np.round([estimates.auc, *estimates.intervals()], 6).tolist()
    ran = [Ranked(names[at], auc[at], low[at], high[at], not below[at], tuple(curves[at].tolist())) for at in order]
    failed = [Ranked(name, FAILED_AUC, 0.0, 1.0, False, ROC_RATES, why) for name, why in held.failures.items()]
    return (*ran, *failed)


def overrules(held: HeldOut, rival: str, default: str, blocks: Blocks | None = None) -> bool:
    """Whether the lead of `rival` is beyond chance, given that it was picked as the best of all the detectors."""
    estimates = estimate(held, np.array([held.scores[rival], held.scores[default]]), blocks)
    return estimates.counts[1] >= OVERRULING_OUTLIERS and estimates.clearly_below(0, 1 - 0.05 / len(held.scores))[1]


def roc_curves(held: HeldOut, scores: Floats) -> Floats:
    """The share of outliers caught (detectors, ROC_RATES).

    An outlier's price is the false-alarm rate at which it is caught. Its own fold gives that to the nearest of the
    fold's few targets, and only within that step do the other folds' targets refine it.
    """
    pooled = np.sort(scores[:, ~held.is_outlier], axis=1)
    curves = []
    for _, targets, outliers in held.split_by_fold(scores):
        own, half_step = (targets[:, :, None] <= outliers[:, None, :]).mean(axis=1), 0.5 / targets.shape[1]
        fine = np.array([row.searchsorted(found, side="right") for row, found in zip(pooled, outliers, strict=True)])
        price = np.clip(fine / pooled.shape[1], own - half_step, own + half_step)
        curves.append((price[:, :, None] <= np.array(ROC_RATES)).mean(axis=1))
    caught: Floats = np.mean(curves, axis=0).round(4)
    return caught
