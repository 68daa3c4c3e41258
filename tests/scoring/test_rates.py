"""Fresh normal rows are flagged at the rate that was asked for."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control

import occdash
from occdash.detectors.registry import DETECTORS


def flagged_share(detector, rows, fresh, false_alarm=0.1, **columns):
    return np.mean(occdash.OutlierFlagger(detector, false_alarm, **columns).fit(rows).predict(fresh) == -1)


@pytest.mark.parametrize("detector", [*DETECTORS, "parzen+gauss+alp"])
@pytest.mark.parametrize(("targets", "features"), [(100, 4), (60, 120)])
def test_under_any_detector(detector, targets, features, normal):
    if detector == "mcd" and features > 50:
        with pytest.raises(occdash.InputError, match="mcd cannot be fitted"):
            occdash.fit(normal(targets, features), detector=detector)
        return
    # One calibration set is itself a sample, so the rate is met on average over several.
    tables = [normal(targets + 200, features, seed) for seed in range(3)]
    assert 0.11 <= np.mean([flagged_share(detector, rows[:targets], rows[targets:], 0.2) for rows in tables]) <= 0.29


@pytest.mark.parametrize("outliers", [0, 10])
def test_with_blanks_categories_and_known_outliers(outliers, pumps):
    shares = []
    for seed in range(4):
        rng, rows = np.random.default_rng(seed), pumps(1300, seed)
        rows = rows.assign(part=[f"p{number}" for number in rng.zipf(1.8, 1300).clip(max=60)], state="ok")
        rows = rows.mask(rng.random(rows.shape) < [0.005, 0.2, 0.05, 0, 0.1, 0, 0])
        rows.loc[: outliers - 1, ["vibration", "state"]] = 2.6, "bad"
        detector = "learned" if outliers else "blend"
        shares.append(flagged_share(detector, rows[:300], rows[300:], label="state", targets="ok"))
    assert np.mean(shares) == pytest.approx(0.1, abs=0.025)


@pytest.mark.parametrize("detector", ["nn", "parzen", "iforest", "lof", "ecod", "blend"])
def test_ties_lower_it(detector):
    tables = np.random.default_rng(0).integers(0, 2, (4, 700, 3))
    assert np.mean([flagged_share(detector, rows[:200], rows[200:]) for rows in tables]) <= 0.1


@pytest.mark.parametrize("detector", ["gauss", "iforest", "blend"])
def test_rare_values_in_many_columns_do_not_raise_it(detector):
    rng = np.random.default_rng(0)
    rows = np.hstack([rng.normal(size=(2300, 5)), rng.random((2300, 60)) < 0.002])
    assert 0.05 <= flagged_share(detector, rows[:300], rows[300:]) <= 0.14


def test_100_000_normal_rows_allow_one_false_alarm_in_10_000(normal):
    assert 0.4e-4 <= flagged_share("gauss", normal(100_000, 2), normal(200_000, 2, seed=1), 1e-4) <= 2e-4


def test_with_too_few_rows_for_the_rate_only_a_gross_row_is_flagged(normal):
    model = occdash.fit(normal(100))
    scores = model.score([[3.5, 0, 0], [9000, 9000, 9000]], 1e-9)
    assert scores.flagged.tolist() == [False, True]
    assert "needs 999,999,999, and the 100 here allow 1 in 101" in scores.warnings[-1]


@pytest.mark.parametrize("draw", ["normal", "lognormal", "exponential", "random"])
def test_a_rate_below_what_the_rows_measure_is_kept_too(draw):
    tables = getattr(np.random.default_rng(0), draw)(size=(4, 5100, 5))
    assert np.mean([flagged_share("blend", rows[:100], rows[100:], 0.001) for rows in tables]) <= 0.001


@pytest.mark.parametrize("rate", [0, 1, 5, np.nan])
@pytest.mark.parametrize("name", ["false_alarm", "false_discovery"])
def test_a_rate_must_be_a_share(name, rate, normal):
    with pytest.raises(occdash.InputError, match="between 0 and 1"):
        occdash.score(normal(20), normal(2), **{name: rate})


@pytest.mark.parametrize("detector", ["nn", "blend"])
@pytest.mark.parametrize("targets", [600, 4200])
def test_a_time_column_keeps_it_on_a_sensor_log(targets, detector, drifting):
    log = pd.DataFrame(drifting(targets + 1500)).assign(second=np.arange(targets + 1500))
    blocked = occdash.score(log[:targets], log[targets:], detector=detector, time="second")
    shuffled = occdash.score(log[:targets], log[targets:], detector=detector, log=False)
    assert blocked.flagged.mean() < 0.07 < 0.4 < shuffled.flagged.mean()


def test_a_false_discovery_rate_is_benjamini_and_hochbergs(normal):
    model, new = occdash.fit(normal(3000)), normal(3000, seed=1)
    new[:150, 0] += 6
    scores = model.score(new, false_discovery=0.1)
    assert scores.flagged.tolist() == (false_discovery_control(scores.p_values) <= 0.1).tolist()
    assert scores.flagged[:150].mean() > 0.95 and scores.flagged[150:].sum() < 0.2 * scores.flagged.sum()
    assert "whole batch" in scores.headline


def test_too_few_rows_for_a_lone_discovery_are_named(normal):
    scores = occdash.score(normal(100), np.vstack([normal(999, seed=1), [[4.5, 0, 0]]]), false_discovery=0.05)
    assert not scores.flagged.any() and "unless at least 199 stand out together" in scores.warnings[-1]


@pytest.mark.parametrize(("features", "fitted"), [(2, 4500), (12, 2000)])
def test_more_rows_are_fitted_where_they_bring_neighbours_much_nearer(features, fitted, normal):
    model = occdash.fit(normal(4500, features))
    assert len(model.fitted.scorers[""].checks.all_round.rows) == fitted
    assert model.score(normal(4000, features, seed=1)).flagged.mean() == pytest.approx(0.05, abs=0.015)
