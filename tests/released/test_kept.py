"""The models, review and atlas that each release saved must open in every later one. Never write them again."""

import json
from pathlib import Path

import numpy as np
import pytest

import occdash

KEPT, ATLAS = (Path(__file__).parent / "2.0" / name for name in ("kept", "atlas"))
KEPT_3 = Path(__file__).parent / "3.0" / "kept"
KEPT_4 = Path(__file__).parent / "4.0" / "kept"


@pytest.mark.parametrize(("name", "p_values"), json.loads((KEPT / "p_values.json").read_text()).items())
def test_a_model_opens_with_a_notice_and_gives_nearly_the_verdicts_that_it_gave(name, p_values, tmp_path):
    model = occdash.load_model(KEPT / name)
    scores = model.score(KEPT / "new.csv")
    assert scores.p_values == pytest.approx(p_values, abs=0.25) and np.corrcoef(scores.p_values, p_values)[0, 1] > 0.95
    assert scores.flagged[5] and any("verdicts may differ" in warning for warning in scores.warnings)
    model.save(tmp_path / name)
    assert occdash.load_model(tmp_path / name).score(KEPT / "new.csv").frame.equals(scores.frame)


@pytest.mark.parametrize("kept", [KEPT_3, KEPT_4])
def test_a_model_of_orders_keeps_its_rules_and_its_words(kept, cases):
    model = occdash.load_model(kept / "orders.model")
    notes = model.score("orders.csv", 0.005).frame["score_note"]
    assert model.rules[0].startswith("total = quantity x unit_price")
    assert notes[403].startswith("total is 20342, but") and notes[951].startswith("region is Nroth")


def test_a_model_of_two_machines_keeps_a_history_for_each():
    scores = occdash.load_model(KEPT_3 / "machines.model").score(KEPT_3 / "machines-later.csv")
    assert any("verdicts may differ" in warning for warning in scores.warnings)
    (episode,) = scores.episodes
    assert (episode.series, episode.columns, episode.start) == ("B", ("vib",), "2026-03-02 05:30:00")


def test_a_model_of_a_log_keeps_its_day_and_its_zone():
    (episode,) = occdash.load_model(KEPT_4 / "visits.model").score(KEPT_4 / "visits-later.csv", 0.01).episodes
    assert (episode.start, episode.rows) == ("2026-02-17T10:00:00-07:00", 5)
    assert episode.reason.startswith("visits is 40; at 1")


def test_a_review_of_orders_keeps_its_answers(cases):
    assert occdash.Review.resume(KEPT_3 / "orders.review", "orders.csv").answers == {402: True, 609: False}


def test_a_review_resumes_with_its_answers_and_its_skip():
    review = occdash.Review.resume(KEPT / "pumps.review", KEPT / "pumps.csv", drop="state")
    assert review.answers == {5: True, 30: True, 2: False} and "Every answer is kept" in review.warnings[-1]
    assert [review.undo() for _ in range(4)] == [2, 30, 9, 5]


@pytest.mark.parametrize("name", ["currency_prefix.csv", "merged_cells.xlsx", "settings_below.csv"])
def test_a_review_resumes_on_a_table_that_is_now_read_better_but_not_on_another(name, cases):
    review = occdash.Review.resume(KEPT / f"{name}.review", name)
    assert review.answers == {9: True, 3: False}
    with pytest.raises(occdash.InputError, match="another table"):
        occdash.Review.resume(KEPT / f"{name}.review", KEPT / "pumps.csv")


@pytest.mark.parametrize(("name", "cell"), [("currency_prefix.csv", "130.04"), ("settings_below.csv", "70.17")])
def test_nor_on_one_that_is_as_untidy_and_differs_in_one_cell(name, cell, cases, tmp_path):
    (tmp_path / name).write_bytes(Path(name).read_bytes().replace(cell.encode(), b"71.5"))
    with pytest.raises(occdash.InputError, match="another table"):
        occdash.Review.resume(KEPT / f"{name}.review", tmp_path / name)


def test_an_atlas_opens_with_its_regions_and_second_layout_and_places_a_table_where_it_did():
    problems = occdash.export(ATLAS).to_json()["problems"]
    assert len(problems) == 12 and all(problem["region"] and problem["xy_neighbours"] for problem in problems)
    placed = occdash.place(KEPT / "pumps.csv", label="state", target="ok", atlas=ATLAS, jobs=1)
    then = json.loads((KEPT / "placed.json").read_text())
    assert placed.xy == pytest.approx(then["xy"], abs=0.01)
    assert placed.unfolded and placed.region.endswith("rows per feature")
