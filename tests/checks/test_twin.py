import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import occdash


def measurements(count=400, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).uniform(size=(count, 4)).round(3), columns=list("abcd"))


def twins(rows, **columns):
    """The reason of each row that is flagged as a double entry."""
    found = occdash.find(rows, **columns)
    notes = found.frame["score_note"][found.flagged]
    return notes[notes.str.contains("the same as in row")].to_dict()


def test_a_copy_and_an_id_that_is_used_twice_name_their_twins(cases):
    assert twins("entered_twice.csv") == {
        34: "invoice is R-10033, the same as in row 651, though ids here are otherwise unique",
        501: "every cell is the same as in row 121",
        651: "invoice is R-10033, the same as in row 34, though ids here are otherwise unique",
    }


@pytest.mark.parametrize("count", [30, 400, 30_000])
def test_the_later_of_two_equal_rows_is_flagged_at_any_size(count):
    rows = measurements(count)
    rows.loc[count - 3] = rows.loc[4]
    assert twins(rows) == {count - 3: "every cell is the same as in row 5"}


def test_a_copy_under_a_new_id_flags_both_and_text_tells_rows_apart():
    rows = measurements().assign(order=[f"A-{1000 + number}" for number in range(400)])
    rows.loc[300, list("abcd")] = rows.loc[4, list("abcd")]
    assert twins(rows) == {
        4: "apart from order, every cell is the same as in row 301",
        300: "apart from order, every cell is the same as in row 5",
    }
    assert twins(rows.assign(remark=[f"seen on day {number}" for number in range(400)])) == {}


def test_a_batch_that_was_imported_twice_is_told_by_its_ids():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"order": [f"A-{1000 + n}" for n in range(500)], "size": rng.integers(3, size=500)})
    assert list(twins(pd.concat([rows, rows.head(60)], ignore_index=True))) == list(range(500, 560))


@pytest.mark.parametrize("seed", range(3))
def test_what_repeats_by_nature_stays_calm(seed):
    rng = np.random.default_rng(seed)
    answers = (rng.normal(size=(600, 1)) + 0.8 * rng.normal(size=(600, 10))).round().clip(-2, 2)
    visits = measurements(seed=seed).assign(patient_id=1000 + rng.integers(300, size=400))
    idle = measurements(seed=seed)
    idle.loc[:11] = 0.5
    for rows in (answers, rng.integers(4, size=(500, 3)), visits, idle, load_iris().data):
        assert twins(rows) == {}


def test_people_may_share_a_name():
    letters = np.random.default_rng(0).choice(list("abcdefgh"), (400, 8))
    names = ["".join(each) for each in letters]
    assert twins(measurements().assign(surname=[*names[:-1], names[0]])) == {}


def test_a_model_takes_no_row_for_a_copy_of_one_that_it_learnt():
    rows = measurements()
    assert occdash.fit(rows).score(pd.concat([rows, rows]), 0.01).flagged.mean() <= 0.01
