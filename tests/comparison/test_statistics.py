"""The bench's statistics against SciPy, direct calculations and Demšar's tables."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from occdash.comparison.statistics import Estimate, cliques, critical_difference, friedman, holm, ranks, signed_rank

AUCS = np.random.default_rng(0).uniform(0.5, 1, (12, 5)).round(1)  # with many ties


def test_the_interval_is_students_within_the_possible_range():
    found, expected = Estimate.of(AUCS[:, 0], 0, 1), stats.ttest_1samp(AUCS[:, 0], 0).confidence_interval()
    assert (found.low, found.high) == pytest.approx(tuple(expected))
    assert Estimate.of(np.array([0.9, 1.0]), 0, 1).high == 1
    assert np.isnan(Estimate.of(np.array([0.9]), 0, 1).low)


def test_the_signed_rank_test_is_that_of_all_sign_changes():
    leads = np.array([0.1, 0.1, -0.02, 0.3, 0.05, 0.07, -0.1, 0.2])
    sizes = stats.rankdata(abs(leads))
    observed, possible = np.sign(leads) @ sizes, np.array(list(product((-1, 1), repeat=8))) @ sizes
    assert signed_rank(np.append(leads, 0)) == pytest.approx((np.mean(abs(possible) >= observed), observed))
    assert signed_rank(np.zeros(4)) == (1, 0)


def test_holms_correction():
    assert holm(np.array([0.04, 0.01, 0.6, 0.035, 0.7])) == pytest.approx([0.14, 0.05, 1, 0.14, 1])


def test_friedmans_test_with_ties():
    assert friedman(ranks(AUCS)) == pytest.approx(stats.friedmanchisquare(*AUCS.T).pvalue)
    assert friedman(ranks(np.ones((4, 3)))) == 1
    assert ranks(np.array([0.7, 0.9, 0.7])).tolist() == [2.5, 1, 2.5]


@pytest.mark.parametrize(("detectors", "q"), [(2, 1.960), (4, 2.569), (10, 3.164)])
def test_the_critical_difference_has_the_tabled_quantile(detectors, q):
    assert critical_difference(14, detectors) == pytest.approx(q * np.sqrt(detectors * (detectors + 1) / 84), rel=1e-3)


def test_cliques_are_the_longest_runs():
    assert cliques(np.array([1, 1.5, 1.9, 2.7, 5]), 1) == [(0, 2), (2, 3)]
