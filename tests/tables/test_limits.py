import gzip
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from occdash.errors import InputError
from occdash.limits import MB, Limits
from occdash.tables.choices import Choices
from occdash.tables.preparation import prepare
from occdash.tables.reading import read_table
from occdash.tables.table import as_table


def test_limits_come_from_the_environment(monkeypatch, saved):
    assert (Limits().max_upload_bytes, Limits().max_features, Limits().min_targets) == (200 * MB, 20_000, 10)
    monkeypatch.setenv("OCCDASH_MAX_UPLOAD_BYTES", "1500")
    with pytest.raises(InputError, match=r"limit of 1\.5 kB.*OCCDASH_MAX_UPLOAD_BYTES"):
        read_table(saved("1,2\n" * 400))
    monkeypatch.setenv("OCCDASH_MAX_QUEUE", "lots")
    with pytest.raises(InputError, match="OCCDASH_MAX_QUEUE must be a whole number"):
        Limits.from_environment()


@pytest.mark.parametrize("format", ["gz", "npz", "mat"])
def test_a_bomb_is_refused_without_being_held_in_memory(format, tmp_path):
    path, zeros = tmp_path / f"bomb.{format}", np.zeros((1000, 8000))
    {
        "gz": lambda: path.write_bytes(gzip.compress(b"0,0\n" * 16 * MB, 1)),
        "npz": lambda: np.savez_compressed(path, X=zeros),
        "mat": lambda: savemat(path, {"X": zeros}, do_compression=True),
    }[format]()
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="unpacks to more than the limit of 8 MB"):
            read_table(path, limits=Limits(max_unpacked_bytes=8 * MB))
        assert tracemalloc.get_traced_memory()[1] < 8 * MB
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("write", ["to_csv", "to_excel", "to_parquet"])
def test_too_many_cells_are_refused(write, clean, tmp_path):
    getattr(clean, write)(path := tmp_path / "table.xlsx")
    with pytest.raises(InputError, match="limit of 100 cells"):
        read_table(path, limits=Limits(max_cells=100))


def test_far_too_many_columns_are_refused_before_parsing(saved):
    with pytest.raises(InputError, match="11 features"):
        read_table(saved(("1.5," * 10 + "1.5\n") * 3), limits=Limits(max_features=5))


def test_features_and_cells_are_counted_after_encoding():
    table = as_table(pd.DataFrame({"kind": list("abcdef") * 5}))
    assert prepare(table, Choices(), Limits(max_features=6, max_cells=180)).problem.features == 6
    with pytest.raises(InputError, match=r"6 features.*limit is 5"):
        prepare(table, Choices(), Limits(max_features=5))
    with pytest.raises(InputError, match="30 rows by 6 columns"):
        prepare(table, Choices(), Limits(max_cells=179))


def test_ten_targets_are_needed_after_incomplete_rows_have_gone():
    rows = np.random.default_rng(0).normal(size=(10, 2))
    assert len(prepare(as_table(rows), Choices()).problem.targets) == 10
    rows[0, 1] = np.nan
    assert len(prepare(as_table(rows), Choices()).problem.targets) == 10
    with pytest.raises(InputError, match=r"At least 10 normal rows.*there are 9\. Removed 1 row"):
        prepare(as_table(rows), Choices(missing="drop"))
