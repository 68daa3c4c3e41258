"""The formats other than delimited text."""

import gzip
import pickle
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import savemat
from scipy.io.matlab import MatlabObject

from occdash.errors import InputError
from occdash.tables.reading import read_chunks, read_table
from occdash.tables.table import ReadOptions


@pytest.fixture
def arrays(clean):
    return clean.iloc[:, :3].to_numpy(), (clean.label == "bad").to_numpy(dtype=int)


def test_a_sheet_with_a_title_a_margin_and_numbers_stored_as_text(clean, tmp_path, assert_reads_as_clean):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        clean.assign(price=clean.price.map("{:,}".format)).to_excel(book, index=False, startrow=3, startcol=1)
        book.sheets["Sheet1"]["A1"] = "Quality report"
    assert_reads_as_clean(path)


def test_the_largest_sheet_is_read_unless_another_is_chosen(clean, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        pd.DataFrame({"about": ["a", "b"]}).to_excel(book, sheet_name="Notes", index=False)
        clean.to_excel(book, sheet_name="Data", index=False)
    table = read_table(path)
    assert (table.sheets, table.detected.sheet, len(table)) == (("Notes", "Data"), "Data", 26)
    assert "“Data”" in table.notes[0]
    assert read_table(path, ReadOptions(sheet="notes")).columns == ["about"]
    with pytest.raises(InputError, match=r"no sheet “Dta”.*“Notes” and “Data”"):
        read_table(path, ReadOptions(sheet="Dta"))


def test_a_remark_beside_a_sheets_table_is_no_fault(clean, tmp_path, assert_reads_as_clean):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        clean.to_excel(book, index=False)
        book.sheets["Sheet1"]["G5"] = "check this one"
    assert_reads_as_clean(path)


def test_a_cell_in_the_far_corner_is_refused_before_the_grid_is_made(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(path := tmp_path / "book.xlsx")
    with pytest.raises(InputError, match="OCCDASH_MAX_CELLS"):
        read_table(path)


def test_parquet(clean, tmp_path, assert_reads_as_clean):
    clean.astype({"label": "category", "count": "Int64"}).to_parquet(path := tmp_path / "table.parquet")
    assert_reads_as_clean(path)
    assert sum(len(chunk.table) for chunk in read_chunks(path)) == 26


def test_parquet_without_its_extra_names_it(clean, tmp_path, monkeypatch):
    clean.to_parquet(path := tmp_path / "table.parquet")
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(InputError, match=r"occdash\[parquet\]"):
        read_table(path)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_arff(pack, clean, saved, assert_reads_as_clean):
    header = "% about\n" * 300 + "@RELATION r\n@attribute 'net price' real\n@attribute t real\n@attribute n {0,1}\n"
    rows = clean.to_csv(header=False, index=False).replace("good", "'so, good'")
    path = saved(pack(f"{header}@ATTRIBUTE label {{'so, good',bad}}\n\n@data\n{rows}".encode()))
    assert_reads_as_clean(path, target="so, good")


def test_a_question_mark_in_arff_is_a_blank(saved):
    table = read_table(saved("@relation r\n@attribute x real\n@attribute c {no,yes}\n@data\n?,no\n2.5,?\n"))
    assert table.frame.isna().to_dict("list") == {"x": [True, False], "c": [False, True]}


def test_sparse_arff_fills_in_zeros_and_first_values(saved):
    table = read_table(saved("@relation r\n@attribute x real\n@attribute c {no,yes}\n@data\n{0 2.5}\n{1 yes}\n"))
    assert table.frame.to_dict("list") == {"x": [2.5, 0], "c": ["no", "yes"]}


@pytest.mark.parametrize("form", [np.asarray, np.transpose, sparse.csc_array])
def test_odds_mat(form, arrays, tmp_path, assert_reads_as_clean):
    savemat(path := tmp_path / "odds.mat", {"X": form(arrays[0]), "y": arrays[1][:, None]}, do_compression=True)
    assert_reads_as_clean(path, "y", "0")


@pytest.mark.parametrize("fields", [("data", "nlab", "lablist"), ("d", "l", "ll")])
def test_prtools_mat_with_its_class_names(fields, arrays, tmp_path, assert_reads_as_clean):
    record = np.empty((1, 1), dtype=[(name, object) for name in fields])
    record[0, 0] = (arrays[0], arrays[1][:, None] + 1, np.array(["target ", "outlier"]))
    savemat(path := tmp_path / "oc.mat", {"x": MatlabObject(record, "prdataset")})
    assert_reads_as_clean(path, "label", "target")


def test_npz_with_words_for_labels(arrays, clean, tmp_path, assert_reads_as_clean):
    np.savez_compressed(path := tmp_path / "set.npz", X=arrays[0], y=clean.label.to_numpy(dtype=str))
    assert_reads_as_clean(path, "y")


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"X": np.eye(4), "y": np.ones(3)}, "4 rows, but y has 3"),
        ({"train": np.eye(4), "test": np.ones((3, 4))}, "Both train and test"),
        ({"names": np.array(["a"])}, "no matrix of numbers"),
    ],
)
def test_arrays_that_make_no_table(variables, message, tmp_path):
    np.savez(path := tmp_path / "set.npz", **variables)
    with pytest.raises(InputError, match=message):
        read_table(path)


def test_nothing_is_unpickled(tmp_path, saved):
    marker = tmp_path / "unpickled"

    class Telltale:
        def __reduce__(self):
            return marker.touch, ()

    np.savez(tmp_path / "set.npz", X=np.eye(2), y=np.array([Telltale(), 1]))
    np.save(tmp_path / "set.npy", np.array([Telltale()]))
    for path in (tmp_path / "set.npz", tmp_path / "set.npy", saved(pickle.dumps(Telltale()))):
        with pytest.raises(InputError, match=r"pickled|not a table"):
            read_table(path)
    assert not marker.exists()


def test_other_archives_and_matlab_7_3_say_what_to_do(tmp_path, saved):
    with zipfile.ZipFile(path := tmp_path / "data.zip", "w") as archive:
        archive.writestr("data.csv", "a\n1\n")
        archive.writestr("more.csv", "a\n2\n")
    with pytest.raises(InputError, match="Unpack it"):
        read_table(path)
    with pytest.raises(InputError, match="-v7"):
        read_table(saved(b"MATLAB 7.3 MAT-file".ljust(600)))
