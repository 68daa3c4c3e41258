import re

import numpy as np
import pandas as pd
import pytest

import occdash


def note(model, row):
    return model.score(pd.DataFrame([row])).frame["score_note"].item()


def test_a_reason_gives_the_value_that_the_rest_of_the_row_leads_one_to_expect(pumps):
    row = {"load": 50, "temp": 65, "current": 14.5, "vibration": 2, "site": "east"}
    found = re.fullmatch(
        r"current is 14.5; at this load.* it is usually (.+) to (.+)", note(occdash.fit(pumps(500)), row)
    )
    assert [float(end) for end in found.groups()] == pytest.approx([10 - 0.33, 10 + 0.33], abs=0.12)


def test_a_curved_relation_is_followed_too(normal):
    x, noise = normal(600, 2).T
    model = occdash.fit(pd.DataFrame({"x": x, "y": x**2 + noise / 20, "z": x}))
    found = re.fullmatch(
        r"y is 2.2; in the 12 rows most like it otherwise, it is (.+) to (.+)", note(model, {"x": 0, "y": 2.2, "z": 0})
    )
    assert [float(end) for end in found.groups()] == pytest.approx([-0.1, 0.1], abs=0.08)


def test_a_category_that_does_not_go_with_the_rest_is_named(normal):
    fuel = np.repeat(["diesel", "petrol"], 150)
    rows = pd.DataFrame(normal(300) / 9 + (fuel == "diesel")[:, None], columns=list("abc")).assign(fuel=fuel)
    expected = "fuel is petrol; in the 12 rows most like it otherwise, it is diesel"
    assert note(occdash.fit(rows), {"a": 1, "b": 1, "c": 1, "fuel": "petrol"}) == expected


def test_a_group_is_named_where_only_the_combination_is_odd():
    angle = np.random.default_rng(0).uniform(0, 2 * np.pi, 300)
    ring = occdash.fit(pd.DataFrame({"x": np.cos(angle), "y": np.sin(angle)}))
    expected = r". 0 and . 0 are an odd combination, though none is far out by itself"
    assert re.fullmatch(expected, note(ring, {"x": 0, "y": 0}))


def test_each_far_column_is_named_with_what_is_usual(pumps):
    row = {"load": 60, "temp": 70, "current": 12, "vibration": 9, "site": "west", "errors": 2}
    parts = note(occdash.fit(pumps(200).assign(errors=0)), row).split(". ")
    assert "errors is 2; it is always 0" in parts and {part.split()[0] for part in parts} == {
        "errors",
        "site",
        "vibration",
    }


@pytest.mark.parametrize("detector", ["l1_ball", "mcd"])
def test_the_reasons_are_the_same_under_any_detector(detector, cases):
    model = occdash.fit("pump.csv", label="state", target="ok", detector=detector)
    notes = model.score("pump_new.csv").frame["score_note"]
    assert all(notes[row].startswith(name) for row, name in {10: "vibration", 50: "temp", 100: "pressure"}.items())
    assert {notes[200].split()[0], notes[210].split()[0]} <= {"load", "temp", "current"}


def similar(model, rows):
    judged, every = model.fitted.judge(occdash.scoring.inputs.to_table(rows)), np.arange(len(rows))
    return judged.similar_rows(every, judged.reasons(np.flatnonzero(judged.p_values < 0.01)))[:, 0].tolist()


def test_the_most_similar_normal_rows_go_by_their_numbers(pumps):
    rows = pumps(100)
    assert similar(occdash.fit(rows), rows.iloc[[4, 77]]) == [5, 78]


@pytest.mark.parametrize(("column", "wild"), [("current", 150.0), ("vibration", -40.0), ("site", "moon")])
def test_a_wild_value_does_not_choose_the_most_similar_rows(pumps, column, wild):
    rows = pumps(300)
    assert similar(occdash.fit(rows), rows[:20].assign(**{column: wild})) == list(range(1, 21))
