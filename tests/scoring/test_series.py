"""Logs with cycles, trends and untidy clocks, each with its right result. Rows count from 1."""

import io

import numpy as np
import pandas as pd
import pytest

import occdash
from occdash.tables import reading


def flagged(scores):
    return set((np.flatnonzero(scores.flagged) + 1).tolist())


def visits(count, freq="h", start="2026-02-02", seed=0, tz=None):
    """Busy at noon by the local clock, and quiet at night."""
    times = pd.date_range(start, periods=count, freq=freq, tz=tz)
    hours = times.hour + times.minute / 60
    noise = np.random.default_rng(seed).normal(0, 8, count)
    return pd.DataFrame({"time": times, "visits": (220 - 180 * np.cos(hours / 12 * np.pi) + noise).to_numpy().round()})


@pytest.mark.parametrize(
    ("name", "rows", "reason"),
    [
        ("noon_low", range(587, 592), "visits is 19; at 10:00 it is usually 2"),
        ("weekdays", [213, 294], "orders is 300; on Wednesdays it is usually 9"),
        ("nightly_job", [535, 760], "cpu is 12; at 06:00 it is usually"),
        ("left_on", range(571, 585), "kw is 57.7; on Wednesdays at 18:00 it is usually"),
        ("growth", [41], "users is 4524; "),
        ("irregular", [901], "temp is 16.68; between such readings it is usually 15."),
        ("pump_dry", range(3011, 3041), "amps is 2.92; "),
        ("early_fault", range(151, 351), "vib is 7.64; "),
    ],
)
def test_the_faults_are_flagged_and_few_other_rows(name, rows, reason, cases):
    scores = occdash.find(f"{name}.csv")
    assert set(rows) <= flagged(scores) and len(flagged(scores)) - len(rows) <= 0.005 * len(scores.frame)
    assert scores.frame["score_note"][rows[0]].startswith(reason)
    assert [(each.first_row, each.last_row) for each in scores.episodes] == [(rows[0], rows[-1])] * (len(rows) > 2)
    assert "missing-value code" not in " ".join(scores.warnings)


@pytest.mark.parametrize("quarters", [False, True])
def test_months_and_quarters_by_name_are_a_clock(quarters, cases):
    rows = pd.read_csv("months_by_name.csv")
    if quarters:
        rows = rows[::3].assign(period=[f"{1995 + number // 4} Q{number % 4 + 1}" for number in range(60)])
    scores = occdash.find(rows)
    assert scores.frame.index[scores.flagged].tolist() == [96]
    assert scores.frame["score_note"][96].startswith("sales is 175.5; in January")


def test_a_faultless_year_is_left_in_peace(cases):
    assert not occdash.find("year_of_weather.csv").flagged.any()


def test_full_load_is_a_value_and_a_missing_value_code_is_still_none(cases):
    assert "missing-value code" not in " ".join(occdash.find("load_test.csv").warnings)
    rows = visits(600).assign(temp=np.random.default_rng(1).normal(20, 1, 600))
    rows.loc[100:199, "temp"] = -9999
    assert "missing-value code" in " ".join(occdash.find(rows).warnings)


def test_a_trend_may_go_on_but_not_run_away(cases):
    model = occdash.fit("slow_drift.csv")
    scores = model.score("slow_drift_new.csv", 0.01)
    assert scores.flagged[scores.frame.temp > 90].all() and "its trend" in scores.frame["score_note"].iloc[-1]
    as_before = pd.read_csv("slow_drift_new.csv").assign(temp=pd.read_csv("slow_drift.csv").temp + 17)
    assert model.score(as_before, 0.01).flagged.mean() <= 0.01


def test_fewer_decimals_are_no_fault(cases):
    scores = occdash.score("rounded.csv", "rounded_new.csv", false_alarm=0.01)
    assert scores.flagged.mean() <= 0.01 and "stuck" not in " ".join(scores.warnings)


def test_a_gap_gets_a_notice_but_weekends_do_not(cases):
    assert "The log has no row for 4 days after 2025-01-11 04:55:00." in occdash.find("silence.csv").warnings
    rows = visits(24 * 7 * 8)
    assert "no row" not in " ".join(occdash.find(rows[rows.time.dt.day_of_week < 5]).warnings)


@pytest.mark.parametrize("history", [1200, 2200])
def test_an_hour_that_comes_twice_keeps_the_files_order(history, cases):
    rows = pd.read_csv("autumn_hour.csv")
    for scores in (occdash.find(rows), occdash.score(rows[:history], rows[history:], false_alarm=0.01)):
        assert not scores.episodes and scores.flagged.mean() <= 0.015


@pytest.mark.parametrize("start", ["2026-03-10", "2026-10-06"])
@pytest.mark.parametrize("zoned", [True, False])
def test_people_keep_to_the_local_clock_when_it_changes(start, zoned):
    rows = visits(96 * 30, "15min", start, tz="Europe/Berlin")
    rows["time"] = rows.time.dt.strftime("%Y-%m-%d %H:%M" + "%z" * zoned)
    for scores in (occdash.find(rows), occdash.score(rows[:1400], rows[1400:], false_alarm=0.01)):
        assert not scores.episodes and scores.flagged.mean() <= 0.015


def test_times_are_told_in_the_files_own_zone():
    rows = visits(24 * 30, tz="Etc/GMT+7")
    rows.loc[24 * 25 + 12, "visits"] = 40
    rows["time"] = rows.time.map(pd.Timestamp.isoformat)
    for scores in (occdash.find(rows), occdash.score(rows[:500], rows[500:])):
        assert scores.frame["score_note"][24 * 25 + 12].startswith("visits is 40; at 12:00 it is usually 3")


@pytest.mark.parametrize("start", [0, 300, 1300])
@pytest.mark.parametrize("slope", [0, 0.3])
def test_a_fault_that_lasts_is_one_episode_wherever_it_lies(start, slope):
    rows = visits(1500).assign(temp=np.random.default_rng(1).normal(20, 1, 1500))
    rows["visits"] += slope * np.arange(1500)
    rows.loc[start : start + 199, "visits"] += 120
    scores = occdash.find(rows)
    assert [(each.first_row, each.last_row, each.columns) for each in scores.episodes] == [
        (start + 1, start + 200, ("visits",))
    ]
    assert len(flagged(scores)) <= 205


@pytest.mark.parametrize("slope", [0, 0.3])
@pytest.mark.parametrize("length", [1, 5, 100])
def test_good_rows_after_a_fault_are_not_flagged_with_it(slope, length):
    rows = visits(2000)
    rows["visits"] += slope * np.arange(2000)
    rows.loc[1500 : 1499 + length, "visits"] += 300
    is_flagged = occdash.score(rows[:1200], rows[1200:], false_alarm=0.01).flagged
    assert is_flagged[300 : 300 + length].mean() > 0.95 and is_flagged[300 + length : 500 + length].sum() <= 4


def test_a_lasting_change_in_one_column_hides_nothing_in_another():
    rows = visits(2000).assign(temp=np.random.default_rng(1).normal(20, 1, 2000).round(2))
    rows.loc[1400:, "temp"] += 15
    rows.loc[1700:1729, "visits"] += 200
    for scores in (occdash.find(rows), occdash.score(rows[:1000], rows[1000:], false_alarm=0.01)):
        assert [each.columns for each in scores.episodes] == [("temp",), ("visits",)]
        assert [each.rows for each in scores.episodes] == pytest.approx([600, 30], abs=1)


def test_a_log_with_cycles_and_a_trend_scores_the_same_in_chunks_and_when_saved(tmp_path, monkeypatch):
    rows = visits(6000, start="2026-08-03", tz="Europe/Berlin")
    rows["visits"] += np.arange(6000) // 20 + 300 * rows.index.isin([2000, *range(4500, 4600)])
    occdash.fit(rows[:1000]).save(tmp_path / "model")
    rows[1000:].to_csv(tmp_path / "later.csv", index=False)
    model = occdash.load_model(tmp_path / "model")
    monkeypatch.setattr(reading, "CHUNK_CELLS", 1500)
    model.write(lambda: model.read(tmp_path / "later.csv"), out := io.StringIO())
    expected = occdash.score(rows[:1000], rows[1000:]).scores
    np.testing.assert_allclose(pd.read_csv(io.StringIO(out.getvalue()))["score"], expected, atol=1e-5)


def test_a_sensor_that_is_off_for_weeks_is_an_episode_though_the_seasons_move_further():
    days = np.arange(400)
    temp = 15 - 20 * np.cos(days / 58) + np.random.default_rng(0).normal(0, 0.5, 400) + 14 * (abs(days - 110) < 30)
    (episode,) = occdash.find(pd.DataFrame({"day": pd.date_range("2026-01-01", periods=400), "temp": temp})).episodes
    assert (episode.first_row, episode.last_row) == pytest.approx((82, 140), abs=2)
