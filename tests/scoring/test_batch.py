"""What is said of a batch as a whole."""

import numpy as np
import pandas as pd
import pytest

import occdash
from occdash.scoring.episodes.runs import find_runs
from occdash.tables import reading


@pytest.fixture(scope="module")
def model(pumps):
    return occdash.fit(
        pumps(1000).assign(at=pd.date_range("2026-01-01", periods=1000, freq="min")), time="at", log=False
    )


@pytest.mark.parametrize("rows", [5, 50, 5000])
def test_a_normal_batch_raises_no_warning(rows, model, pumps):
    assert model.score(pumps(rows, seed=1)).warnings == ()


def test_a_drifted_batch_names_the_column_that_moved(model, pumps):
    new = pumps(300, seed=1)
    (warning,) = model.score(new.assign(vibration=new.vibration - 0.9)).warnings
    assert "far more than the 5%" in warning and "moved most: “vibration” (down)." in warning


def test_a_batch_that_only_got_noisier_names_the_column_too(model, pumps):
    new = pumps(300, seed=1)
    (warning,) = model.score(new.assign(vibration=2 + 4 * (new.vibration - 2))).warnings
    assert "most often odd in “vibration”" in warning


@pytest.mark.parametrize(
    ("value", "words"), [(2.01, "has stopped changing, for up to 60 rows"), (np.nan, "has gone blank")]
)
def test_a_sensor_that_freezes_or_dies_on_the_way_is_named(value, words, model, pumps, monkeypatch):
    monkeypatch.setattr(reading, "CHUNK_CELLS", 200)
    new = pumps(300, seed=1)
    new.loc[240:, "vibration"] = value
    assert f"“vibration” {words}" in model.score(new).warnings[-1]


def test_a_column_that_seldom_changed_is_not_called_frozen(pumps):
    first, second = (pumps(400, seed).assign(setpoint=np.repeat([5, 7, 6, 5], 100)) for seed in (0, 1))
    assert occdash.score(first, second).warnings == ()


def test_a_column_beyond_the_range_on_one_side_is_named(model, pumps):
    new = pumps(50, seed=1)
    assert "“load” has nearly all new values above" in model.score(new.assign(load=new.load + 99)).warnings[-1]


def test_flagged_rows_that_are_close_in_time_make_episodes(model, pumps):
    log = pumps(6000, seed=1).assign(at=pd.date_range("2026-04-01", periods=6000, freq="min").astype(str))
    log.loc[1000:1039, "vibration"] += 3
    log.loc[1020, "vibration"] += 3
    log.loc[3000:3007, "temp"] += 30
    log.loc[5000:5099:2, "current"] += 9
    shuffled = log.sample(frac=1, random_state=0)
    scores = model.score(shuffled)
    first, second, third = scores.episodes
    assert scores.flagged.sum() > 300 and [first.rows, second.rows, third.rows] == pytest.approx([40, 8, 52], abs=3)
    assert (first.start[:15], first.end[:15]) == ("2026-04-01 16:4", "2026-04-01 17:1")
    assert shuffled.index[first.worst_row - 1] == 1020
    assert [episode.reason.split()[0] for episode in scores.episodes] == ["vibration", "temp", "current"]


@pytest.mark.parametrize(("pause", "rows"), [(5, [20]), (500, [10, 10])])
def test_a_pause_in_the_log_parts_two_episodes(pause, rows, model, pumps):
    minutes = pd.to_timedelta(np.r_[:50, 50 + pause : 100 + pause], "min")
    log = pumps(100, seed=1).assign(at=pd.Timestamp("2026-04-01") + minutes)
    log.loc[40:59, "temp"] += 30
    assert [episode.rows for episode in model.score(log, 0.01).episodes] == rows


def test_false_alarms_alone_seldom_make_one():
    batches = np.random.default_rng(0).random((100, 2000)) < 0.05
    assert sum(len(find_runs(places, 0 * places, 0.05, 2000)) for places in map(np.flatnonzero, batches)) <= 10
