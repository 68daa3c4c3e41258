import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import occdash
from occdash.advice import growth
from occdash.advice.advising import advise
from occdash.advice.evidence import evidence_for, evidence_markdown
from occdash.advice.gains import Draw, Growth, growth_for
from occdash.advice.next_steps import next_steps
from occdash.advice.results import Advice, Gain, Gains
from occdash.atlas import sources
from occdash.errors import InputError

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def wide():
    return occdash.load_atlas("wide")


def test_the_shipped_ranges_hold_on_families_left_out_as_the_docs_say(wide):
    found = growth_for(wide).reliabilities()
    assert found == evidence_for(wide).forecasts
    assert all(0.75 <= one.holds <= 0.88 for one in found.values())
    for name in ("four times the normal rows", "four times the known outliers"):
        assert found[name].width < found[name].plain_width
    table = evidence_markdown(evidence_for(wide)).partition("| forecast |")[2]
    assert table and table in (ROOT / "docs" / "accuracy.md").read_text(encoding="utf-8")


def test_no_family_has_a_say_in_its_own_range():
    """Each family gains an amount of its own, in so many samples that they alone would be its nearest."""
    draws = [Draw(str(n), [10, 40], [0, 5], [[0, 0.5], [0, 0.5 + n / 10]], [[0.5, 0.6 + n / 10]] * 2) for n in range(2)]
    assert Growth(tuple(draws * 150)).with_outliers("rows").reliability().holds == 0


def test_hard_and_small_tables_have_more_to_gain(wide):
    gains = growth_for(wide).gains
    assert gains(100, 10, 0.65).outliers.median > 0.015 > gains(100, 10, 0.99).outliers.high
    assert gains(15, 20, 0.8).rows.median > 2 * gains(1000, 20, 0.8).rows.median


def test_beyond_the_sizes_measured_nothing_is_forecast(wide):
    gains = growth_for(wide).gains
    assert gains(100_000, 50, 0.8) == gains(500, 5000, 0.8) == gains(100_000, 0, None) == Gains()
    [answer] = next_steps(Gains(), 100_000, 50, 0.8)
    assert "no forecast" in answer and "beyond the sizes that were measured" in answer
    _, of_outliers, of_rows, _ = next_steps(gains(4000, 50, 0.8), 4000, 50, 0.8)
    assert "typically change by" in of_outliers and "beyond the sizes that were measured" in of_rows


@pytest.mark.parametrize(
    ("rows", "outliers", "auc", "words"),
    [
        (0.03, 0.01, 0.8, "More normal rows would help most."),
        (0.01, 0.03, 0.8, "More known outliers would help most."),
        (0.01, 0.004, 0.8, "More normal rows would help most, but only a little, so look for other columns too."),
        (0.01, 0.004, 0.97, "More normal rows would help most."),
        (0.015, 0.014, 0.8, "about equally"),
        (None, 0.03, 0.8, "More known outliers would help."),
        (0.005, 0.002, 0.8, "so look for other columns"),
        (0.001, 0.0, 0.99, "Little is left to gain"),
        (None, 0.0, 0.8, "More known outliers would typically not help much."),
    ],
)
def test_the_answer_follows_the_forecasts(rows, outliers, auc, words):
    gains = Gains(*(None if median is None else Gain(-0.01, median, 0.1) for median in (rows, outliers)))
    assert words in next_steps(gains, 50, 10, auc)[0]


def test_an_own_atlas_borrows_them_and_two_outliers_are_told_of_the_first(small_atlas, wide, prepared, labelled, blobs):
    problem = blobs(shift=1.5)
    advice = advise(prepared(labelled(problem.targets, problem.outliers)), small_atlas, jobs=1)
    learned = next(ranked for ranked in advice.ranking if ranked.detector == "learned")
    assert advice.gains == growth_for(wide).gains(40, 20, learned.auc)
    assert Advice.from_json(json.loads(json.dumps(advice.to_json()))) == advice
    few = advise(prepared(labelled(problem.targets, problem.outliers[:2])), small_atlas, jobs=1)
    assert few.gains.outliers is None and 0 < few.gains.first_5.median < few.gains.first_20.median
    assert "the first 5 known outliers" in few.next_steps[1] and few.columns == ()


def test_a_draw_finds_the_gain_where_there_is_one_and_none_in_noise(blobs):
    fresh, seen = growth.grown_aucs(blobs(300, 300, features=20, shift=2), [10, 40], [0, 5, 20], seed=0)
    assert fresh[1, 2] > fresh[1, 0] + 0.05 and fresh[1, 2] > fresh[0, 1]
    assert not np.allclose(seen[:, 1:], fresh[:, 1:])
    fresh, _ = growth.grown_aucs(blobs(300, 300, shift=0), [10, 40], [0, 5, 20], seed=0)
    assert fresh == pytest.approx(0.5, abs=0.08)


def test_the_measurement_resumes_and_needs_enough_families(small_atlas, blobs, monkeypatch, empty_home):
    sizes = {"targets": 65, "outliers": 42}
    entries = tuple(replace(entry, profile=replace(entry.profile, **sizes)) for entry in small_atlas.entries[:2])
    atlas = replace(small_atlas, entries=entries)
    assert growth.measure_growth(atlas) is None
    monkeypatch.setattr(growth, "FEWEST_FAMILIES", 2)
    monkeypatch.setattr(sources, "problem_of", lambda entry, data_dir: blobs(**sizes))

    def stop(done, total):
        if done == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        growth.measure_growth(atlas, on_progress=stop)
    steps = []
    found = growth.measure_growth(atlas, on_progress=lambda done, total: steps.append(done))
    assert (steps, len(found.draws)) == ([5, 6], 6)
    assert growth_for(replace(atlas, extras={"gains": found.to_json()})).draws == found.draws
    with pytest.raises(InputError, match="newer occdash"):
        Growth.from_json({"format": 2})
