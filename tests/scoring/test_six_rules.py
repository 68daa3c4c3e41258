"""The six rules of docs/architecture.md, each on seeded random tables."""

import re

import numpy as np
import pandas as pd
import pytest

import occdash
from occdash.scoring.scorer.scorer import Scorer

SEEDS = range(3)
NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"


def orders(seed, count=700):
    """Orders with a formula, a dependency, counts and a long tail, and the positions of nine gross errors."""
    rng = np.random.default_rng(seed)
    customers = rng.integers(25, size=count)
    qty = rng.integers(1, 20, count).astype(float)
    price = rng.lognormal(3, 0.4, count).round(2)
    rows = pd.DataFrame(
        {
            "customer": [f"Customer {number:02}" for number in customers],
            "country": np.array(["Poland", "Greece", "Chile", "Japan", "Kenya"])[customers % 5],
            "qty": qty,
            "price": price,
            "total": (qty * price).round(2),
            "visits": rng.poisson(3 + qty),
        }
    )
    faults = rng.choice(count, 9, replace=False)
    rows.loc[faults[:3], "total"] += 100
    rows.loc[faults[3:5], "qty"] = np.nan
    rows.loc[faults[5:8], "country"] = np.where(rows.country[faults[5:8]] == "Chile", "Japan", "Chile")
    rows.loc[faults[8], "visits"] = 900
    return rows, faults


def test_every_way_to_a_score_goes_through_the_one_scorer(monkeypatch):
    rows, faults = orders(0, 300)
    monkeypatch.setattr(Scorer, "scores", lambda self, rows: 1 + rows.positions / 1000)
    review = occdash.Review(rows)
    review.answer(faults[0], outlier=True)
    for scores in (occdash.find(rows), occdash.score(rows, rows), review.scores, review.model().score(rows)):
        np.testing.assert_allclose(scores.scores, 1 + np.arange(300) / 1000)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_row_that_was_learnt_scores_no_better_than_a_fresh_one(seed, normal):
    model = occdash.fit(learnt := normal(600, 8, seed))
    assert model.score(learnt, 0.2).flagged.mean() == pytest.approx(0.2, abs=0.01)
    assert model.score(normal(600, 8, seed + 10), 0.2).flagged.mean() == pytest.approx(0.2, abs=0.07)
    np.testing.assert_array_equal(occdash.Review(learnt).scores.scores, occdash.find(learnt).scores)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("answers", [0, 6])
def test_the_model_flags_the_rows_that_were_shown_as_suspect(seed, answers):
    rows, faults = orders(seed)
    review = occdash.Review(rows)
    for _ in range(answers):
        review.answer(row := review.next_row(), outlier=row in faults)
    shown = review.scores.flagged
    assert shown[faults].all() and review.model().score(rows, 0.01).flagged[shown].all()


@pytest.mark.parametrize(("seed", "count"), [(0, 300), (1, 1200), (2, 9000)])
def test_without_a_clock_the_order_does_not_matter(seed, count):
    rows, _ = orders(seed, count)
    rows["level"] = np.random.default_rng(seed).normal(size=count).cumsum().round(2)
    expected = occdash.find(rows)
    for other in (rows.sample(frac=1, random_state=seed), rows.sort_values("price")):
        found = occdash.find(other).frame.sort_index()
        np.testing.assert_allclose(found["score"], expected.scores, atol=1e-6)
        assert found["outlier"].tolist() == expected.frame["outlier"].tolist()


@pytest.mark.parametrize("seed", SEEDS)
def test_time_adds_checks_and_takes_none_away(seed):
    rows, faults = orders(seed)
    dated = rows.assign(at=pd.date_range("2026-01-05", periods=len(rows), freq="h"))
    assert occdash.find(rows).flagged[faults].all() and occdash.find(dated, time="at").flagged[faults].all()
    assert occdash.score(dated.drop(index=faults), dated, false_alarm=0.01, time="at").flagged[faults].all()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_true_answer_never_hides_a_gross_fault_of_another_kind(seed):
    rows, faults = orders(seed)
    review = occdash.Review(rows)
    good = np.setdiff1d(np.argsort(-review.scores.scores)[:14], faults)
    for row in np.random.default_rng(seed).permutation([*faults[3 * seed :][:3], *good]):
        review.answer(row, outlier=row in faults)
    scores = review.scores.scores
    assert set(faults) <= set(np.argsort(-scores)[:15]) and scores.max() < 200


@pytest.mark.parametrize("seed", SEEDS)
def test_a_reasons_range_excludes_the_value_and_is_one_that_the_column_can_hold(seed):
    rows, _ = orders(seed)
    notes = occdash.score(rows[:400], orders(seed + 10)[0], false_alarm=0.3).frame["score_note"]
    quoted = notes.str.extractall(rf"(\w+) is ({NUMBER}); [^;]*?it is (?:usually )?({NUMBER}) to ({NUMBER})")
    assert len(quoted) > 10
    for column, *numbers in quoted.to_numpy():
        value, low, high = map(float, numbers)
        assert 0 <= low <= high and not low <= value <= high
        assert column not in ("qty", "visits") or low % 1 == high % 1 == 0


@pytest.mark.parametrize("seed", SEEDS)
def test_a_rule_counts_all_the_rows_that_it_covers(seed):
    rules = occdash.find(orders(seed)[0]).rules
    shares = [float(re.search(r"([\d.]+)% of rows", rule)[1]) for rule in rules]
    assert [rule.partition(",")[0] for rule in rules] == ["total = qty x price", "customer settles country"]
    assert shares == [99.5, 99.5]


def test_a_model_does_not_say_of_all_rows_what_holds_only_in_those_that_it_learnt():
    assert re.fullmatch(r"total = qty x price, in all 69\d learnt rows", occdash.fit(orders(0)[0]).rules[0])


@pytest.mark.parametrize("columns", [{}, {"time": "date"}])
def test_a_clock_loses_none_of_the_customers_errors(columns, cases):
    found = occdash.find("customers.csv", **columns)
    assert found.flagged[[86, 453, 1030]].all() and found.flagged.mean() <= 0.01
    assert found.frame["score_note"][87] == "qty is blank; it has a value in 99.9% of rows"
    assert found.frame["score_note"][1031].endswith("it is Greece, in 390 of 391 rows")


def test_a_machines_fault_that_was_shown_is_not_learnt(cases):
    frame = occdash.Review("fleet.csv").model().score("fleet_new.csv", 0.01).frame
    is_faulty = (frame.machine == "M2") & (frame.time >= "2025-01-22")
    assert frame.outlier[is_faulty].mean() > 0.99 and frame.outlier[~is_faulty].mean() <= 0.01


def test_true_answers_keep_every_wrong_row_near_the_top(cases):
    rows = pd.read_csv("answers.csv")
    usual = rows.groupby("customer").country.transform(lambda countries: countries.mode()[0])
    is_wrong = rows.isna().any(axis=1) | ((rows.qty * rows.price - rows.total).abs() > 0.02) | (rows.country != usual)
    review = occdash.Review("answers.csv")
    assert is_wrong.sum() == 13
    for answers in (2, 3, 15):
        for _ in range(answers):
            review.answer(row := review.next_row(), outlier=bool(is_wrong[row]))
        for scores in (review.scores, review.model().score("answers.csv")):
            assert is_wrong[np.argsort(-scores.scores)[:20]].sum() == 13
