"""What a column's values say of it, whatever its name."""

import numpy as np
import pandas as pd
import pytest

import occdash
from occdash.tables.choices import Choices
from occdash.tables.preparation import prepare
from occdash.tables.table import as_table

RNG = np.random.default_rng(0)
COUNT = 600
VOUCHERS = np.repeat([4_500_000_000, 5_100_000_000], [590, 10]) + RNG.integers(1, 40, COUNT).cumsum()


def prepared(values):
    other = np.random.default_rng(1).normal(size=len(values))
    return prepare(as_table(pd.DataFrame({"Belegnummer": values, "other": other})), Choices())


@pytest.mark.parametrize(
    "values",
    [
        VOUCHERS,
        RNG.permutation(VOUCHERS),
        RNG.permutation(VOUCHERS[-60:]),
        RNG.permutation(np.append(VOUCHERS, VOUCHERS[:3])),
        RNG.integers(3 * 10**9, 10**10, COUNT),
        70_000 + RNG.choice(4000, COUNT, replace=False),
        np.random.default_rng(5).permutation(np.add.outer(1000 * np.arange(1, 31) ** 2, np.arange(20)).ravel()),
    ],
    ids=["two ranges", "shuffled", "few", "used twice", "random", "short but dense", "counted within groups"],
)
def test_an_id_is_told_by_its_values(values):
    assert prepared(values).columns[0].role == "left out"


@pytest.mark.parametrize(
    "values",
    [
        RNG.lognormal(18, 1, COUNT).round(),
        RNG.normal(8e9, 1e8, COUNT).round(),
        RNG.integers(5_100_000, 5_300_000, COUNT),
        RNG.integers(70_000, 74_000, COUNT),
    ],
    ids=["revenues", "bytes", "northings", "even and repeating"],
)
def test_whole_measurements_stay_features(values):
    assert prepared(values).columns[0].role == "number"


def test_the_order_of_the_rows_changes_no_role_in_a_table_of_visits():
    rng = np.random.default_rng(4)
    since = rng.exponential(size=COUNT).round(4) * (rng.random(COUNT) > 0.3)
    visits = pd.DataFrame({"id": 7 * rng.integers(150, size=COUNT) ** 2, "t0": since, "dose": rng.random(COUNT)})
    for rows in (visits, visits.sort_values("id"), visits.sort_values("t0")):
        assert [column.role for column in prepare(as_table(rows), Choices()).columns] == ["id", "number", "number"]


def unit_notices(values):
    return [notice for notice in prepared(values).cell_warnings if notice.kind == "units"]


def test_two_units_are_named_with_the_count_and_the_factor(cases):
    expected = "In 120 rows, “mass” is about 1000 times larger than in the others."
    for warnings in (occdash.find("two_units.csv").warnings, occdash.fit("two_units.csv").warnings):
        assert any(text.startswith(expected) for text in warnings)


@pytest.mark.parametrize(("factor", "count", "words"), [(0.01, 30, "100 times smaller"), (10, 250, "10 times larger")])
def test_other_factors_and_shares(factor, count, words):
    heights = np.random.default_rng(2).normal(170, 10, COUNT)
    heights[:count] *= factor
    assert f"In {count} rows, “Belegnummer” is about {words}" in unit_notices(heights)[0]


@pytest.mark.parametrize("factors", [[1], [1, 40], [1, 4]])
def test_a_long_tail_or_modes_at_another_ratio_get_no_notice(factors):
    rng = np.random.default_rng(3)
    assert not unit_notices(rng.lognormal(0, 3 if len(factors) == 1 else 0.1, COUNT) * rng.choice(factors, COUNT))
