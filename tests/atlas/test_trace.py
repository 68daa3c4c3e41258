import json
from dataclasses import replace

import numpy as np
import pytest

from occdash import InputError, Trace
from occdash.atlas.placement import place
from occdash.atlas.trace import default_values, run_trace
from occdash.data.manipulations import flip_labels, keep_features, shift_means
from occdash.method.protocol import WIDE


def final(problem, atlas, vary, **settings):
    return list(run_trace(problem, atlas, vary, jobs=1, **settings))[-1]


def as_set(rows):
    return set(map(tuple, rows))


def test_mean_shift_scales_the_difference_and_nothing_else(blobs):
    problem = blobs()
    shifted = shift_means(problem, 3)
    before, after = (p.outliers.mean(axis=0) - p.targets.mean(axis=0) for p in (problem, shifted))
    assert after == pytest.approx(3 * before)
    assert np.cov(shifted.outliers.T) == pytest.approx(np.cov(problem.outliers.T))
    assert shifted.targets is problem.targets


def test_label_flip_trades_rows_and_a_stronger_step_includes_a_milder(blobs):
    problem = blobs()
    few, many = (flip_labels(problem, count, seed=0) for count in (3, 8))
    assert as_set(many.targets) | as_set(many.outliers) == as_set(problem.targets) | as_set(problem.outliers)
    assert (
        len(as_set(many.targets) & as_set(problem.outliers))
        == len(as_set(many.outliers) & as_set(problem.targets))
        == 8
    )
    assert as_set(few.targets) & as_set(problem.outliers) < as_set(many.targets)


def test_fewer_features_are_a_subset_and_the_same_in_both_classes(blobs):
    problem = blobs(features=9)
    columns = [
        as_set(np.concatenate([p.targets, p.outliers]).T) for p in (keep_features(problem, n, 0) for n in (2, 5, 9))
    ]
    assert [len(kept) for kept in columns] == [2, 5, 9]
    assert columns[0] < columns[1] < columns[2] == as_set(np.concatenate([problem.targets, problem.outliers]).T)


@pytest.mark.parametrize(
    ("vary", "expected"),
    [
        ("sample-size", (48, 24, 14, 8, 5, 3)),
        ("mean-shift", (0.5, 1, 2, 3, 4)),
        ("label-flip", (0, 1, 2, 4, 7, 10)),
        ("features", (4, 2, 1)),
    ],
)
def test_the_usual_steps_run_from_mild_to_strong(blobs, vary, expected):
    assert default_values(blobs(targets=48), vary, WIDE) == expected


def test_a_sample_size_trace_starts_at_the_placement_and_marks_who_drops_out(small_atlas, blobs):
    traces = list(run_trace(blobs(), small_atlas, "sample-size", values=(40, 20, 3), jobs=1))
    assert [len(trace.steps) for trace in traces] == [1, 2, 3]
    full, _, tiny = traces[-1].steps
    assert full.positions == place(blobs(), small_atlas).positions
    assert (full.dropped, tiny.dropped) == ((), ("mcd",))
    assert tiny.mean_auc < full.mean_auc
    assert Trace.from_json(json.loads(json.dumps(traces[-1].to_json()))) == traces[-1]


@pytest.mark.parametrize(
    ("best_with_half", "rising", "words"), [(0.8, True, "still rising"), (0.895, False, "levelled off")]
)
def test_it_says_whether_auc_is_still_rising(small_atlas, blobs, best_with_half, rising, words):
    trace = final(blobs(), small_atlas, "sample-size", values=(40, 20))
    trace = replace(
        trace, steps=(replace(trace.steps[0], best_auc=0.9), replace(trace.steps[1], best_auc=best_with_half))
    )
    assert trace.still_rising is rising
    assert words in trace.verdict


@pytest.mark.parametrize(("vary", "gain"), [("mean-shift", 1), ("label-flip", -1), ("features", -1)])
def test_auc_moves_the_way_that_the_change_implies(small_atlas, blobs, vary, gain):
    steps = final(blobs(features=8), small_atlas, vary).steps
    assert gain * (steps[-1].mean_auc - steps[0].mean_auc) > 0.05


@pytest.mark.parametrize("vary", ["mean-shift", "label-flip"])
def test_a_change_that_needs_outliers_says_so(small_atlas, blobs, vary):
    with pytest.raises(InputError, match="needs at least 3 labelled outliers, and there are 0"):
        final(blobs(outliers=0), small_atlas, vary)


def test_without_outliers_a_trace_runs_on_the_targets_only_map(small_atlas, blobs):
    trace = final(blobs(outliers=0), small_atlas, "sample-size", values=(40, 10))
    assert (trace.map, trace.steps[1].mean_auc, trace.verdict) == ("targets-only", None, None)


@pytest.mark.parametrize(
    ("vary", "value"), [("sample-size", 2), ("sample-size", 41), ("label-flip", 21), ("features", 1.5)]
)
def test_an_impossible_step_is_refused(small_atlas, blobs, vary, value):
    with pytest.raises(InputError, match="whole number from"):
        final(blobs(), small_atlas, vary, values=[value])
