import json
from dataclasses import replace

import numpy as np
import pytest

import occdash
from occdash.advice.advising import advise
from occdash.advice.evidence import evidence_for
from occdash.advice.results import Advice
from occdash.advice.terminal import advice_text
from occdash.atlas.placement import place
from occdash.errors import InputError
from occdash.reports.placement import html_report
from occdash.scoring.scorer.blocks import Blocks


def normal(rows, features=4, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, features))


@pytest.fixture
def advice_for(small_atlas, prepared):
    return lambda frame, **choices: advise(prepared(frame, **choices), small_atlas, jobs=1)


def learned(advice):
    return next(ranked for ranked in advice.ranking if ranked.detector == "learned")


def kinds(advice):
    return {finding.kind for finding in advice.findings} - {"suspect-rows"}


def test_three_outliers_give_a_ranking_of_each_detectors_model(labelled, prepared, small_atlas):
    table = prepared(labelled(normal(60), normal(3, seed=1) + 1.2))
    profile = place(table.problem, small_atlas, jobs=1).profile
    advice = advise(table, small_atlas, jobs=1)
    aucs = {ranked.detector: ranked.auc for ranked in advice.ranking}
    assert aucs.pop("learned") > 0.7 and aucs.pop("blend") > 0.7
    assert aucs == pytest.approx(profile.auc_by_detector, abs=0.05)
    assert (advice.basis, advice.detector) == ("cross-validation", "learned")
    assert sum(ranked.tied for ranked in advice.ranking) > 4
    assert "\n  learned" in advice_text(advice)
    assert Advice.from_json(json.loads(json.dumps(advice.to_json(), allow_nan=False))) == advice


@pytest.mark.parametrize("outliers", [0, 2])
def test_with_fewer_the_atlas_decides_and_no_auc_is_claimed(outliers, labelled, advice_for, small_atlas):
    advice = advice_for(labelled(normal(60), normal(outliers) + 3))
    evidence = evidence_for(small_atlas)
    assert (advice.detector, advice.basis, advice.ranking) == (evidence.all_round.detector, "atlas", ())
    text = " ".join(advice.reasons)
    assert f"fell short of the best detector by {evidence.all_round.mean_shortfall:.3f}" in text
    assert "AUC" not in advice.headline and not kinds(advice)


def test_figures_of_another_all_round_choice_are_not_quoted(small_atlas):
    shipped = evidence_for(small_atlas)
    older = replace(shipped, all_round=replace(shipped.all_round, detector="nn+ecod", problems=12))
    assert evidence_for(replace(small_atlas, extras={"advice": older.to_json()})) == shipped


@pytest.mark.parametrize(
    ("targets", "outliers", "expected"),
    [
        (normal(80), normal(30, seed=1) + 4, {"easy"}),
        (normal(80), normal(30, seed=1), {"overlap"}),
        (normal(80), normal(30, seed=1) / 4, {"inside"}),
        (normal(80), normal(30, seed=1) + 1, set()),
        (normal(20, 50), [], {"few-rows"}),
    ],
)
def test_the_diagnosis_follows_the_numbers(targets, outliers, expected, labelled, advice_for):
    assert kinds(advice_for(labelled(targets, outliers))) == expected


@pytest.mark.parametrize(("shift", "better"), [(2.5, True), (30, False)])
def test_learned_is_advised_and_says_whether_it_is_clearly_better(shift, better, labelled, advice_for):
    advice = advice_for(labelled(normal(100, 12), normal(60, 12, seed=1) + shift * np.eye(12)[0]))
    assert advice.detector == "learned" and any("clearly ahead" in reason for reason in advice.reasons) == better


@pytest.mark.parametrize(("outliers", "expected"), [(9, {"learned"}), (60, {"gauss", "mcd", "pca"})])
def test_only_a_clear_lead_on_many_outliers_overrules_learned(outliers, expected, labelled, prepared, small_atlas):
    # A thin linear relation, broken in either direction, is what a covariance sees and neighbours do not.
    # It has too many terms for the check of relations.
    rows = normal(150 + outliers, 30)
    rows[:, 0] = rows[:, 1:].sum(axis=1) + rows[:, 0] * np.repeat([0.01, 1], [150, outliers])
    table = prepared(labelled(rows[:150], rows[150:]))
    advice = advise(table, small_atlas, jobs=1)
    assert advice.ranking[0].detector != "learned" and advice.detector in expected
    assert occdash.fit(table, atlas=small_atlas, jobs=1).detector == advice.detector


def test_learned_is_measured_on_outliers_that_it_has_not_seen(labelled, advice_for):
    # With 40 features it could tell any 12 rows from the rest, had it seen them.
    advice = advice_for(labelled(normal(80, 40), normal(12, 40, seed=1)))
    assert learned(advice).low < 0.5 < learned(advice).high


def test_learned_holds_out_whole_groups_of_outliers(labelled, advice_for):
    rows = normal(200, 8)
    rows[140:] = np.repeat(normal(6, 8, seed=1), 10, axis=0) * 0.7 + rows[140:] / 20
    frame = labelled(rows[:140], rows[140:], machine=[f"M{number // 10}" for number in range(200)])
    assert (
        learned(advice_for(frame, group="machine")).auc < 0.6 < 0.8 < learned(advice_for(frame, drop=("machine",))).auc
    )


def is_warned_of_selection(advice):
    return any("most suspect rows" in warning for warning in advice.warnings)


def test_outliers_that_merely_top_the_ranking_get_no_warning(labelled, advice_for):
    rows = normal(400)
    is_far = np.linalg.norm(rows, axis=1) > np.quantile(np.linalg.norm(rows, axis=1), 0.95)
    assert not is_warned_of_selection(advice_for(labelled(rows[~is_far], rows[is_far])))


def test_labels_on_the_suspect_rows_alone_are_noticed(labelled, advice_for):
    frame = labelled(normal(400)).assign(label=None)
    frame.loc[np.argsort(-occdash.find(frame).scores)[:30], "label"] = ["ok", "ok", "bad"] * 10
    assert is_warned_of_selection(advice_for(frame))
    assert not is_warned_of_selection(advice_for(frame.assign(label=["ok", "ok", "bad"] * 10 + [None] * 370)))


@pytest.mark.parametrize("features", [4, 200])
def test_a_stray_target_is_listed_by_its_row_in_the_table(features, labelled, advice_for):
    rows = normal(60, features)
    rows[3, 0], rows[41, 2] = np.nan, 30 * features**0.5
    suspects = advice_for(labelled(rows)).suspects
    assert (suspects[0].row, suspects[0].column) == (42, "x2")
    assert len(suspects) <= 3


def nn_auc(advice):
    return next(ranked for ranked in advice.ranking if ranked.detector == "nn")


def test_blocks_of_time_take_the_leak_out_of_a_sensor_log(labelled, drifting, advice_for, prepared):
    # The "outliers" are the same process later on, so no detector can truly tell them.
    log = drifting(900)
    frame = labelled(log[:300], log[400::10], second=np.r_[:300, 400:900:10])
    shuffled, blocked = advice_for(frame, drop=("second",), log=False), advice_for(frame, time="second", log=False)
    assert nn_auc(shuffled).auc > 0.97
    assert nn_auc(blocked).low < 0.6 and nn_auc(blocked).auc < 0.8
    assert (blocked.folds, blocked.warnings) == ("time", ())
    assert advice_for(frame, drop=("second",)).folds == "time"
    assert prepared(frame, time="second").problem.fingerprint == prepared(frame, drop=("second",)).problem.fingerprint


def test_groups_take_the_leak_out_of_repeated_measurements(labelled, advice_for):
    rows = np.repeat(normal(30, 8), 6, axis=0) + normal(180, 8, seed=1) / 20
    frame = labelled(rows[:120], rows[120:], patient=[f"P{number // 6}" for number in range(180)])
    shuffled, blocked = advice_for(frame, drop=("patient",), log=False), advice_for(frame, group="patient")
    assert nn_auc(shuffled).auc > 0.99
    # Ten patients are ten outliers, not sixty.
    assert nn_auc(blocked).auc < 0.8 and nn_auc(blocked).high - nn_auc(blocked).low > 0.35
    assert (blocked.folds, blocked.warnings) == ("group", ())


def test_independent_rows_raise_no_warning(labelled, advice_for):
    assert advice_for(labelled(normal(60))).warnings == ()


def test_a_block_of_time_is_parted_from_its_training_rows(labelled, prepared):
    table = prepared(labelled(normal(100), normal(2), second=[*range(100), 35, 500]), time="second")
    fold = Blocks.of(table, 10).folds(np.arange(100), np.arange(2))[3]
    assert (fold.targets.tolist(), fold.outliers.tolist()) == (list(range(30, 40)), [0, 1])
    assert fold.train.tolist() == [*range(25), *range(45, 100)]


def test_a_single_group_cannot_be_split(labelled, advice_for):
    with pytest.raises(InputError, match="same “site”"):
        advice_for(labelled(normal(30), site="A"), group="site")


@pytest.mark.parametrize("outliers", [0, 20])
def test_the_report_stands_alone_and_keeps_text_as_text(outliers, labelled, prepared, small_atlas):
    table, markup = prepared(labelled(normal(60), normal(outliers, seed=1) + 1)), "<script>alert(1)</script>"
    placement, advice = place(table.problem, small_atlas, jobs=1), advise(table, small_atlas, jobs=1)
    report = html_report(markup, placement, replace(advice, warnings=(markup + "!",)), small_atlas, [markup])
    assert not any(outside in report for outside in ("<script", "http:", "https:", "src=", "href=", "url("))
    assert report.count("&lt;script&gt;") == 4
    assert advice.headline in report and small_atlas.by_id[placement.position.neighbours[0].id].name in report
    assert report.count("<polyline") == (3 if outliers else 0)
