"""Every row gets a verdict, on tables as people have them."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import occdash
from occdash.detectors.registry import DETECTORS
from occdash.tables import reading

PUMP = {"label": "state", "target": "ok"}


def said(scores):
    return " ".join(scores.warnings)


def test_a_filler_blinds_no_column_and_is_named(cases):
    scores = occdash.score("sentinel.csv", "hot_new.csv")
    assert scores.flagged.tolist() == [False, True, True]
    assert "“temp” is -9999 in rows 1, 21, 41," in said(scores)


@pytest.mark.parametrize("detector", ["blend", "gauss", "ecod", "l1_ball"])
@pytest.mark.parametrize(
    ("values", "count"), [([65535], 90), ([-999, -9999], 6), ([0], 4), ([1e9], 1), ([np.inf], 1), ([-1e308, 1e308], 1)]
)
def test_nor_does_another_filler_or_one_wild_reading(values, count, detector, normal):
    rows = pd.DataFrame(normal(300) + 70, columns=list("abc"))
    rows.loc[: count * len(values) - 1, "b"] = values * count
    scores = occdash.score(rows, pd.DataFrame({"a": 70.0, "b": [70, 76, 64], "c": 70}), detector=detector)
    assert scores.flagged.tolist() == [False, True, True]
    assert re.search(r"\bb”? is ", said(scores)) and all(f"{value:.10g}" in said(scores) for value in values)


def test_a_long_tail_is_no_filler():
    assert occdash.fit(np.random.default_rng(0).lognormal(size=(1000, 3)).round(1)).warnings == ()


def test_a_row_of_totals_is_named_and_hides_nothing(cases, normal):
    scores = occdash.score("totals_unnamed.csv", "warm_new.csv")
    assert scores.flagged.tolist() == [False, True] and "Row 62 holds the totals" in said(scores)
    rows = normal(40) + 5
    assert "Row 1 holds the totals" in occdash.fit(np.vstack([rows.sum(axis=0), rows])).warnings[0]


@pytest.mark.parametrize("detector", ["blend", "nn", "gauss", "iforest"])
def test_many_rare_categories_do_not_drown_the_numbers(detector, cases):
    assert occdash.score("zipf.csv", "zipf_planted.csv", detector=detector).flagged.sum() >= 95


@pytest.mark.parametrize("detector", [None, *DETECTORS])
def test_a_far_row_is_flagged_under_any_detector_and_a_farther_one_ranks_higher(detector, cases):
    model = occdash.fit("skewed.csv", label="y", target=0, detector=detector, jobs=1)
    assert model.score("skewed_new.csv").flagged.tolist()[1:] == [True, True]
    far = model.score(pd.DataFrame(1.0, range(6), list("abdef")).assign(c=[1e3, 1e6, 1e13, 1e200, 1e300, 1e305]))
    assert (far.p_values <= 1 / 101).all() and (np.diff(far.scores) > 0).all()


def test_that_holds_for_the_papers_unscaled_detectors_too(cases):
    scores = occdash.score("skewed.csv", "skewed_new.csv", label="y", target=0, detector="l1_ball", atlas="paper")
    assert scores.flagged[2]


@pytest.mark.parametrize("detector", [*DETECTORS, "parzen+gauss+alp"])
def test_a_new_category_or_a_changed_constant_is_evidence(detector, normal):
    frame = pd.DataFrame(normal(40)).assign(errors=0, site=["north", "south"] * 20)
    new = pd.DataFrame(normal(2, seed=2) / 9).assign(errors=[1, 0], site=["north", "west"])
    if detector == "mcd":
        frame, new = frame.drop(columns="errors"), new.assign(site="west")
    scores = occdash.score(frame, new, detector=detector, false_alarm=3 / 41)
    assert scores.flagged.all()
    assert scores.frame["score_note"][1].startswith("site is west, never seen in 40 rows")


def test_rows_with_blanks_are_learnt_from_and_scored_unless_dropped(pumps):
    rows = pumps(400).mask(np.random.default_rng(0).random((400, 5)) < 0.1)
    kept, dropped = (occdash.fit(rows[:300], missing=missing) for missing in (None, "drop"))
    assert (kept.fitted.held_rows, dropped.fitted.held_rows) == (300, len(rows[:300].dropna()))
    assert not np.isnan(kept.score(rows[300:]).p_values).any()
    assert np.isnan(dropped.score(rows[300:]).p_values).tolist() == rows[300:].isna().any(axis=1).tolist()


def test_a_blank_is_evidence_only_where_blanks_were_rare(pumps):
    rows, new = pumps(600), pumps(200, seed=1)
    rows.loc[::3, "temp"] = np.nan
    model = occdash.fit(rows)
    whole, common, rare = (model.score(new.assign(**blank)) for blank in ({}, {"temp": None}, {"current": None}))
    assert np.median(rare.p_values) < 0.7 * min(np.median(whole.p_values), np.median(common.p_values))
    assert common.flagged.mean() < 0.12
    assert "current is blank" in rare.frame["score_note"][rare.flagged].iloc[0]


def test_a_row_whose_sensor_is_dead_is_judged_on_its_other_columns(pumps):
    new = pumps(200, seed=1).assign(current=np.nan)
    new.loc[:19, "temp"] += 10
    scores = occdash.score(pumps(600), new)
    assert roc_auc_score(new.index < 20, scores.scores) > 0.97
    assert scores.frame["score_note"][:20].str.contains("temp is").all()
    assert "“current” has gone blank" in said(scores)


def test_there_is_one_output_row_for_each_input_row(cases):
    summary = occdash.score_file("pump.csv", "new_blankrows.csv", out := io.StringIO(), detector="blend", **PUMP)
    written = pd.read_csv(io.StringIO(out.getvalue()))
    assert (len(written), summary.rows, summary.scored) == (300, 300, 298)
    assert written.index[written["score_note"] == "not scored: the row is empty"].tolist() == [2, 6]


@pytest.mark.parametrize(
    ("first", "second", "columns"), [("comma.csv", "comma_new.csv", {}), ("pump.csv", "new_blankrows.csv", PUMP)]
)
def test_score_and_score_file_agree_whatever_the_chunks(first, second, columns, cases, monkeypatch):
    scores = occdash.score(first, second, detector="blend", **columns)
    monkeypatch.setattr(reading, "CHUNK_CELLS", 500)
    occdash.score_file(first, second, out := io.StringIO(), detector="blend", **columns)
    written = pd.read_csv(io.StringIO(out.getvalue()), dtype={"score_note": object})
    np.testing.assert_allclose(written[["p_value", "score"]], scores.frame[["p_value", "score"]], rtol=1e-12)
    assert written["score_note"].fillna("").tolist() == scores.frame["score_note"].tolist()


def test_an_ambiguous_number_is_read_as_in_the_first_file(cases):
    assert not occdash.score("comma.csv", "comma_new.csv").flagged.any()


def test_ambiguous_dates_are_read_as_in_the_first_file(normal, tmp_path):
    days = pd.date_range("2026-01-01", periods=90).strftime("%m/%d/%Y")
    model = occdash.fit(pd.DataFrame(normal(90)).assign(day=days), time="day")
    pd.DataFrame(normal(3)).assign(day=["04/01/2026", "04/02/2026", "04/09/2026"]).to_csv(tmp_path / "new.csv")
    times = model.fitted.judge(next(model.read(tmp_path / "new.csv")).table).times
    assert pd.to_datetime(times, unit="s").astype(str).tolist() == ["2026-04-01", "2026-04-02", "2026-04-09"]


@pytest.mark.parametrize("detector", ["nn", "ecod", "blend", "learned"])
def test_a_rows_result_does_not_depend_on_its_company(detector, pumps):
    rows = pumps(700).assign(state=["ok"] * 690 + ["bad"] * 10)
    model = occdash.fit(rows, detector=detector, **PUMP)
    new = pumps(1200, seed=1).mask(np.random.default_rng(0).random((1200, 5)) < 0.05)
    together = model.score(new, 0.5).frame[-8:]
    alone = pd.concat(model.score(new[at : at + 1], 0.5).frame for at in together.index)
    assert alone[["p_value", "score", "score_note"]].equals(together[["p_value", "score", "score_note"]])


def test_columns_match_by_name_and_a_missing_one_is_named(pumps):
    model, new = occdash.fit(pumps(50)), pumps(5, seed=1)
    rearranged = new.iloc[:, ::-1].rename(columns=str.upper).assign(extra="?")
    assert model.score(rearranged).scores.tolist() == model.score(new).scores.tolist()
    with pytest.raises(occdash.InputError, match="lack the columns “temp” and “site”"):
        model.score(new.drop(columns=["temp", "site"]))


def test_tables_without_names_must_be_as_wide(cases, normal):
    with pytest.raises(occdash.InputError, match="has 3 columns and the new rows have 4"):
        occdash.score("nohead.csv", "nohead_new.csv")
    with pytest.raises(occdash.InputError, match="has 3 columns and the new rows have 4"):
        occdash.score(normal(20), normal(2, 4), label=["ok"] * 20, target="ok")
    assert len(occdash.score(normal(20), normal(2), label=["ok"] * 20, target="ok").scores) == 2


def test_another_unit_is_refused(normal):
    first, second = (pd.DataFrame({"temp": [f"{value:.1f} °{unit}" for value in normal(30)[:, 0]]}) for unit in "CF")
    with pytest.raises(occdash.InputError, match="“temp” is in °F in the new rows, and in °C"):
        occdash.score(first, second)


def test_the_output_is_the_rows_as_written_and_four_columns(normal, tmp_path):
    rows = ["007;0,10;0;0;no", "=A1;;;;no", "9;0;50;0;yes"]
    (path := tmp_path / "new.csv").write_text("\n".join(["id;a;b;c;score", *rows]))
    occdash.score_file(pd.DataFrame(normal(100), columns=list("abc")), path, out := io.StringIO())
    header, passed, blank, flagged = out.getvalue().splitlines()
    assert header == "id,a,b,c,score (original),p_value,outlier,score_note,score"
    assert passed.startswith('007,"0,10",0,0,no,') and ",0,,-" in passed
    assert blank == '\'=A1,,,,no,,,"not scored: no usable value in a, b, c",'
    assert flagged.startswith("9,0,50,0,yes,") and ",1,b is 50; it is usually -1." in flagged


def test_no_row_to_score_is_a_message(normal):
    with pytest.raises(occdash.InputError, match="no rows to score"):
        occdash.score(normal(20))


def test_a_broken_relation_is_flagged_among_many_columns_that_hide_it(normal):
    rows = normal(1200, 30)
    rows[:, 1] = rows[:, 0] + 0.05 * rows[:, 1]
    rows[1100:, 1] += 0.7
    flagged = occdash.fit(rows[:1000]).score(rows[1000:], 0.02).flagged
    assert flagged[100:].mean() >= 0.95 and flagged[:100].mean() < 0.08
