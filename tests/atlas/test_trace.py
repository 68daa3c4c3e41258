import json
from dataclasses import replace

import numpy as np
import pytest

import occdash
from occdash import InputError, Trace
from occdash.atlas.placement import place
from occdash.atlas.trace import Step, amount, default_values, run_trace
from occdash.method.protocol import WIDE
from occdash.tables.manipulations import flip_labels, keep_features, shift_means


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
    ("best_with_half", "rising", "words"), [(0.8, True, "still rising"), (0.895, False, "no clear rise")]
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


def made_up(vary, aucs):
    return Trace(vary, "", tuple(aucs), tuple(Step(value, {}, auc, auc, "nn", ()) for value, auc in aucs.items()))


def test_the_order_of_the_values_does_not_change_the_verdict():
    aucs = {4: 0.6, 8: 0.9, 16: 0.9}
    rising, falling = made_up("sample-size", aucs), made_up("sample-size", dict(reversed(aucs.items())))
    assert (rising.still_rising, rising.verdict) == (False, falling.verdict)


@pytest.mark.parametrize(
    ("vary", "aucs", "words"),
    [
        ("features", {8: 0.9, 4: 0.8, 1: 0.6}, "falls from 0.900 with 8 features to 0.800 with 4"),
        ("features", {8: 0.9, 4: 0.9, 2: 0.89, 1: 0.6}, "holds up, going from 0.900 with 8 features to 0.890 with 2"),
        ("features", {8: 0.52, 4: 0.52}, "near chance"),
        (
            "label-flip",
            {0: 0.99, 1: 0.98, 5: 0.9, 9: 0.7},
            "0.700 with 9 labels swapped each way. Swapping 5 costs 0.090",
        ),
        ("label-flip", {0: 0.99, 1: 0.98}, "1 label swapped each way: so many wrong labels would hardly show"),
        ("mean-shift", {0.5: 0.7, 4: 0.99}, "rises from 0.700 at 0.5 to 0.990 at 4 times"),
        ("mean-shift", {0.5: 0.99, 4: 1}, "stand out even"),
        ("mean-shift", {0.5: 0.8, 4: 0.8}, "is not what sets the outliers apart"),
    ],
)
def test_every_kind_of_trace_says_what_its_numbers_mean(vary, aucs, words):
    assert words in made_up(vary, aucs).verdict


def test_one_of_something_is_singular():
    assert (amount("features", 1), amount("label-flip", 1)) == ("1 feature", "1 label swapped each way")


def test_a_step_names_all_the_detectors_that_tie(small_atlas, blobs):
    [step] = final(blobs(), small_atlas, "mean-shift", values=[20]).steps
    assert (step.best_auc, step.best_detector) == (1, "gauss")
    assert {"nn", "parzen"} <= set(step.tied)


def test_a_table_of_categories_alone_has_no_means_to_shift(small_atlas, blobs):
    with pytest.raises(InputError, match="only categories"):
        final(replace(blobs(), categories=np.arange(4)), small_atlas, "mean-shift")


@pytest.mark.parametrize(("missing", "targets"), [("keep", 40), ("drop", 35)])
def test_a_trace_treats_blanks_as_its_atlas_does(small_atlas, blobs, missing, targets):
    rows = blobs().targets
    rows[:5, 0] = np.nan
    atlas = replace(small_atlas, protocol=replace(small_atlas.protocol, missing=missing))
    assert occdash.trace(rows, "sample-size", atlas=atlas, jobs=1).values[0] == targets


def test_a_trace_has_the_advised_model_and_forecasts_nothing(small_atlas, blobs, labelled):
    problem = blobs(shift=2)
    given = {"data": labelled(problem.targets, problem.outliers), "label": "label", "target": "ok", "jobs": 1}
    placed = occdash.place(**given, atlas=small_atlas)
    trace = occdash.trace(**given, vary="sample-size", values=[40, 3], atlas=small_atlas)
    assert (trace.model, trace.steps[0].model_auc) == (placed.advice.detector, placed.auc[placed.advice.detector])
    assert trace.steps[1].model_auc < trace.steps[0].model_auc
    assert "The advised model, learned, goes from" in trace.verdict and "help" not in trace.verdict
    assert Trace.from_json(json.loads(json.dumps(trace.to_json()))) == trace
    titles = ["What kind of problem it is", "What the model will do", "What would help most", "The model to take away"]
    for text in (str(placed), placed.to_html()):
        places = [text.index(words) for words in (*titles, "Nearest problems")]
        assert places == sorted(places) and placed.advice.next_steps[0][:30] in text and "(“bad”)" in text
