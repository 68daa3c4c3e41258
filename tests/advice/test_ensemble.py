from dataclasses import replace

import numpy as np
import pytest

from occdash.advice.trials import ENSEMBLE, Trial
from occdash.atlas.profiling import held_out
from occdash.detectors import make
from occdash.detectors.base import score_units
from occdash.errors import InputError
from occdash.method.protocol import WIDE, DetectorSpec
from occdash.tables.problem import Problem


def test_units_are_the_median_and_the_mean_distance_from_it():
    centre, spread = score_units(np.array([[1.0, 2, 6], [5, 5, 5]]))
    assert (centre.tolist(), spread.tolist()) == ([2, 5], [5 / 3, 1])


@pytest.mark.parametrize("features", [3, 300])
def test_fresh_rows_meet_the_threshold_even_where_training_scores_are_degenerate(features):
    rows = np.random.default_rng(0).normal(size=(600, features))
    model = make("parzen+gauss+alp").fit(rows[:150])
    assert 0.02 < np.mean(model.predict(rows[150:]) == -1) < 0.25
    assert (model.predict(rows[150:] + 5) == -1).all()


def test_a_failing_member_is_named():
    with pytest.raises(InputError, match="member mcd failed"):
        make("nn+mcd").fit(np.random.default_rng(0).normal(size=(20, 60)))


@pytest.mark.parametrize("features", [5, 80])
def test_the_evaluation_judges_what_is_shipped(features):
    rng = np.random.default_rng(0)
    mixing = rng.normal(size=(features, features))
    problem = Problem(rng.normal(size=(60, features)) @ mixing, rng.normal(size=(40, features)) * 1.1 * features**0.5)
    names = (*ENSEMBLE, "+".join(ENSEMBLE), "blend")
    held = held_out(problem, replace(WIDE, detectors=tuple(map(DetectorSpec, names)), repeats=1), jobs=1)
    fitted, trial = (
        [held.fold_aucs(scores[None]).mean() for scores in held.scores.values()],
        Trial.of(problem, held, 10),
    )
    assert [*trial.singles, trial.all_round] == pytest.approx([*fitted, fitted[-1]])
    assert trial.ensemble == pytest.approx(fitted[-2], abs=0.02)
