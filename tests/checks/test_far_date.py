import numpy as np
import pandas as pd
import pytest

import occdash


def visits(days, start="2024-01-01"):
    rng = np.random.default_rng(0)
    dates = pd.Timestamp(start) + pd.to_timedelta(np.asarray(days).round(), "D")
    return pd.DataFrame({"visit": dates, "weight": rng.uniform(60, 90, len(days)).round(2)})


def flagged_dates(scores):
    frame = scores.frame[scores.flagged]
    return frame.index[frame["score_note"].str.startswith("visit")].tolist()


@pytest.mark.parametrize("columns", [{}, {"time": "visit"}])
def test_mistyped_years_are_flagged_with_or_without_a_clock(cases, columns):
    found = occdash.find("mistyped_year.csv", **columns)
    assert flagged_dates(found) == [41, 301] and found.flagged.sum() <= 8
    assert found.frame.loc[41, "score_note"].startswith("visit is 2204-03-11; it is from 2023-01-03 to 2024-11-30")


@pytest.mark.parametrize("count", [25, 3000])
def test_last_years_date_among_a_months_is_flagged(count):
    days = np.random.default_rng(1).uniform(0, 31, count)
    days[7] -= 365
    assert flagged_dates(occdash.find(visits(days))) == [7]


def test_a_date_a_few_years_off_is_flagged_in_a_small_table():
    days = np.random.default_rng(1).uniform(0, 700, 40)
    days[7] = -1400
    assert flagged_dates(occdash.find(visits(days))) == [7]


@pytest.mark.parametrize(
    "days",
    [
        -np.random.default_rng(2).exponential(3000, 800),
        np.repeat([0, 2000], [500, 40]) + np.random.default_rng(3).uniform(0, 60, 540),
        np.repeat([0, 7], [200, 1]),
    ],
    ids=["a long tail", "a second period", "a week later"],
)
def test_ordinary_dates_stay_calm(days):
    assert flagged_dates(occdash.find(visits(days))) == []


def test_new_rows_may_be_of_another_time_but_not_of_another_century():
    model = occdash.fit(visits(np.random.default_rng(4).uniform(0, 60, 300)))
    assert flagged_dates(model.score(visits([400, 3000, -900, 180 * 365, -99 * 365]), 0.01)) == [3, 4]
