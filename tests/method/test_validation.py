from dataclasses import dataclass, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from occdash import InputError
from occdash.detectors import make
from occdash.detectors.kinds.neighbours import NearestNeighbour
from occdash.detectors.registry import create
from occdash.method.folds import make_folds, thin_folds
from occdash.method.protocol import PAPER, WIDE, Protocol
from occdash.method.standardiser import DEPARTURE, Standardiser
from occdash.method.validation import cross_validate


def validate(problem, detectors, rule="none", jobs=1):
    folds = make_folds(len(problem.targets), len(problem.outliers), replace(WIDE, repeats=1))
    return list(cross_validate(problem, folds, detectors, rule, jobs))[-1]


@given(st.integers(10, 1500), st.integers(0, 1500))
def test_each_repeat_holds_out_every_row_used(targets, outliers):
    folds = make_folds(targets, outliers, WIDE)
    assert len(folds) == (50 if targets <= 500 else 10)
    held_out = np.concatenate([fold.targets for fold in folds[:10]])
    assert len(set(held_out)) == len(held_out) == min(targets, 1000)
    assert all(sorted([*fold.train, *fold.targets]) == sorted(held_out) for fold in folds)
    scored = np.concatenate([fold.outliers for fold in folds[:10]])
    assert len(set(scored)) == (min(outliers, 1000) if outliers >= 3 else 0)
    assert len(scored) == len(set(scored)) * (10 if outliers < 10 else 1)


def test_labelling_outliers_leaves_the_targets_folds_alone():
    without, labelled = make_folds(50, 0, WIDE), make_folds(50, 30, WIDE)
    assert [fold.train.tolist() for fold in without] == [fold.train.tolist() for fold in labelled]


def test_fewer_targets_than_folds_are_refused():
    with pytest.raises(InputError, match="at least 10 targets, and there are 9"):
        make_folds(9, 5, WIDE)


def test_thinning_keeps_the_test_rows_and_nests_the_training_rows():
    folds = make_folds(50, 30, WIDE)
    for full, some, few in zip(folds, thin_folds(folds, 20, 0), thin_folds(folds, 3, 0), strict=True):
        assert set(few.train) < set(some.train) < set(full.train)
        assert (len(few.train), few.targets.tolist(), few.outliers.tolist()) == (
            3,
            full.targets.tolist(),
            full.outliers.tolist(),
        )


@pytest.mark.parametrize("protocol", [PAPER, WIDE])
def test_a_protocol_survives_storage(protocol):
    assert Protocol.from_json(protocol.to_json()) == protocol


def test_verdicts_and_aucs_are_those_of_a_plain_loop(blobs):
    problem = blobs(shift=1)
    held_out = validate(problem, {"gauss": create("gauss")})
    for number, fold in enumerate(held_out.folds):
        here = held_out.fold == number
        assert held_out.row[here].tolist() == [*fold.targets, *fold.outliers]
        test = np.concatenate([problem.targets[fold.targets], problem.outliers[fold.outliers]])
        detector = make("gauss").fit(problem.targets[fold.train])
        assert held_out.scores["gauss"][here] == pytest.approx(detector.score_samples(test))
        assert held_out.verdicts["gauss"].accepted[here].tolist() == (detector.predict(test) == 1).tolist()
        expected = roc_auc_score(~held_out.is_outlier[here], detector.score_samples(test))
        assert held_out.fold_aucs(held_out.scores["gauss"][None])[0, number] == pytest.approx(expected)


def test_a_detector_that_breaks_in_one_fold_has_failed_and_sinks_no_other(blobs):
    @dataclass(kw_only=True)
    class Brittle(NearestNeighbour):
        def _fit(self, train):
            if train.count == 36:
                raise ZeroDivisionError("out of luck")
            super()._fit(train)

    held_out = validate(blobs(targets=41), {"brittle": Brittle(), "nn": create("nn")})
    assert held_out.failures == {"brittle": "ZeroDivisionError: out of luck"}
    assert list(held_out.scores) == ["nn"]


def test_workers_give_the_same_scores_as_one_process(blobs):
    detectors = {name: create(name) for name in WIDE.names}
    alone, shared = (validate(blobs(), detectors, rule="robust", jobs=jobs).scores for jobs in (1, 2))
    assert len(alone) == 24
    assert all(alone[name].tolist() == shared[name].tolist() for name in alone)


@given(st.sampled_from([1e-200, 1e-6, -1, 2.54, 1e9, 1e200]), st.sampled_from([0, -40, 273.15]))
def test_standard_units_are_identical_in_any_units(factor, shift):
    rng = np.random.default_rng(0)
    rows = np.column_stack([rng.normal(size=40), rng.integers(3, size=40), np.arange(40) > 34])
    other = (rows + shift) * factor
    assert Standardiser.fit(other[:30])(other).tolist() == Standardiser.fit(rows[:30])(rows).tolist()


def test_any_departure_from_a_constant_has_the_same_size():
    scale = Standardiser.fit(np.array([[1.0, 0], [3, 0]]))
    assert scale(np.array([[2.0, 0], [2, 1e-9], [1, -500]])).tolist() == [[0, 0], [0, DEPARTURE], [1, DEPARTURE]]
