"""Small tables on which anyone can see the right verdict."""

import re

import numpy as np
import pandas as pd
import pytest

import occdash

pytestmark = pytest.mark.usefixtures("cases")


def first(scores, count):
    """The reasons of the most suspect rows, by number."""
    return scores.frame.nlargest(count, "score")["score_note"].to_dict()


def flagged(scores):
    return set(scores.frame.index[scores.flagged])


@pytest.mark.parametrize("name", ["one_column_clean.csv", "counts.csv", "ratings.csv"])
def test_a_faultless_table_has_next_to_no_flags(name):
    assert occdash.find(name).flagged.mean() <= 0.003


def test_usually_is_the_true_middle_90_percent():
    notes = occdash.find("one_column_clean.csv", log=False).frame["score_note"]
    low, high = map(float, re.fullmatch(r"temp is 68.12; it is usually (\S+) to (\S+)", notes[304]).groups())
    assert (low, high) == pytest.approx(
        pd.read_csv("one_column_clean.csv").temp.quantile([0.05, 0.95]).tolist(), abs=0.3
    )


@pytest.mark.parametrize(
    ("name", "row", "reason"),
    [
        ("long_format.csv", 38, "value is 8; where tag is PI102 it is usually 3.9"),
        ("rent_as_filler.csv", 13, "amount is -950; where payee is cafe"),
        ("order_numbers.csv", 41, "Qty is 90; it is usually 44 to 55"),
    ],
)
def test_the_one_fault_is_first_and_next_to_alone(name, row, reason):
    scores = occdash.find(name)
    assert first(scores, 1)[row].startswith(reason)
    assert row in flagged(scores) and len(flagged(scores)) <= 3
    assert not any("missing-value code" in warning for warning in scores.warnings)


def test_five_sigma_is_first():
    assert first(occdash.find("five_sigma.csv"), 1)[8].startswith("temp is 80; it is usually 66")


def test_slips_in_orders_come_first_with_their_columns():
    scores = occdash.find("orders.csv")
    columns = {56: "category", 102: "unit_price", 301: "quantity", 403: "total", 778: "unit_price", 951: "region"}
    columns |= {1204: "shipping", 1501: "region", 1801: "payment", 2000: "total"}
    reasons = first(scores, 10)
    assert {row: reason.split()[0] for row, reason in reasons.items()} == columns
    assert flagged(scores) == set(columns)
    assert reasons[403] == "total is 20342, but quantity x unit_price is 203.42, as in 99.8% of rows"
    assert reasons[951] == "region is Nroth, seen once; North is in 498 rows"
    assert "total = quantity x unit_price, in 99.8% of rows" in scores.rules


def test_each_broken_rule_is_named():
    scores = occdash.find("rules.csv")
    reasons = first(scores, 3)
    assert reasons[100].startswith("postcode is 90402; where town is Munich it is 80331")
    assert reasons[200].startswith("delivered is 2025-06-24, before ordered (2025-06-28)")
    assert reasons[300].startswith("gross is 484.31, but net + fee is 440.28")
    assert len(flagged(scores)) <= 4


@pytest.mark.parametrize("noise", [0, 0.5])
def test_a_broken_sum_is_flagged_whether_exact_or_noisy(noise):
    table = pd.read_csv("broken_sum.csv")
    table["total"] += np.random.default_rng(0).normal(0, noise, len(table))
    scores, bad = occdash.score(table[:400], table[400:], drop="state"), table.state[400:] != "ok"
    assert scores.flagged[bad].all() and scores.flagged[~bad].mean() < 0.1


def test_the_advice_measures_the_model_that_fit_gives(small_atlas):
    table = pd.read_csv("broken_sum.csv")
    table["total"] += np.random.default_rng(0).normal(0, 0.5, len(table))
    placed = occdash.place(table, label="state", target="ok", atlas=small_atlas, jobs=1)
    aucs = {ranked.detector: ranked.auc for ranked in placed.advice.ranking}
    assert aucs[placed.advice.detector] > 0.99 and aucs["nn"] > 0.99 > 0.7 > placed.profile.auc_by_detector["nn"]


def test_a_second_site_is_normal():
    scores = occdash.find("two_sites.csv")
    assert set(first(scores, 10)) == set(range(1, 11)) and len(flagged(scores)) <= 13


def test_a_filler_is_one_in_every_column():
    assert any("“co”, “nox” and “no2” are -200" in text for text in occdash.find("filler_many_columns.csv").warnings)


def test_faults_do_not_hide_each_other_and_are_not_learnt():
    faults = set(pd.read_csv("hidden.csv").query("x0 > 4").index + 1)  # the tenth drew only 3.7
    found = flagged(occdash.find("hidden.csv"))
    assert len(faults) == 9 and faults <= found and len(found) <= 10
    model = occdash.fit("hidden.csv")
    (named,) = (re.search(r"rows ([\d, ]+)\.", warning)[1] for warning in model.warnings)
    assert set(map(int, named.split(", "))) - {373} == faults
    assert model.score("faults.csv").flagged.mean() > 0.98


@pytest.mark.parametrize("detector", [None, "nn"])
def test_a_fitted_row_is_judged_without_itself(detector):
    table = pd.read_csv("hidden.csv")
    verdicts = occdash.OutlierFlagger(detector).fit_predict(table)
    assert (verdicts[table.x0 > 4] == -1).all() and np.mean(verdicts == -1) == pytest.approx(0.06, abs=0.005)


def test_where_rows_often_come_again_a_copy_is_a_new_row(normal):
    rows = np.vstack([normal(200), np.repeat(normal(50, seed=1), 4, axis=0)])
    model = occdash.fit(rows, detector="nn", log=False)
    assert model.score(rows).flagged[:200].sum() > 1.5 * model.score(rows[199::-1]).flagged.sum()


@pytest.mark.parametrize("name", ["patient_id", "patient", "who"])
def test_several_rows_for_one_id_are_held_out_together(name):
    old, new = (pd.read_csv(file).rename(columns={"patient_id": name}) for file in ("patients.csv", "new_patients.csv"))
    assert 0.02 < occdash.score(old, new).flagged.mean() < 0.08


def test_a_new_code_is_flagged_as_a_new_word_is():
    notes = occdash.score("wards.csv", "wards_new.csv").frame["score_note"]
    assert notes.str.match(r"ward is \d+, never seen in 1,000 rows").all()


def test_single_precision_is_no_change():
    assert occdash.score("float32_constant.npz", "float32_constant_new.csv").flagged.sum() <= 5


def test_a_review_costs_no_gross_fault_its_flag():
    review = occdash.Review("part.csv", label="status", target="ok")
    for _ in range(3):
        review.answer(review.next_row(), outlier=True)
    gross = pd.read_csv("part.csv").query("temp - load / 2 > 40").index
    assert {820, 825} < set(gross)
    assert review.model().score("part.csv").flagged[gross].all() and review.scores.flagged[gross].all()


def test_an_answer_moves_only_the_flags_of_its_own_kind():
    review = occdash.Review("orders.csv")
    before, top = flagged(review.scores), review.next_row()
    review.answer(top, outlier=True)
    assert flagged(review.scores) == before
    review.answer(top, outlier=False)
    assert len(before - flagged(review.scores)) <= 3 and {56, 951, 1501, 1801} < flagged(review.scores) < before


def test_times_of_day_are_written_as_such():
    assert first(occdash.find("time_of_day.csv", keep="login"), 1) == {
        8: "login is 02:16; it is usually 09:15 to 12:48"
    }


def test_a_fault_in_a_fifth_of_a_log_is_one_episode_with_its_columns():
    (episode,) = occdash.find("sensor20.csv").episodes
    assert (episode.first_row, episode.last_row) == pytest.approx((1501, 1980), abs=3)
    assert set(episode.columns) == {"temp", "vib"}


def test_dates_with_a_short_year_first_do_not_split_an_episode():
    (episode,) = occdash.score("year_first_short.csv", "year_first_short_new.csv", time="t").episodes
    assert (episode.first_row, episode.last_row) == (43, 55)
