"""`load_problem`."""

import numpy as np
import pandas as pd
import pytest

import occdash
from occdash import InputError
from occdash.api import building
from occdash.atlas.sources import problem_of


@pytest.fixture(scope="module")
def own(tmp_path_factory, quick_protocol):
    folder = tmp_path_factory.mktemp("own")
    for number in range(5):
        rng = np.random.default_rng(number)
        columns = {"größe": rng.normal(size=40).round(3), "outlier": rng.normal(size=40), "shift": list("abcd") * 10}
        frame = pd.DataFrame(columns).assign(state=rng.permutation(["ok"] * 28 + ["bad"] * 10 + [""] * 2))
        frame.mask((frame.index == 3)[:, None] & (frame.columns == "größe")).to_csv(
            folder / f"t{number}.csv", index=False
        )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(building, "WIDE", quick_protocol)
        return occdash.build(folder, label="state", target="ok", jobs=1), folder


def test_a_problem_of_ones_own_atlas_comes_with_its_columns(own):
    atlas, folder = own
    rows, table = occdash.load_problem("t1", atlas, folder), pd.read_csv(folder / "t1.csv").dropna(subset="state")
    assert np.array_equal(rows.targets, problem_of(atlas.by_id["t1"], folder).targets, equal_nan=True)
    assert list(rows.frame) == ["größe", "outlier", "shift", "outlier_"] and rows.label == "outlier_"
    assert rows.frame["outlier_"].tolist() == (table.state == "bad").tolist()
    assert np.array_equal(rows.frame["größe"], table["größe"], equal_nan=True)
    assert rows.frame["shift"].tolist() == table["shift"].tolist()


def test_a_table_that_has_changed_is_refused(own, tmp_path):
    atlas, folder = own
    pd.read_csv(folder / "t1.csv").head(35).to_csv(tmp_path / "t1.csv", index=False)
    with pytest.raises(InputError, match="not the one that the atlas was built from"):
        occdash.load_problem("t1", atlas, tmp_path)


@pytest.mark.parametrize("problem", ["iris.iris-setosa", "adbench.wine"])
def test_a_table_that_is_not_there_names_its_address_and_the_option(problem, tmp_path):
    with pytest.raises(InputError, match=r"https://\S+ .*--data-dir"):
        occdash.load_problem(problem, "paper", tmp_path)


def test_an_unknown_id_suggests_the_nearest():
    with pytest.raises(InputError, match=r"Did you mean “iris\.iris-setosa”"):
        occdash.load_problem("iris-setosa", "paper")


def test_rows_that_were_given_in_python_are_not_kept(small_atlas):
    with pytest.raises(InputError, match="does not keep them"):
        occdash.load_problem("blobs-1", small_atlas)
