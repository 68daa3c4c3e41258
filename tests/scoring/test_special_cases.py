"""Plain tables that each need one refinement of a check. Without its refinement, each of these tests fails."""

import numpy as np
import pandas as pd
import pytest

import occdash


def table(*columns):
    return pd.DataFrame(np.column_stack(columns)).add_prefix("x")


def words(numbers):
    return [f"site {chr(97 + number % 26)}{chr(97 + number // 26)}" for number in numbers]


def many_small_groups(rng):
    groups = np.repeat(np.arange(60), 6)
    return table((rng.normal(0, 5, (60, 4))[groups] + rng.normal(size=(360, 4))).round(2)).assign(site=words(groups))


def mostly_zeros(rng):
    amounts = rng.lognormal(3, 1, (600, 3)) * (rng.random((600, 3)) < [0.03, 0.08, 0.14])
    return table(amounts.round(2), rng.normal(size=600))


def rare_events(rng):
    return table(rng.poisson([0.03, 0.05, 0.1, 0.2], (1500, 4)))


def a_rounded_conversion(rng):
    celsius = 5.0 * rng.integers(2, 60, 600) + (rng.random(600) < 0.02)
    return table(celsius, (1.8 * celsius + 32).round())


def counts_that_reach_zero(rng):
    size = rng.lognormal(3.3, 0.9, 600)
    return table(size, rng.poisson(0.5 * size * rng.lognormal(0, 0.1, 600)))


def long_tails_in_few_rows(rng):
    return table(rng.standard_t(4, (150, 30)))


def a_town_in_two_zones(rng):
    towns = rng.integers(20, size=1000)
    zones = (towns + (towns == 0) * (rng.random(1000) < 0.2)) % 5
    return table(rng.normal(size=1000)).assign(town=words(towns), zone=words(zones))


@pytest.mark.parametrize(
    ("make", "most"),
    [
        (many_small_groups, 1),
        (mostly_zeros, 3),
        (rare_events, 1),
        (a_rounded_conversion, 3),
        (counts_that_reach_zero, 3),
        (long_tails_in_few_rows, 3),
        (a_town_in_two_zones, 3),
    ],
)
def test_three_faultless_tables_have_next_to_no_flags(make, most):
    assert sum(occdash.find(make(np.random.default_rng(seed))).flagged.sum() for seed in range(3)) <= most


def test_a_reason_names_no_group_that_explains_only_what_chance_would(normal):
    rows = table(normal(300, 2)).assign(site=words(np.arange(300) % 55))
    rows.loc[0, "x0"] = 7
    assert occdash.find(rows).frame["score_note"][0].startswith("x0 is 7; it is usually")


def test_a_model_takes_a_table_at_its_word_if_a_third_of_its_rows_seem_gross(normal):
    rows = normal(400, 12)
    rows[np.arange(120), np.arange(120) // 10] += 30
    assert not any("Not learnt" in warning for warning in occdash.fit(rows).warnings)


def test_a_history_in_which_every_row_is_twice_keeps_the_rate(normal):
    assert occdash.score(np.tile(normal(150, 6), (2, 1)), normal(300, 6, seed=1)).flagged.mean() < 0.1


def test_a_few_zeros_do_not_hide_a_product(normal):
    qty, price = np.exp(normal(400, 2) / 2 + 3).round(2).T
    price[:3] = 0
    assert occdash.find(table(qty, price, (qty * price).round(2))).rules[0].startswith("x2 = x0 x x1")


def test_a_formula_is_not_also_told_as_a_relation(normal):
    parts = (50 + 10 * normal(400, 2)).round(2)
    assert occdash.find(table(parts, parts.sum(axis=1))).rules == ("x2 = x0 + x1, in all 400 rows",)


def test_close_columns_of_few_digits_are_not_called_equal(normal):
    level, noise = normal(600, 2).T
    rows = table((20 + level).round(), (20 + level + noise / 3).round())
    assert not any(" = " in rule for rule in occdash.find(rows).rules)


def test_two_measurements_that_lie_some_way_apart_are_not_ordered(normal):
    level, noise = normal(600, 2).T
    assert not any("below" in rule for rule in occdash.find(table(10 * level, 10 * level + 5 + noise)).rules)
