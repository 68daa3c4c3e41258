import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import occdash


def fit(normal, features, outliers=20, **settings):
    rows = normal(300 + outliers, features)
    rows[300:, 0] += 4
    return occdash.fit(rows, label=np.arange(len(rows)) < 300, target=True, **settings)


@pytest.mark.parametrize(("outliers", "expected"), [(2, "blend"), (3, "learned")])
def test_it_is_the_default_from_three_outliers(outliers, expected, normal):
    assert fit(normal, 3, outliers).detector == expected


def test_it_finds_outliers_like_the_known_ones_better(normal):
    new, truth = normal(600, 30, seed=1), np.arange(600) < 200
    new[truth, 0] += 2.5
    learned, blend = (fit(normal, 30, detector=name).score(new).scores for name in ("learned", "blend"))
    assert roc_auc_score(truth, learned) > 0.88 > 0.78 > roc_auc_score(truth, blend)


@pytest.mark.parametrize("features", [2, 10, 60])
@pytest.mark.parametrize(("column", "shift", "kind"), [(0, -8, "new kind"), (1, 8, "new kind"), (0, 5, "resembles")])
def test_it_flags_new_kinds_and_says_which_kind_a_row_is(column, shift, kind, features, normal):
    new = normal(200, features, seed=1)
    new[:, column] += shift
    scores = fit(normal, features, detector="learned").score(new)
    assert scores.flagged.mean() >= 0.95 and scores.frame["score_note"].str.contains(kind).mean() > 0.8


def test_it_flags_a_new_kind_that_is_within_every_columns_range(pumps):
    rows = pumps(420).assign(state=["ok"] * 400 + ["bad"] * 20)
    rows.loc[400:, "vibration"] += 1.2
    new = pumps(300, seed=1).query("load < 52").assign(current=16, vibration=1.7)
    assert occdash.score(rows, new, label="state", target="ok", detector="learned").flagged.mean() >= 0.95


def test_as_an_estimator_it_takes_outliers_as_minus_one_and_is_blend_without(normal):
    rows, new = normal(110), normal(9, seed=1)
    rows[100:, 0] += 2
    make = occdash.detectors.make
    assert make("learned").fit(rows).score_samples(new).tolist() == make("blend").fit(rows).score_samples(new).tolist()
    towards, away = make("learned").fit(rows, [1] * 100 + [-1] * 10).score_samples([[1.5, 0, 0], [-1.5, 0, 0]])
    assert towards < away


def test_at_a_low_rate_rows_that_are_merely_far_out_do_not_crowd_out_the_known_kind():
    rng = np.random.default_rng(0)
    rows, new = (np.column_stack([rng.normal(size=count), rng.standard_t(8, (count, 9))]) for count in (1520, 300))
    rows[1500:, 0] += 5
    new[:, 0] += 5
    model = occdash.fit(rows, label=np.arange(1520) < 1500, target=True, detector="learned")
    assert model.score(new, 0.002).flagged.mean() > 0.85
