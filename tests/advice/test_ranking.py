from dataclasses import replace

import numpy as np
import pytest
from scipy.special import ndtr
from sklearn.metrics import roc_auc_score

from occdash.advice.ranking import estimate, rank
from occdash.method.folds import Fold, make_folds
from occdash.method.protocol import WIDE
from occdash.method.validation import HeldOut, Verdicts


def held_out(targets, outliers, folds=None):
    """As if each detector gave a row the same score in every fold. The scores are (detectors, rows)."""
    targets, outliers = np.atleast_2d(targets), np.atleast_2d(outliers)
    folds = folds or make_folds(targets.shape[1], outliers.shape[1], WIDE)
    scores = np.hstack([part for fold in folds for part in (targets[:, fold.targets], outliers[:, fold.outliers])])
    return HeldOut(folds, {f"d{at}": Verdicts(row.astype(float), row > 0) for at, row in enumerate(scores)})


def one_fold(targets, outliers):
    return [Fold(np.arange(0), np.arange(targets), np.arange(outliers))]


def test_auc_and_its_variance_worked_out_on_paper():
    # The targets beat 1/2, 3/4 (a tie) and all of the outliers, which are beaten by all and by half of the targets.
    held = held_out([2, 3, 4], [1, 3], one_fold(3, 2))
    found = estimate(held, held.scores["d0"][None])
    assert found.auc[0] == 0.75 == roc_auc_score([1, 1, 1, 0, 0], [2, 3, 4, 1, 3])
    np.testing.assert_allclose(found.influences[0][0], np.array([-0.25, 0, 0.25]) / 3)
    np.testing.assert_allclose(found.influences[1][0], np.array([0.25, -0.25]) / 2)


def test_repeats_do_not_narrow_an_interval():
    rng = np.random.default_rng(0)
    scores = rng.normal(1, size=60), rng.normal(size=8)
    once, five_times = (rank(held_out(*scores, make_folds(60, 8, replace(WIDE, repeats=n))), {})[0] for n in (1, 5))
    assert (five_times.low, five_times.high) == pytest.approx((once.low, once.high))


def test_three_outliers_all_caught_prove_little():
    few, many = (rank(held_out(np.ones(100), np.zeros(count)), {})[0] for count in (3, 100))
    assert few.auc == many.auc == few.high == 1
    assert few.low < 0.75 < 0.95 < many.low


@pytest.mark.parametrize(("outliers", "shift"), [(3, 1), (3, 3), (10, 2), (60, 0), (60, 2)])
def test_intervals_cover_the_true_auc(outliers, shift):
    rng = np.random.default_rng(0)
    held = held_out(rng.normal(shift, size=(400, 80)), rng.normal(size=(400, outliers)))
    low, high = estimate(held, np.array(list(held.scores.values()))).intervals()
    truth = ndtr(shift / np.sqrt(2))
    assert np.mean((low <= truth) & (truth <= high)) >= 0.94
    assert outliers < 60 or np.mean(high - low) < 0.23


def test_equal_detectors_are_tied_and_a_poor_one_is_not():
    rng = np.random.default_rng(0)
    ranking = rank(held_out(rng.normal([[2], [2], [0]], size=(3, 100)), rng.normal(size=(3, 40))), {})
    assert [(ranked.detector == "d2", ranked.tied) for ranked in ranking] == [(False, True)] * 2 + [(True, False)]


def test_a_tie_goes_to_the_better_record_and_a_failure_comes_last():
    held = held_out(np.ones((2, 20)), np.zeros((2, 5)))
    held = HeldOut(held.folds, {"broken": Verdicts(failure="No luck."), **held.verdicts})
    ranking = rank(held, {"d0": 0.7, "d1": 0.8, "broken": 0.9})
    assert [(ranked.detector, ranked.auc) for ranked in ranking] == [("d1", 1), ("d0", 1), ("broken", 0.5)]
    assert ranking[-1].failure == "No luck."


def test_the_share_caught_at_a_false_alarm_rate():
    # The outliers score below 0, 3, 8 and 50 of the 100 targets.
    (ranked,) = rank(held_out(np.arange(100), [-1, 2.5, 7.5, 49.5], one_fold(100, 4)), {})
    assert [ranked.caught(rate) for rate in (0.01, 0.05, 0.1, 0.5, 1)] == [0.25, 0.5, 0.75, 1, 1]


def test_small_folds_still_resolve_a_small_rate():
    (ranked,) = rank(held_out(np.arange(40), [-1] * 5 + [3.5] * 5), {})
    assert ranked.caught(0.01) == 0.5
