import io
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from occdash.advice.snippet import snippet
from occdash.data import reading
from occdash.data.choices import Choices
from occdash.data.preparation import prepare
from occdash.data.reading import chunks_of, read_chunks, read_table
from occdash.data.table import ReadOptions, as_table
from occdash.detectors.registry import DETECTORS
from occdash.errors import InputError
from occdash.method.protocol import PAPER, WIDE
from occdash.model.estimator import OutlierFlagger
from occdash.model.model import fit_model, score_frame, write_scores
from occdash.model.summary import ScoreSummary

EVERY_DETECTOR = [*DETECTORS, "parzen+gauss+alp"]


def normal(rows, features=3, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, features))


def flagged_share(detector, targets, fresh, false_alarm=0.1):
    scorer = fit_model(prepare(as_table(targets), Choices()), detector)
    return score_frame(scorer, as_table(fresh), false_alarm)["outlier"].mean()


def summarise(scorer, frame, false_alarm=0.05):
    return write_scores(scorer, chunks_of(as_table(frame)), false_alarm, io.StringIO())


@pytest.fixture(scope="module")
def table(labelled):
    return labelled(normal(100), normal(5, seed=1) + 4, errors=0, site=["north", "south", "east"] * 35)


@pytest.fixture(scope="module")
def scorer(table, prepared):
    return fit_model(prepared(table), "nn")


@pytest.fixture
def new():
    return pd.DataFrame(normal(6, seed=2) / 9).add_prefix("x").assign(errors=0, site="north")


@pytest.mark.parametrize("detector", EVERY_DETECTOR)
@pytest.mark.parametrize(("targets", "features"), [(100, 4), (60, 120)])
def test_fresh_normal_rows_are_flagged_at_about_the_rate(detector, targets, features):
    if detector == "mcd" and features > 50:
        with pytest.raises(InputError, match="mcd cannot be fitted"):
            flagged_share(detector, normal(targets, features), normal(9, features))
        return
    # One calibration set is itself a sample, so the rate is met on average over several.
    tables = [normal(targets + 200, features, seed) for seed in range(3)]
    share = np.mean([flagged_share(detector, rows[:targets], rows[targets:], 0.2) for rows in tables])
    assert 0.11 <= share <= 0.29


@pytest.mark.parametrize("detector", ["nn", "parzen", "iforest", "lof", "ecod"])
def test_ties_lower_the_rate(detector):
    rows = np.random.default_rng(0).integers(0, 2, (1200, 3))
    assert flagged_share(detector, rows[:200], rows[200:]) <= 0.13


@pytest.mark.parametrize("detector", ["gauss", "iforest"])
def test_rare_values_in_many_columns_do_not_raise_the_rate(detector):
    rng = np.random.default_rng(0)
    rows = np.hstack([rng.normal(size=(2300, 5)), rng.random((2300, 60)) < 0.002])
    assert 0.05 <= flagged_share(detector, rows[:300], rows[300:]) <= 0.14


def test_100_000_targets_allow_one_false_alarm_in_10_000():
    assert 0.4e-4 <= flagged_share("gauss", normal(100_000, 2), normal(200_000, 2, seed=1), 1e-4) <= 2e-4


def test_too_few_targets_for_the_rate_are_named(scorer, new):
    summary = summarise(scorer, new.assign(x0=99), 0.001)
    assert summary.flagged == 0
    assert "needs 999 held-out targets, and the 100 here allow 1 in 101" in summary.warnings[0]
    assert scorer.warnings(0.01) == ()


@pytest.mark.parametrize("rate", [0, 1, 5, np.nan])
def test_a_rate_must_be_a_share(rate, scorer, new):
    with pytest.raises(InputError, match="between 0 and 1"):
        summarise(scorer, new, rate)


@pytest.mark.parametrize("targets", [600, 2500])
def test_a_time_column_keeps_the_rate_on_a_sensor_log(targets, labelled, drifting, prepared):
    log = labelled(drifting(targets + 1500), second=np.arange(targets + 1500))
    blocked, shuffled = (fit_model(prepared(log[:targets], **how), "nn") for how in ({"time": "second"}, {}))
    later, unwarned = summarise(blocked, log[targets:]), summarise(shuffled, log[targets:])
    assert later.flagged / later.rows < 0.2 < 0.6 < unwarned.flagged / unwarned.rows
    assert not later.warnings and "--time" in unwarned.warnings[0]


@pytest.mark.parametrize("detector", EVERY_DETECTOR)
def test_a_new_category_or_a_changed_constant_is_evidence(detector, labelled, prepared, new):
    frame = labelled(normal(40), errors=0, site=["north", "south"] * 20)
    new.loc[0, "errors"], new.loc[1, "site"] = 1, "west"
    if detector == "mcd":
        frame, new = frame.drop(columns="errors"), new.assign(site=["west"] * 2 + ["north"] * 4)
    scored = score_frame(fit_model(prepared(frame), detector), as_table(new))
    assert scored["p_value"][:2].tolist() == [1 / 41] * 2
    assert "site" in scored["score_note"].iloc[1]


def test_columns_match_by_name_and_a_missing_one_is_named(scorer, new):
    expected = score_frame(scorer, as_table(new))["p_value"]
    rearranged = new.iloc[:, ::-1].rename(columns=str.upper).assign(extra="?")
    assert score_frame(scorer, as_table(rearranged))["p_value"].equals(expected)
    with pytest.raises(InputError, match="lack the columns “x1” and “site”"):
        score_frame(scorer, as_table(new.drop(columns=["x1", "site"])))


@pytest.mark.parametrize("detector", ["nn", "ecod", "parzen+gauss+alp"])
def test_a_rows_result_does_not_depend_on_its_company(detector, table, prepared):
    scorer, rows = fit_model(prepared(table), detector), table[-12:]
    alone = [score_frame(scorer, as_table(rows[at : at + 1]))["p_value"].item() for at in range(12)]
    assert score_frame(scorer, as_table(table))["p_value"].tolist()[-12:] == alone


def test_the_output_is_the_rows_as_written_with_three_columns_more(scorer, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "CHUNK_CELLS", 14)
    rows = ["007;0,10;0;0;0;north;no", "=A1;;0;0;0;north;no", "8;broken;0;0;0;north;no", "9;0;50;0;0;north;yes"]
    (path := tmp_path / "new.csv").write_text("\n".join(["id;x0;x1;x2;errors;site;outlier", *rows]))
    summary = write_scores(scorer, read_chunks(path), 0.05, output := io.StringIO())
    header, passed, blank, word, flagged = output.getvalue().splitlines()
    assert header == "id,x0,x1,x2,errors,site,outlier (original),p_value,outlier,score_note"
    assert passed.startswith('007,"0,10",0,0,0,north,no,0.') and passed.endswith(",0,")
    assert blank == "'=A1,,0,0,0,north,no,,,not scored: no usable value in x0"
    assert word.endswith(",,,not scored: no usable value in x0")
    assert flagged == f"9,0,50,0,0,north,yes,{1 / 101},1,most unusual: x1"
    assert (summary.rows, summary.scored, summary.flagged, summary.suspects[0].row) == (4, 2, 1, 4)


def test_the_summary_explains_the_most_suspect_rows(scorer, new):
    new.loc[2, "x1"], new.loc[3, "errors"], new.loc[4, "site"] = 40, 2, "west"
    summary = summarise(scorer, new)
    found = {suspect.row: suspect.unusual[0] for suspect in summary.suspects if suspect.flagged}
    assert [(row, cell.column, cell.value) for row, cell in found.items()] == [
        (3, "x1", "40"),
        (4, "errors", "2"),
        (5, "site", "west"),
    ]
    assert found[3].usual.startswith("usually -1.")
    assert (found[4].usual, found[5].usual) == ("always 0 in the targets", "never seen in the targets")
    assert (sum(summary.histogram.flagged), sum(summary.histogram.passed), summary.timeline) == (3, 3, None)


def test_a_row_that_is_odd_only_as_a_whole_blames_no_column(labelled, prepared):
    scorer = fit_model(prepared(labelled(normal(60, 1) + normal(60, 2, seed=1) / 20)), "gauss")
    scored = score_frame(scorer, as_table(pd.DataFrame({"x0": [1.0], "x1": [-1.0]})))
    assert scored["score_note"].item() == "most unusual: how its values go together"


def test_scores_are_given_over_time(table, prepared, new):
    scorer = fit_model(prepared(table.assign(day=pd.date_range("2024-01-01", periods=105)), time="day"), "nn")
    summary = summarise(scorer, new.assign(day=[f"{day}.06.2024" for day in range(6, 0, -1)], x0=[9, 0, 0, 0, 0, 0]))
    assert summary.timeline.times == tuple(f"2024-06-0{day}" for day in range(1, 7))
    assert summary.timeline.flagged == (False,) * 5 + (True,)
    assert ScoreSummary.from_json(json.loads(json.dumps(summary.to_json(), allow_nan=False))) == summary


def test_no_scorable_row_is_no_crash_and_no_row_is_a_message(scorer, new):
    summary = summarise(scorer, new.assign(x0=np.nan))
    assert (summary.scored, summary.suspects) == (0, ())
    assert "6 rows not scored" in summary.warnings[0]
    with pytest.raises(InputError, match="no rows to score"):
        summarise(scorer, new[:0])


@pytest.mark.parametrize(("detector", "protocol"), [("parzen+gauss", WIDE), ("svdd", PAPER)])
def test_the_snippet_gives_the_pages_flags(detector, protocol, table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name, label = "it's.csv", 'kind")\nimport x'
    table.rename(columns={"label": label}).assign(x0=table.x0 * 9).to_csv(name, index=False, sep=":")
    options, choices = ReadOptions(separator=":"), Choices(label, ("ok",), drop=("x2",))
    scorer = fit_model(prepare(read_table(name, options), choices), detector, protocol)
    write_scores(scorer, read_chunks(name, options), 0.1, output := io.StringIO())
    page = pd.read_csv(io.StringIO(output.getvalue()))

    exec(snippet(name, options, choices, detector, 0.1, protocol), names := {})
    np.testing.assert_allclose(names["p_values"], page["p_value"])
    assert (names["flags"] == -1).tolist() == (page["outlier"] == 1).tolist()
    assert 0 < page["outlier"].sum() < 20


def test_the_estimator_takes_arrays_and_can_be_cloned():
    model = clone(OutlierFlagger("gauss", params={"reject": 0.2})).set_params(false_alarm=0.1).fit(normal(50))
    assert model.predict([[0, 0, 0], [9, 9, 9], [0, np.nan, 0]]).tolist() == [1, -1, 0]
