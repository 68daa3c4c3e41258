import numpy as np
import pytest

from occdash.advice.advising import advise

IS_BAD = np.arange(260) >= 200
NOISE = {"x0", "x1", "x2", "x3"}


@pytest.fixture
def advice_with(small_atlas, prepared, labelled):
    """Four columns of noise, and those that a function makes of a random generator."""

    def run(columns, seed=0, **choices):
        rng = np.random.default_rng(seed)
        rows = rng.normal(size=(260, 4))
        table = prepared(labelled(rows[~IS_BAD], rows[IS_BAD], **columns(rng)), **choices)
        advice = advise(table, small_atlas, jobs=1)
        return advice, [warning for warning in (*table.warnings, *advice.warnings) if "label away" in warning]

    return run


def test_twins_are_both_useful_and_twins_of_noise_are_not(advice_with):
    def columns(rng):
        signal, weak, noise = rng.normal(size=(3, 260)) + np.outer([1.8, 0.9, 0], IS_BAD)
        return {
            "weak": weak,
            "a": signal,
            "b": 2 * signal + 1,
            "hum": noise,
            "buzz": noise + 0.05 * rng.normal(size=260),
        }

    advice, leaks = advice_with(columns)
    assert (set(advice.columns[:2]), advice.columns[2:], leaks) == ({"a", "b"}, ("weak",), [])
    assert set(advice.noise_columns) == NOISE | {"hum", "buzz"}


@pytest.mark.parametrize("seed", range(3))
def test_pure_noise_is_not_useful(advice_with, seed):
    advice, _ = advice_with(lambda rng: {"shift": rng.choice(list("abcd"), 260, p=[0.7, 0.2, 0.07, 0.03])}, seed)
    assert advice.columns == ()


def test_columns_that_matter_only_together_are_found(advice_with):
    def columns(rng):
        sides = rng.choice([-1, 1], 260)
        blur = 0.2 * rng.normal(size=(2, 260))
        return {"a": sides + blur[0], "b": np.where(IS_BAD, -sides, sides) + blur[1]}

    assert set(advice_with(columns)[0].columns) == {"a", "b"}


def test_a_wider_spread_and_a_telling_blank_count(advice_with):
    def columns(rng):
        gappy = np.where(rng.random(260) < np.where(IS_BAD, 0.6, 0.05), np.nan, rng.normal(size=260))
        return {"wide": rng.normal(size=260) * (1 + 4 * IS_BAD), "gappy": gappy}

    assert set(advice_with(columns)[0].columns) == {"wide", "gappy"}


def test_what_merely_differs_between_groups_is_not_useful(advice_with):
    def columns(rng):
        patient = np.arange(260) // 20
        height = np.array([0, 9, 2, 11, 4, 1, 6, 3, 12, 5, 10, 7, 8])[patient] + 0.01 * rng.normal(size=260)
        return {"patient": [f"p{number}" for number in patient], "height": height}

    assert "height" not in advice_with(columns, group="patient")[0].columns


@pytest.mark.parametrize(
    "leak",
    [
        lambda rng: np.where(IS_BAD, 5 + rng.random(260), 0),
        lambda rng: np.where(IS_BAD ^ (np.arange(260) % 130 == 7), "closed", "open"),
        lambda rng: np.where(IS_BAD, 2, rng.choice([1, 3], 260)),
    ],
    ids=["an amount", "a copy with two slips", "a code within the normal range"],
)
def test_a_column_that_gives_the_label_away_gets_one_warning(advice_with, leak):
    advice, leaks = advice_with(lambda rng: {"leak": leak(rng)})
    assert advice.columns[0] == "leak"
    assert [(warning.columns, warning.options) for warning in leaks] == [(("leak",), ("drop",))]
