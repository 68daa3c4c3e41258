"""What is said of a problem is true of its figures."""

from dataclasses import replace

import numpy as np
import pytest

import occdash
from occdash.atlas.descriptions import description, portrait_caveat
from occdash.atlas.portraits import Portrait
from occdash.atlas.verdicts import VERDICTS


@pytest.fixture(scope="module")
def wide():
    return occdash.load_atlas("wide")


def with_aucs(profile, best, rest):
    return replace(profile, auc=np.array([best] + [rest] * (len(profile.detectors) - 1)))


@pytest.mark.parametrize(
    ("best", "rest", "words"),
    [
        (1, 0.95, "24 of 24 detectors"),
        (0.9, 0.85, "Most outliers"),
        (0.95, 0.6, "choice of detector matters"),
        (0.75, 0.65, "overlap"),
        (0.55, 0.5, "No detector"),
        (np.nan, np.nan, "too few outliers"),
    ],
)
def test_a_description_follows_the_aucs(wide, best, rest, words):
    said = description(with_aucs(wide.by_id["iris.iris-setosa"].profile, best, rest))
    assert said.startswith("With 50 normal rows in 4 features") and words in said


def test_a_picture_says_when_it_hides_a_separation_or_shows_a_false_one(wide):
    one, other = np.random.default_rng(0).random((2, 100, 2))
    mixed, parted = Portrait.of(one, other), Portrait.of(one / 3, 1 - other / 3)
    easy, hopeless = (with_aucs(wide.entries[0].profile, auc, auc) for auc in (0.97, 0.5))
    assert "hides a separation" in portrait_caveat(mixed, easy)
    assert "easier than it is" in portrait_caveat(parted, hopeless)
    assert portrait_caveat(parted, easy) == portrait_caveat(mixed, hopeless) == ""


def test_a_description_counts_the_rows_that_the_sample_size_counts(wide):
    profile = replace(wide.entries[0].profile, targets=50_000, targets_used=1000, features=2000)
    assert description(profile).startswith(
        "With 1,000 of its 50,000 normal rows in 2,000 features, detectors have little"
    )


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [(0.556, 0.57, "near chance"), (0.656, 0.67, "no clear rise"), (0.9, 0.93, "still rising")],
)
def test_a_small_gain_at_a_low_auc_is_not_rising(before, after, words):
    assert words in VERDICTS["sample-size"]([(50, before), (100, after)])


def test_a_small_gain_over_a_short_last_step_is_not_rising():
    verdict = VERDICTS["sample-size"]([(30, 0.85), (60, 0.929), (100, 0.93), (127, 0.935)])
    assert verdict.endswith("from 0.929 with 60 normal rows to 0.935 with 127, which is no clear rise.")
