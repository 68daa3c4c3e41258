"""Rows in the order of time."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pytest

import occdash
from occdash.cli import main
from occdash.tables import reading
from occdash.tables.columns.dates import to_seconds


def log(count, seed=0, level=0.0):
    """Flow comes and goes slowly, temp drifts without bound, and vib is plain noise."""
    rng = np.random.default_rng(seed)
    flow = pd.Series(rng.normal(size=count + 99)).ewm(alpha=0.2).mean().to_numpy()[99:]
    columns = {
        "flow": 12 + 2 * flow,
        "temp": 60 + rng.normal(0, 0.05, count).cumsum(),
        "vib": rng.normal(0.23, 0.01, count),
    }
    return (
        (pd.DataFrame(columns) * (1 + level)).round(4).assign(at=pd.date_range("2026-03-02", periods=count, freq="min"))
    )


def is_log(rows, **columns):
    return any(warning.startswith("This is read as a log") for warning in occdash.find(rows, **columns).warnings)


@pytest.fixture(scope="module")
def healthy():
    rows = log(3000)
    return occdash.fit(rows[:1500]), rows[1500:].reset_index(drop=True)


def test_a_log_is_recognised_by_its_clock_and_can_be_overruled():
    rows = log(300)
    assert is_log(rows) and is_log(rows.sample(frac=1, random_state=0))
    assert not is_log(rows, log=False)


def test_without_a_clock_rows_that_resemble_the_next_only_get_a_notice():
    rows = log(300).drop(columns="at")
    assert not is_log(rows) and "If they are a log, say so" in " ".join(occdash.find(rows).warnings)
    assert not occdash.find(rows.sample(frac=1, random_state=0)).warnings


@pytest.mark.parametrize("by", ["order_id", "order_date", "total", "category", ["region", "unit_price"]])
@pytest.mark.parametrize("dated", [True, False])
def test_orders_are_no_log_however_they_are_sorted(by, dated, cases):
    orders = pd.read_csv("orders.csv")[:400].sort_values(by)
    assert not is_log(orders if dated else orders.drop(columns="order_date"))


@pytest.mark.parametrize("memory", [0, 0.9, 0.99, 1])
def test_the_rate_is_kept_on_later_rows(memory):
    shares = []
    for seed in range(3):
        steps = pd.DataFrame(np.random.default_rng(seed).normal(size=(2500, 4)))
        rows = (steps.cumsum() if memory == 1 else steps.ewm(alpha=1 - memory).mean())[500:]
        rows = rows.assign(at=pd.date_range("2026-01-01", periods=2000, freq="s"))
        shares.append(occdash.score(rows[:800], rows[800:]).flagged.mean())
    assert np.mean(shares) <= 0.07


def test_a_healthy_stretch_has_no_episode(healthy):
    model, later = healthy
    assert model.score(later).episodes == ()


def shifted(rows):
    rows.loc[600:799, "vib"] += 0.02


def stuck(rows):
    rows.loc[600:799, "vib"] = 0.231


def noisy(rows):
    rows.loc[600:799, "temp"] += np.random.default_rng(0).normal(0, 0.25, 200)


def oscillating(rows):
    rows.loc[600:799, "flow"] = 12 + np.resize([0.8, 0.8, -0.8, -0.8], 200)


@pytest.mark.parametrize(
    ("fault", "column", "words"),
    [
        (shifted, "vib", r"vib has averaged 0\.2[45]\d* since \d\d:\d\d; such an average is usually 0\.22"),
        (stuck, "vib", "vib has been stuck at 0.231 since 11:00"),
        (noisy, "temp", "temp "),
        (oscillating, "flow", "flow "),
    ],
)
def test_a_fault_that_lasts_is_one_episode_in_the_logs_terms(fault, column, words, healthy):
    model, later = healthy
    fault(later := later.copy())
    scores = model.score(later, 0.01)
    (episode,) = scores.episodes
    assert 598 <= episode.first_row <= 630 and 790 <= episode.last_row <= 930 and not episode.lasting
    assert episode.columns[0] == column and scores.frame["score_note"][600:800].str.match(words).mean() > 0.4


def test_a_slight_fault_is_not_flagged_for_long_once_it_is_over(healthy):
    model, later = healthy
    scores = model.score(later.assign(vib=later.vib + 0.04 * later.index.isin(range(600, 700))), 0.01)
    assert scores.flagged[610:700].mean() > 0.95 and scores.flagged[725:900].sum() <= 3


def test_a_jump_within_the_range_is_flagged_and_one_wild_reading_spoils_no_later_row(healthy):
    model, later = healthy
    later = later.copy()
    later.loc[300:, "temp"] += 0.6
    later.loc[900, "vib"] = 99
    scores = model.score(later, 0.01)
    assert scores.flagged[[300, 900]].all() and scores.flagged[901:1000].sum() <= 2


def test_a_move_to_a_new_level_is_one_episode_with_the_advice_to_fit_again(healthy):
    model, later = healthy
    (episode,) = model.score(later.assign(vib=later.vib + 0.05 * (later.index >= 500))).episodes
    assert episode.lasting and "fit the model again" in str(episode)


@pytest.mark.parametrize("order", ["in order", "reversed", "shuffled", "untidy"])
def test_a_file_scores_the_same_whole_in_chunks_and_in_any_order(order, healthy, tmp_path, monkeypatch):
    model, later = healthy
    shifted(later := later.copy())
    if order == "untidy":  # a gap, uneven steps, repeated stamps and blanks
        later = later.drop(index=[*range(200, 420), *range(1000, 1200, 3)])
        later.loc[50:80:2, "at"] -= pd.Timedelta(minutes=1)
        later.loc[500:520:4, "flow"] = np.nan
    expected = model.score(later).frame
    rows = {"reversed": later[::-1], "shuffled": later.sample(frac=1, random_state=0)}.get(order, later)
    rows.to_csv(path := tmp_path / "later.csv", index=False)
    monkeypatch.setattr(reading, "CHUNK_CELLS", 700)
    summary = model.write(lambda: model.read(path), out := io.StringIO())
    written = pd.read_csv(io.StringIO(out.getvalue()), dtype={"score_note": object}).set_axis(rows.index).sort_index()
    np.testing.assert_allclose(written["score"], expected["score"], atol=1e-5)
    assert written["score_note"].fillna("").tolist() == expected["score_note"].tolist() and len(summary.episodes) == 1


def test_no_row_depends_on_those_after_it(healthy):
    model, later = healthy
    np.testing.assert_allclose(model.score(later[:700]).scores, model.score(later).scores[:700], atol=1e-5)


def test_a_saved_model_of_a_log_gives_the_same_verdicts(healthy, tmp_path):
    model, later = healthy
    model.save(tmp_path / "model")
    assert occdash.load_model(tmp_path / "model").score(later).frame.equals(model.score(later).frame)


@pytest.mark.parametrize("columns", [{}, {"time": "at", "group": "machine"}])
def test_each_machine_has_its_own_baseline_and_episodes_name_it(columns, tmp_path):
    pumps = [log(1200, seed, level=seed).assign(machine=f"pump {seed}") for seed in range(3)]
    pumps[0].loc[900:949, "vib"] *= 2  # which is normal for the next pump
    pumps[2].loc[1000:1059, "flow"] -= 20
    rows = pd.concat(pumps).sort_values("at", kind="stable", ignore_index=True)
    occdash.fit(rows[:2100], **columns).save(tmp_path / "model")
    model = occdash.load_model(tmp_path / "model")
    for scores in (model.score(rows[2100:], 0.01), occdash.find(rows, **columns)):
        assert [(each.series, each.columns[0]) for each in scores.episodes] == [("pump 0", "vib"), ("pump 2", "flow")]
    assert "no history of “pump 9”" in " ".join(model.score(rows[2100:].replace("pump 1", "pump 9")).warnings)


def test_tag_and_value_are_a_series_for_each_tag():
    wide = log(900)
    wide.loc[700:759, "vib"] += 0.1
    (episode,) = occdash.find(wide.melt("at", var_name="tag")).episodes
    assert (episode.series, episode.start) == ("vib", "2026-03-02 11:40:00")


def test_a_known_group_is_judged_against_itself_and_a_new_one_against_all(normal):
    def rows(site, count, seed):
        return pd.DataFrame(normal(count, seed=seed) + 4 * site).assign(site=f"site {site}")

    model = occdash.fit(pd.concat(rows(site, 200, site) for site in range(3)), group="site", log=False)
    assert model.score(rows(1, 200, 7).assign(site="site 0")).flagged.mean() > 0.95
    assert max(model.score(rows(1, 200, 7).assign(site=name)).flagged.mean() for name in ("site 1", "new")) < 0.12


def test_find_reports_a_stretch_that_fills_half_of_a_log():
    rows = log(1200)
    rows.loc[600:, "vib"] += 0.04
    (episode,) = occdash.find(rows).episodes
    assert episode.first_row == pytest.approx(601, abs=8) and episode.rows > 550


def test_a_nightly_job_can_fail_on_episodes_alone(healthy, tmp_path, monkeypatch):
    (model, later), words = healthy, ["score", "--model", "model", "night.csv"]
    monkeypatch.chdir(tmp_path)
    model.save("model")
    later = later.copy()
    later.loc[100, "vib"] = 5
    later.to_csv("night.csv", index=False)
    assert (main([*words, "--fail-on-flagged"]), main([*words, "--fail-on-episode"])) == (3, 0)
    shifted(later)
    later.to_csv("night.csv", index=False)
    assert main([*words, "--fail-on-episode"]) == 3


@pytest.mark.parametrize(
    "written",
    ["01:00:00 CET", "02:00:00 CEST", "01:00:00 GMT+0100", "01:00 UTC+01:00", "01:00:00+01:00", "00:00:00 UTC"],
)
@pytest.mark.parametrize("day", ["2024-01-31", "31.01.2024"])
def test_a_time_zone_is_read_with_its_sign(day, written):
    assert to_seconds(pd.Series([f"{day} {written}"]), "").tolist() == [
        pd.Timestamp("2024-01-31", tz="UTC").timestamp()
    ]


def test_a_time_zone_survives_from_polars_as_from_pandas():
    rows = log(600).assign(at=lambda rows: rows["at"].dt.tz_localize("Europe/Berlin"))
    rows.loc[400:449, "vib"] += 0.1
    starts = [occdash.find(each).episodes[0].start for each in (rows, pl.from_pandas(rows))]
    assert starts == ["2026-03-02 06:40:00+01:00"] * 2


@pytest.mark.parametrize("count", [12, 30, 60, 150])
@pytest.mark.parametrize("columns", [["vib"], ["flow", "temp", "vib"]])
def test_a_short_log_is_judged_too(count, columns):
    rows = log(count + 20)[[*columns, "at"]]
    rows.loc[count + 10, "vib"] = 9
    for scores in (occdash.find(rows, log=True), occdash.score(rows[:count], rows, log=True)):
        assert scores.scores.argmax() == count + 10 and scores.flagged[count + 10]


def test_a_table_of_words_alone_is_no_log():
    assert not is_log(pd.DataFrame(np.random.default_rng(0).choice([*"abc"], (200, 3))))


def test_nor_are_many_small_classes_that_follow_each_other(normal):
    rows = pd.DataFrame(normal(96, 6) + 4 * np.repeat(normal(8, 6, seed=1), 12, axis=0))
    assert not is_log(rows.assign(kind=np.repeat([*"abcdefgh"], 12)))
    assert not is_log(rows.assign(kind=np.repeat([*"abcdeabc"], 12)))


def test_rows_that_come_class_by_class_are_no_log(normal):
    rows = pd.DataFrame(normal(120) + 5 * (np.arange(120) >= 100)[:, None]).assign(state=["ok"] * 100 + ["worn"] * 20)
    assert not is_log(rows, label="state")


def test_a_time_that_cannot_be_read_is_counted_and_shown(healthy):
    model, later = healthy
    later = later.astype({"at": str})
    later.loc[7, "at"] = "reboot"
    for result in (model.score(later), occdash.find(later), occdash.fit(later)):
        assert any("“at”" in warning and "reboot" in warning for warning in result.warnings)


def test_each_fault_of_the_example_pump_is_an_episode_that_starts_with_it(tmp_path):
    main(["example", str(tmp_path)])
    weeks = (tmp_path / f"pump-{week}-week.csv" for week in ("healthy", "next"))
    for scores in (occdash.find(tmp_path / "pump-log.csv"), occdash.score(*weeks)):
        assert [each.columns[0].split()[0] for each in scores.episodes] == ["current", "pressure", "vibration"]
        assert [each.first_row for each in scores.episodes] == pytest.approx([431, 601, 791], abs=10)
