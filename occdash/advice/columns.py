"""Which columns the model's AUC depends on.

A column is useful if it tells the classes apart by itself, or if the held-out AUC falls when its values are shuffled
(Breiman's permutation importance). The first finds each of several columns that say the same, which the second would
miss, and the second finds those that matter only together. Correlated columns are shuffled as one, since shuffling
one of them alone makes every row look odd.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from occdash.advice.learning import FoldModel
from occdash.advice.ranking import Estimates, estimate
from occdash.arrays import Bools, Floats, Ints
from occdash.detectors.auc import auc
from occdash.method.folds import Fold
from occdash.method.validation import HeldOut
from occdash.notices import Notice, as_notice
from occdash.scoring.scorer.blocks import Blocks
from occdash.tables.preparation import Prepared
from occdash.tables.table import listed

_FALSE_FINDS = 0.01  # the chance, for each of the two tests, that it calls any column of pure noise useful
_NO_SIGN = 0.01  # A column whose p-value is above this, before any correction, shows no sign of use.
_FEWEST_FOR_NOISE = 20  # outliers; with fewer, a column with an AUC of 0.7 often shows no sign either
_LEAST_FALL = 0.02  # in AUC; shuffling columns that are only weakly correlated with others costs less than this
_CORRELATED = 0.5  # a rank correlation from which two columns are shuffled together
_MOST_SHUFFLED = 24  # columns, those that say most by themselves
_MOST_SCORED = 2500  # shuffled rows in all, which keeps this within a twentieth of the time of `place`
_FEATURES_AT_ONCE = 1000

_PERFECT = 0.995  # the AUC of a measurement that gives the label away
_PERFECT_CODE = 0.98  # and that of a code, which may have been copied from the label with a few slips
_TELLING = 0.9  # If other columns reach this too, several perfect measurements are just those of an easy problem.
_FEWEST_FOR_LEAK = 5  # outliers
_MOST_CODES = 20  # distinct numbers in a column that may hold codes


@dataclass(frozen=True)
class ColumnAdvice:
    """The `useful` columns, the most useful first, and those that show no sign of being anything but `noise`."""

    useful: tuple[str, ...] = ()
    noise: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Alone:
    """For each feature, or each column: how far its AUC is from 0.5, and what its test says."""

    strength: Floats
    is_clear: Bools
    has_sign: Bools


def column_advice(
    prepared: Prepared, held: HeldOut, models: Sequence[FoldModel], blocks: Blocks | None
) -> ColumnAdvice:
    """From the rows of `held`'s folds, and the `models` that were fitted without each part of them."""
    targets = np.unique(held.row[~held.is_outlier])
    outliers = np.unique(held.row[held.is_outlier])
    features = np.vstack([prepared.problem.targets[targets], prepared.problem.outliers[outliers]])
    is_outlier = np.arange(len(features)) >= len(targets)
    clusters = None if blocks is None else (blocks.clusters[0][targets], blocks.clusters[1][outliers])
    starts = np.array(prepared.encoder.starts)

    alone = _by_themselves(features, is_outlier, clusters, starts)
    groups = _correlated_groups(features[~is_outlier], starts, np.argsort(-alone.strength, kind="stable"))
    usefulness = alone.strength.copy()
    is_useful = alone.is_clear.copy()
    has_sign = alone.has_sign.copy()
    for group, fall, is_clear in zip(groups, *_falls(models, groups, starts, blocks), strict=True):
        if alone.is_clear[group].any():  # Its members share the fall as they say much or little by themselves.
            usefulness[group] += max(fall, 0) * alone.strength[group] / alone.strength[group].max()
        elif is_clear and fall >= _LEAST_FALL:
            usefulness[group] += fall
            is_useful[group] = True
        has_sign[group] |= is_clear or fall >= _LEAST_FALL

    names = [column.name for column in prepared.encoder.columns]
    is_noise = ~has_sign & (len(outliers) >= _FEWEST_FOR_NOISE)
    positions = prepared.positions(np.append(prepared.target_rows[targets], prepared.outlier_rows[outliers]))
    leaks = _leaks(prepared.encoded.values[positions], is_outlier, prepared.encoder.has_words, alone)
    told = {
        name for notice in map(as_notice, prepared.warnings) if notice.kind == "giveaway" for name in notice.columns
    }
    return ColumnAdvice(
        useful=tuple(names[column] for column in np.argsort(-usefulness, kind="stable") if is_useful[column]),
        noise=tuple(names[column] for column in np.flatnonzero(is_noise)),
        warnings=_leak_warnings([names[column] for column in leaks if names[column] not in told]),
    )


def _by_themselves(features: Floats, is_outlier: Bools, clusters: tuple[Ints, Ints] | None, starts: Ints) -> _Alone:
    """Rank-sum tests of each feature's value, its distance from the normal median, and whether it is blank."""
    tests = 2 * features.shape[1] + np.isnan(features).any(axis=0).sum()
    parts = [
        _rank_sums(features[:, start : start + _FEATURES_AT_ONCE], is_outlier, clusters, tests)
        for start in range(0, features.shape[1], _FEATURES_AT_ONCE)
    ]
    by_feature = ([getattr(part, name) for part in parts] for name in ("strength", "is_clear", "has_sign"))
    return _Alone(*(np.maximum.reduceat(np.concatenate(values), starts[:-1]) for values in by_feature))


def _rank_sums(features: Floats, is_outlier: Bools, clusters: tuple[Ints, Ints] | None, tests: int) -> _Alone:
    frame = pd.DataFrame(features)
    views = [frame.rank(), (frame - frame[~is_outlier].median()).abs().rank()]
    # Centred ranks as shares, so that the difference between the classes' means is the AUC less 0.5.
    ranks = np.vstack([((view - view.mean()) / len(view)).fillna(0).to_numpy().T for view in views])
    ranks = np.vstack([ranks, np.isnan(features).T / 2])
    sides = (ranks[:, ~is_outlier], ranks[:, is_outlier])
    lead = sides[1].mean(axis=1) - sides[0].mean(axis=1)
    normal, faulty = ((side - side.mean(axis=1, keepdims=True)) / side.shape[1] for side in sides)
    estimates = Estimates(0.5 + lead, (normal, faulty), clusters)
    # A few outliers may all happen to agree, so the error is at least what it would be if the labels were random.
    chance_error = ranks.std(axis=1, ddof=1) * np.sqrt(sum(1 / side.shape[1] for side in sides))

    def passes(level: float) -> Bools:
        margin = np.maximum(estimates.margin(1 - level / 2), ndtri(1 - level / 2) * chance_error)
        return np.asarray((np.abs(lead) > margin + 1e-9).reshape(3, -1).any(axis=0))

    return _Alone(np.abs(lead).reshape(3, -1).max(axis=0), passes(_FALSE_FINDS / tests), passes(_NO_SIGN))


def _correlated_groups(normal: Floats, starts: Ints, order: Ints) -> list[Ints]:
    """The first columns of `order`, in groups that are linked by correlations among the `normal` rows."""
    columns = order[:_MOST_SHUFFLED]
    owners = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    used = np.isin(owners, columns)
    ranks = pd.DataFrame(normal[:, used]).rank()
    standard = ((ranks - ranks.mean()) / ranks.std(ddof=0)).fillna(0).to_numpy()
    membership = owners[used][:, None] == columns
    linked = membership.T @ (np.abs(standard.T @ standard) >= _CORRELATED * len(normal)) @ membership
    reached = np.linalg.matrix_power(linked | np.eye(len(columns), dtype=bool), len(columns))
    return [columns[members] for members in np.unique(reached, axis=0)]


def _falls(
    models: Sequence[FoldModel], groups: Sequence[Ints], starts: Ints, blocks: Blocks | None
) -> tuple[list[float], list[bool]]:
    """How far the held-out AUC falls when each group of columns is shuffled, and whether that is beyond chance."""
    rng = np.random.default_rng(0)
    models = [model for model in models if len(model.fold.targets) and len(model.fold.outliers)]
    if not models:
        return [0.0] * len(groups), [False] * len(groups)
    most = max(_MOST_SCORED // (2 * len(models) * (len(groups) + 1)), 1)  # of each class, in each fold
    owners = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    folds = []
    scores = []
    for model in models:
        fold = model.fold
        targets, outliers = (rng.permutation(len(side))[:most] for side in (fold.targets, fold.outliers))
        rows = model.features[np.append(targets, len(fold.targets) + outliers)]
        shuffled = rng.permutation(rows)
        versions = [rows, *(np.where(np.isin(owners, group), shuffled, rows) for group in groups)]
        scores.append(-model.all_round.distances(np.vstack(versions)).reshape(len(versions), -1))
        folds.append(Fold(fold.train, fold.targets[targets], fold.outliers[outliers]))
    estimates = estimate(HeldOut(folds, {}), np.hstack(scores), blocks)
    falls = estimates.auc[0] - estimates.auc[1:]
    return falls.tolist(), estimates.clearly_below(0, 1 - _FALSE_FINDS / len(groups))[1:]


def _leaks(values: Floats, is_outlier: Bools, has_words: Bools, alone: _Alone) -> list[int]:
    """The columns that part the classes all but perfectly: any code, and a measurement unless the problem is easy."""
    if is_outlier.sum() < _FEWEST_FOR_LEAK:
        return []
    aucs = 0.5 + alone.strength
    codes = []
    for column in np.argsort(-aucs, kind="stable")[:_MOST_SHUFFLED].tolist():
        levels, level = np.unique(values[:, column], return_inverse=True)
        if has_words[column] or len(levels) <= _MOST_CODES:
            # The share of outliers among the other rows that have the same value.
            shares = (np.bincount(level, is_outlier)[level] - is_outlier) / (np.bincount(level)[level] - 1).clip(1)
            codes += [column] if auc(shares[is_outlier], shares[~is_outlier]) >= _PERFECT_CODE else []
    is_perfect = aucs >= _PERFECT
    stands_out = is_perfect.sum() == 1 or (aucs[~is_perfect].size and aucs[~is_perfect].max() < _TELLING)
    return sorted({*codes, *(np.flatnonzero(is_perfect).tolist() if stands_out else ())})


def _leak_warnings(names: Sequence[str]) -> tuple[str, ...]:
    who = listed(names) if len(names) == 1 else f"Each of {listed(names)}"
    text = (
        f"{who} gives the label away: by itself it all but parts the outliers from the normal rows. If it was filled "
        "in from the label, or is not known yet when a new row is judged, drop it, or these AUCs are far too high."
    )
    return (Notice(text, "drop", columns=names),) if names else ()
