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


@pytest.mark.parametrize("unit", ["s", "ms", "ns"])
def test_a_count_from_1970_is_a_clock_with_days(unit, tmp_path):
    rows = visits(24 * 30)
    rows.loc[24 * 25 + 12, "visits"] = 40
    rows["time"] = rows.time.dt.as_unit(unit).astype("int64")
    occdash.fit(rows[:500]).save(tmp_path / "model")
    for scores in (occdash.find(rows), occdash.load_model(tmp_path / "model").score(rows[500:])):
        assert scores.frame["score_note"][24 * 25 + 12].startswith("visits is 40; at 12:00 it is usually 3")


@pytest.mark.parametrize("written", ["%Y-%m-%d", "%Y%m%d"])
def test_working_days_are_a_clock_with_weeks(written):
    days = pd.bdate_range("2022-01-03", periods=700)
    sales = 1000 + 0.8 * np.arange(700) + np.array([200, 0, 0, 50, -250])[days.day_of_week]
    sales += np.random.default_rng(0).normal(0, 25, 700) - 450 * (np.arange(700) == 600)
    text = pd.DataFrame({"date": days.strftime(written), "sales": sales.round()}).to_csv(index=False)
    rows = pd.read_csv(io.StringIO(text))
    for scores in (occdash.find(rows), occdash.score(rows[:500], rows[500:], false_alarm=0.01)):
        assert "on Mondays" in scores.frame["score_note"][600] and scores.flagged.sum() <= 3
        assert "duplicates" not in " ".join(scores.warnings)


def test_years_are_a_clock():
    people = 1e6 * 1.015 ** np.arange(120) * np.random.default_rng(0).normal(1, 0.003, 120)
    rows = pd.DataFrame({"Jahr": np.arange(1900, 2020), "people": people.round()})
    rows.loc[100, "people"] *= 1.2
    for scores in (occdash.find(rows), occdash.score(rows[:80], rows[80:])):
        assert scores.frame.index[scores.flagged].tolist() == [100]


def test_a_shop_that_closes_at_night_has_a_day_and_no_week():
    hours = visits(24 * 60).time
    hours = hours[hours.dt.hour.between(8, 17)].reset_index(drop=True)
    buyers = np.random.default_rng(5).poisson(100 + 300 * np.exp(-((hours.dt.hour - 12.5) ** 2) / 2))
    rows = pd.DataFrame({"time": hours, "buyers": np.where(hours.index == 504, 100, buyers)})
    assert occdash.find(rows).frame["score_note"][504].startswith("buyers is 100; at 12:00 it is usually 3")


def test_a_spike_within_the_range_spoils_no_later_row():
    rows = visits(2000)[["visits"]].assign(smooth=np.sin(np.arange(2000) / 30).round(3))
    rows["smooth"] += np.random.default_rng(1).normal(0, 0.02, 2000)
    rows.loc[1650, "smooth"] += 1.5
    for scores in (occdash.find(rows, log=True), occdash.score(rows[:1400], rows[1400:], false_alarm=0.01, log=True)):
        assert scores.frame.outlier[1650] and scores.frame.outlier.loc[1651:1750].sum() <= 1


def test_a_counter_that_is_reset_now_and_then_makes_no_episode():
    rows = visits(6000).assign(memory=np.arange(6000) % 1500 / 100 + np.random.default_rng(1).normal(40, 0.1, 6000))
    for scores in (occdash.find(rows), occdash.score(rows[:4000], rows[4000:], false_alarm=0.01)):
        assert not scores.episodes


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


def test_a_valve_that_closes_and_opens_over_some_rows_is_an_episode():
    closed = np.interp(np.arange(1200), [600, 630, 910, 940], [0, 1, 1, 0])
    flow = (32.2 - 8 * closed + np.random.default_rng(0).normal(0, 0.3, 1200)).round()
    (episode,) = occdash.find(pd.DataFrame({"time": visits(1200, "s").time, "flow": flow})).episodes
    assert (episode.first_row, episode.last_row) == pytest.approx((605, 935), abs=12)


def test_a_rounded_number_that_often_slips_by_one_does_not_excuse_a_deep_fault():
    flow = 32.0 - (np.arange(1200) % 48 < 12) - 10 * (abs(np.arange(1200) - 750) < 150)
    flow += np.random.default_rng(0).normal(0, 0.001, 1200)
    scores = occdash.find(pd.DataFrame({"time": visits(1200, "s").time, "flow": flow.round(4)}))
    assert [(each.first_row, each.last_row) for each in scores.episodes] == [(602, 900)]


def test_many_columns_that_move_at_once_are_one_episode():
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(1000, 30))).add_prefix("x")
    rows[600:660] += 9
    (episode,) = occdash.find(rows.assign(time=visits(1000).time)).episodes
    assert (episode.first_row, episode.last_row) == (601, 660)


def test_a_log_with_cycles_and_a_trend_scores_the_same_in_chunks_and_when_saved(tmp_path, monkeypatch):
    rows = visits(6000, start="2026-08-03", tz="Europe/Berlin")
    rows["visits"] += np.arange(6000) // 20 + 300 * rows.index.isin([2000, *range(4500, 4600)])
    occdash.fit(rows[:1000]).save(tmp_path / "model")
    rows[1000:].to_csv(tmp_path / "later.csv", index=False)
    model = occdash.load_model(tmp_path / "model")
    monkeypatch.setattr(reading, "CHUNK_CELLS", 1500)
    summary = model.write(lambda: model.read(tmp_path / "later.csv"), out := io.StringIO())
    expected = occdash.score(rows[:1000], rows[1000:])
    np.testing.assert_allclose(pd.read_csv(io.StringIO(out.getvalue()))["score"], expected.scores, atol=1e-5)
    assert summary.episodes == expected.episodes and len(summary.episodes) == 1


def test_a_sensor_that_is_off_for_weeks_is_an_episode_though_the_seasons_move_further():
    days = np.arange(400)
    temp = 15 - 20 * np.cos(days / 58) + np.random.default_rng(0).normal(0, 0.5, 400) + 14 * (abs(days - 110) < 30)
    (episode,) = occdash.find(pd.DataFrame({"day": pd.date_range("2026-01-01", periods=400), "temp": temp})).episodes
    assert (episode.first_row, episode.last_row) == pytest.approx((82, 140), abs=2)
