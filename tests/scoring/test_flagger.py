import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

import occdash


def test_it_passes_scikit_learns_checks():
    results = check_estimator(occdash.OutlierFlagger(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_it_takes_one_name_or_several_and_knows_its_features(pumps):
    rows, new = pumps(100).assign(state="ok"), pumps(30, seed=1)
    flagger = occdash.OutlierFlagger("blend", 0.2, label="state", targets="ok", drop="site").fit(rows)
    scores = occdash.score(rows, new, label="state", target=["ok"], drop=["site"], false_alarm=0.2)
    assert flagger.score_samples(new).tolist() == scores.p_values.tolist()
    assert (
        (flagger.decision_function(new) < 0).tolist()
        == (flagger.predict(new) == -1).tolist()
        == scores.flagged.tolist()
    )
    assert (flagger.feature_names_in_.tolist(), flagger.n_features_in_) == (list(rows), 6)


def test_it_takes_arrays_and_can_be_cloned(normal):
    flagger = clone(occdash.OutlierFlagger("gauss", params={"reject": 0.2})).set_params(false_alarm=0.1).fit(normal(50))
    assert flagger.predict([[0, 0, 0], [9, 9, 9], [0, np.nan, 0], [np.nan] * 3]).tolist() == [1, -1, -1, 0]
    with pytest.raises(occdash.InputError, match="expecting 3 features"):
        flagger.predict([[0, 0]])


def test_a_frame_and_an_array_match_by_position_with_a_warning(normal):
    rows, new = normal(60), np.array([[0, 0, 0], [9, 9, 9]])
    for first, second in ((pd.DataFrame(rows, columns=[*"abc"]), new), (rows, pd.DataFrame(new, columns=[*"abc"]))):
        with pytest.warns(UserWarning, match="feature names"):
            assert occdash.OutlierFlagger().fit(first).predict(second).tolist() == [1, -1]


@pytest.mark.parametrize(("outliers", "expected"), [(0, "blend"), (5, "learned")])
def test_its_default_is_that_of_fit(outliers, expected, pumps):
    rows = pumps(100).assign(state=["bad"] * outliers + ["ok"] * (100 - outliers))
    assert occdash.OutlierFlagger(label="state", targets="ok").fit(rows).model_.detector == expected
