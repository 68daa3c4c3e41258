"""The playground's links, and the rows that they give."""

import re
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from occdash.tables.shapes import PLACES, REACH, SHAPES
from occdash.web.map.playground.state import State, read_state

KEYS = [field.name for field in fields(State)]


def test_a_released_link_gives_the_rows_that_it_always_has():
    query = "v=1&shape=ring&outliers=inside&targets=12&separation=2.5&flipped=10&noise=1&seed=7"
    state, notices = read_state(f"{query}&drawn_targets=AA__&drawn_outliers=gAgA&erased=t1,o5&reject=5&pair=nn,lof")
    rows = state.rows
    assert not notices and rows.values.shape == (112, 3)
    assert rows.values[[0, 11, 12, -1]].tolist() == [
        [2.437, 2.157, -0.636],
        [-6.0, 6.0, -0.225],
        [1.082, -0.976, -0.116],
        [0.001, 0.001, 0.56],
    ]
    assert rows.is_target.tolist() == [False] + [True] * 12 + [False] * 99


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("place", PLACES)
def test_every_shape_stays_in_the_picture_and_separation_parts_the_classes(shape, place):
    def gap(rows):
        targets, outliers = rows.values[rows.is_target], rows.values[~rows.is_target]
        return np.median(np.linalg.norm(outliers[:, None] - targets, axis=2).min(axis=1))

    near, far = (State(shape, place, separation=value).rows for value in (0, 5))
    assert (np.abs(far.values) <= REACH).all(axis=1).mean() > 0.95
    assert gap(far) > gap(near) or (place == "inside" and shape in ("gaussian", "unequal", "line"))  # no hollow


def test_a_slider_changes_only_what_it_names():
    few, more = State(targets=20).rows, State(targets=30, noise=3, flipped=20).rows
    assert np.array_equal(few.values, more.values[np.r_[:20, 30:130], :2])
    assert more.is_target.sum() == 30 and more.is_target[:30].sum() == 24
    assert np.array_equal(State(noise=2).rows.values, State(noise=9).rows.values[:, :4])


@pytest.mark.parametrize(
    "query",
    [
        *("targets=9", "targets=301", "targets=1e2", "separation=nan", "noise=-1", "shape=cube", "pair=nn,knn,lof"),
        *(
            "detectors=nn,blend",
            "drawn_targets=AAA",
            f"drawn_outliers={'A' * 804}",
            "erased=x1",
            "lesson=9",
            "v=2",
            "a=b",
        ),
    ],
)
def test_a_bad_value_falls_back_with_a_notice(query):
    state, notices = read_state(f"seed=3&{query}")
    assert state == replace(State(), seed=3) and len(notices) == 1


@given(st.dictionaries(st.sampled_from(KEYS), st.text("0123456789.,-_tonAé٣", max_size=8)))
def test_any_link_gives_rows(values):
    rows = read_state("&".join(f"{key}={value}" for key, value in values.items()))[0].rows
    assert np.isfinite(rows.values).all() and len(rows.values) == len(rows.is_target) == len(rows.names)


def test_the_manual_lists_every_key():
    manual = (Path(__file__).parents[2] / "docs" / "playground.md").read_text(encoding="utf-8")
    assert set(re.findall(r"`(\w+)`", " ".join(re.findall(r"^\| ([^|]+) \|", manual, re.MULTILINE)))) == set(KEYS)
