"""`Dependency` where the keys are many, and what they settle is text."""

import numpy as np
import pandas as pd
import pytest

import occdash


@pytest.fixture
def beers():
    """About four beers from each of 500 breweries, with a fifth column that nothing settles."""
    rng = np.random.default_rng(0)
    words = np.array(["".join(letters) for letters in rng.choice(list("aeioulmnrst"), (900, 7))])
    town = rng.integers(300, size=500)
    brewery = rng.choice(500, 2400, p=(sizes := rng.exponential(size=500)) / sizes.sum())
    return pd.DataFrame(
        {
            "Brauerei": 7 * brewery,
            "name": words[brewery],
            "town": words[500 + town[brewery]],
            "state": words[850 + town[brewery] % 50],
            "strength": rng.normal(6, 1, 2400).round(1),
        }
    )


def test_every_typo_in_a_directory_is_flagged_with_its_column(cases):
    found = occdash.find("directory.csv")
    cells = found.frame[["name", "street", "phone", "town"]].astype(str)
    typos = cells.apply(lambda column: column.str.contains("x"))
    wrong = typos.any(axis=1)
    assert wrong.sum() == 60 and found.flagged[wrong].all() and found.flagged[~wrong].mean() <= 0.01
    notes = found.frame["score_note"][wrong]
    assert notes.str.split().str[0].tolist() == typos[wrong].idxmax(axis=1).tolist()
    assert notes[129] == "phone is 52502x8936; where number is 23895 it is 5250268936, in 8 of 9 rows"


def test_an_error_that_is_common_still_takes_the_first_ranks(beers):
    slipped = np.random.default_rng(1).random(len(beers)) < 0.055
    beers.loc[slipped, "town"] += " " + beers["state"]
    beers.loc[slipped, "state"] = None
    found = occdash.find(beers)
    first = found.frame.nlargest(100, "score")
    assert (slipped[first.index] & first["score_note"].str.startswith("town")).sum() >= 85
    assert found.flagged[~slipped].mean() <= 0.01


def test_a_key_that_is_another_groups_gets_the_blame(beers):
    large = beers["Brauerei"].value_counts().index
    row = beers.index[beers["Brauerei"] == large[0]][0]
    beers.loc[row, "Brauerei"] = large[1]
    found = occdash.find(beers)
    assert found.flagged[row] and found.frame.loc[row, "score_note"].startswith(f"Brauerei is {large[1]}; where name")


def test_a_number_with_hundreds_of_values_settles_text_for_new_rows_too(beers):
    rows = beers[["Brauerei", "name", "strength"]]
    new = rows[rows["Brauerei"] == rows["Brauerei"].mode()[0]].head(2).assign(strength=6.05)
    new.iloc[1, 1] += "x"
    scores = occdash.fit(rows).score(new, 0.01)
    assert scores.flagged.tolist() == [False, True] and "where Brauerei is" in scores.frame["score_note"].iloc[1]
