"""What must hold for whole kinds of tables, over sizes, widths and distributions."""

import re

import numpy as np
import pandas as pd
import pytest

import occdash

FAULTLESS = {
    "gaussian": lambda rng, shape: rng.normal(20, 5, shape),
    "uniform": lambda rng, shape: rng.random(shape),
    "lognormal": lambda rng, shape: rng.lognormal(3, 1, shape).round(2),
    "counts": lambda rng, shape: rng.poisson(rng.uniform(0.1, 6, shape[1]), shape),
    "ratings": lambda rng, shape: rng.choice(5, shape, p=[0.03, 0.04, 0.08, 0.15, 0.7]) + 1,
}
SHAPES = [(200, 1), (1500, 1), (600, 4), (400, 12), (200, 50), (1000, 50)]


def table(values):
    return pd.DataFrame(values).add_prefix("x")


def top(scores, count):
    return set(np.argsort(-scores.scores)[:count].tolist())


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("kind", FAULTLESS)
def test_at_most_one_in_200_rows_of_a_faultless_table_is_flagged(kind, shape):
    assert occdash.find(FAULTLESS[kind](np.random.default_rng(shape), shape)).flagged.mean() <= 0.005


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("centre", "sign"), [(0, 1), (10, 1), (500, -1)])
def test_one_value_far_out_is_first_flagged_and_named(centre, sign, shape):
    rows = table(np.random.default_rng([centre, *shape]).normal(centre, 1, shape))
    rows.iloc[7, -1] = centre + sign * 6.5
    scores = occdash.find(rows)
    assert top(scores, 1) == {7} and scores.flagged[7]
    assert scores.frame["score_note"][7].startswith(f"{rows.columns[-1]} is {centre + sign * 6.5:g};")


@pytest.mark.parametrize(("count", "width", "moved"), [(500, 3, 3), (1500, 10, 1), (1000, 20, 5)])
@pytest.mark.parametrize(("share", "named"), [(0.11, False), (0.3, False), (0.03, True), (0.08, True)])
def test_a_subgroup_is_normal_and_faults_in_and_beside_it_come_first(share, named, count, width, moved):
    rng = np.random.default_rng([count, width])
    rows, inside = table(rng.normal(size=(count, width))), np.arange(count) < share * count
    rows.iloc[inside, :moved] += 20
    rows.iloc[[0, -1], 0] += [-9, 9]
    scores = occdash.find(rows.assign(site=np.where(inside, "B", "A")) if named else rows)
    assert top(scores, 2) == {0, count - 1} and scores.flagged[[0, -1]].all()
    assert scores.flagged[1:-1].mean() <= 0.005 and scores.flagged[inside].sum() <= 2


@pytest.mark.parametrize("kind", FAULTLESS)
@pytest.mark.parametrize("grouped", [False, True])
def test_a_quoted_range_holds_nine_in_ten_comparable_rows(kind, grouped):
    rng = np.random.default_rng(1)
    rows = table(FAULTLESS[kind](rng, (900, 2)).astype(float)).assign(line=rng.choice(["red", "blue", "green"], 900))
    rows.loc[rows.line == "red", "x0"] += 50 * rows.x0.std() * grouped
    rows.loc[0, ["x0", "line"]] = -5000, "red"
    note = occdash.find(rows).frame["score_note"][0]
    low, high = map(float, re.search(r"usually (\S+) to ([\d.]+\d|\d)", note).groups())
    comparable = rows.x0[rows.line == "red"] if grouped else rows.x0
    assert ("where line is red" in note) == grouped
    assert 0.89 <= comparable.between(low, high).mean() <= (1 if kind in ("counts", "ratings") else 0.92)


@pytest.mark.parametrize("by_ratio", [False, True])
def test_so_does_a_range_that_depends_on_the_rest_of_the_row(by_ratio):
    rng = np.random.default_rng(2)

    def price(size):
        noise = rng.normal(size=len(size))
        return 3 * size**1.5 * np.exp(noise / 10) if by_ratio else 20 + 3 * size + 2 * noise

    rows = pd.DataFrame({"size": (size := rng.uniform(10, 100, 1500)), "price": price(size)})
    rows.loc[0] = 80, price(np.array([40.0]))[0]
    note = occdash.find(rows).frame["score_note"][0]
    name, low, high = re.fullmatch(r"(\w+) is \S+; at this \w+ it is usually (\S+) to (\S+)", note).groups()
    if name == "size":
        many = rng.uniform(10, 100, 400_000)
        alike = many[np.abs(price(many) / rows.price[0] - 1) < 0.005]
    else:
        alike = price(np.full(5000, 80.0))
    assert np.mean((float(low) <= alike) & (alike <= float(high))) == pytest.approx(0.9, abs=0.04)


@pytest.mark.parametrize(
    ("total", "written"),
    [
        (lambda t: t.a + t.b, "a + b"),
        (lambda t: t.a + t.b - t.c, "a + b - c"),
        (lambda t: t[[*"abcdefgh"]].sum(axis=1), "a + b + c + d + e + f + g + h"),
        (lambda t: t.a * t.b, "a x b"),
        (lambda t: 1.19 * t.a, "1.19 x a"),
    ],
)
@pytest.mark.parametrize("count", [120, 3000])
def test_a_formula_is_found_and_a_small_miss_comes_first(total, written, count):
    rows = pd.DataFrame(np.random.default_rng(count).uniform(20, 90, (count, 9)).round(2), columns=[*"abcdefghi"])
    rows["total"] = total(rows).round(2)
    rows.loc[5, "total"] += 2
    scores = occdash.find(rows)
    assert top(scores, 1) == {5} and scores.flagged[5]
    assert scores.rules[0].startswith(f"total = {written}, in 99.")
    assert f", but {written} is " in scores.frame["score_note"][5]


@pytest.mark.parametrize("towns", [8, 300])
@pytest.mark.parametrize("slip", ["Hamubrg", "Hambur", "Hammburg", "Hanburg"])
def test_a_misspelt_word_is_found_however_many_words_there_are(slip, towns):
    rng = np.random.default_rng(towns)
    names = ["".join(rng.choice([*"abcdefghijklmnop"], 9)) for _ in range(towns)]
    rows = pd.DataFrame({"town": rng.choice([*names, *["Hamburg"] * 8], 2400), "amount": rng.normal(50, 5, 2400)})
    model = occdash.fit(rows)
    rows.loc[3, "town"] = slip
    scores, usual = occdash.find(rows), f"Hamburg is in {(rows.town == 'Hamburg').sum():,} rows"
    assert top(scores, 1) == {3} and scores.frame["score_note"][3] == f"town is {slip}, seen once; {usual}"
    assert model.score(rows[3:4], 0.002).flagged.all()


@pytest.mark.parametrize("name", ["postcode", "ZIP code", "phone", "Phone number"])
def test_postcodes_and_phone_numbers_are_no_quantities(name):
    rng = np.random.default_rng(0)
    codes = rng.choice([10115, 10117, 10119, 10178, 99084], 500, p=[0.3, 0.3, 0.2, 0.185, 0.015])
    rows = table(rng.normal(size=(500, 2))).assign(
        **{name: codes if "hone" not in name else 4930000000 + rng.choice(10**7, 500)}
    )
    assert occdash.fit(rows).columns == ("x0", "x1") and occdash.find(rows).flagged.sum() <= 1


def test_a_number_on_the_wrong_side_of_another_is_found():
    rng = np.random.default_rng(0)
    stock = rng.integers(10, 500, 800)
    rows = pd.DataFrame({"stock": stock, "sold": (stock * rng.random(800)).round()})
    rows.loc[9] = 200, 205
    scores = occdash.find(rows)
    assert top(scores, 1) == {9} and "stock is 200, below sold (205)" in scores.frame["score_note"][9]


def test_a_cell_that_cannot_be_read_makes_its_row_suspect(pumps):
    rows = pumps(200).astype({"temp": object})
    model = occdash.fit(rows)
    rows.loc[4, "temp"] = "sensor fault"
    for scores in (occdash.find(rows), model.score(rows, 0.01)):
        assert (
            scores.flagged[4]
            and scores.frame["score_note"][4] == "temp is sensor fault, which cannot be read as a number"
        )
        assert any("could not be read" in warning for warning in scores.warnings)
