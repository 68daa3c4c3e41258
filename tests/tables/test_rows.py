"""A row has one number and one reading, however the file is read, and comes out again as it went in."""

import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from occdash.tables import reading
from occdash.tables.choices import Choices
from occdash.tables.columns.dates import best_format
from occdash.tables.columns.labels import read_labels
from occdash.tables.export import write_chunk, write_csv
from occdash.tables.reading import read_chunks, read_table
from occdash.tables.table import as_table

CASES = Path(__file__).parents[1] / "cases"
UNTIDY = (
    "Title\nid;x;y;note\n"
    + "".join(f"{n:03};{n},25;{n}.5;a\n" for n in range(210))
    + '\n;;;\nid;x;y;note\n7;1,50;1.250;"two\nlines"\n8;broken;2.5;5" pipe\n9;3\n'
    + "\nTotal;1;2;\nSource: the lab\n\n\n"
)


@pytest.mark.parametrize("cells", [4, 28, 844, 10**6])
def test_chunks_of_any_size_give_the_table(cells, saved, monkeypatch):
    table = read_table(path := saved(UNTIDY))
    assert table.row_numbers[table.empty].tolist() == [211, 212, 213]
    np.testing.assert_equal(table.numbers[-3:, 1:3], [[1.5, 1.25], [np.nan, 2.5], [3, np.nan]])
    monkeypatch.setattr(reading, "CHUNK_CELLS", cells)
    parts = [chunk.table for chunk in read_chunks(path)]
    np.testing.assert_equal(np.vstack([part.numbers for part in parts]), table.numbers)
    pd.testing.assert_frame_equal(pd.concat(part.frame.astype(object) for part in parts), table.frame.astype(object))
    assert parts[-1].notes == table.notes
    assert "2 lines of totals" in table.notes[-1]


def test_empty_rows_keep_their_numbers_and_have_no_label(tmp_path):
    pd.read_csv(CASES / "new_blankrows.csv").to_excel(book := tmp_path / "book.xlsx", index=False)
    for table in (read_table(CASES / "new_blankrows.csv"), read_table(book)):
        assert (len(table), table.row_numbers[table.empty].tolist()) == (300, [3, 7])
        assert read_labels(table, Choices()).is_target.sum() == 298
        assert not read_labels(table, Choices("site")).unlabelled[table.empty].any()


def test_chunks_are_sized_by_the_features_that_rows_become(saved):
    path = saved("kind\n" + "a\nb\n" * 50)
    assert [len(chunk.table) for chunk in read_chunks(path, width=reading.CHUNK_CELLS // 40)] == [40, 40, 20]


def test_an_ambiguous_new_file_is_read_like_the_first():
    like, new = read_table(CASES / "comma.csv").detected, CASES / "comma_new.csv"
    tables = [read_table(new, like=like), next(read_chunks(new, like=like)).table, as_table([["1.500", 60]], like=like)]
    assert [table.numbers.tolist() for table in tables] == [[[1500, 60]]] * 3
    assert read_table(CASES / "hot_new.csv", like=like).decimal == "."


@pytest.mark.parametrize(("day", "format"), [("04/01/2024", "%m/%d/%Y"), ("25/01/2024", "%d/%m/%Y")])
def test_ambiguous_new_dates_are_read_like_the_first(day, format):
    assert best_format(pd.Series([day]), like="%m/%d/%y") == format


@pytest.mark.parametrize("separator", [",", ";"])
@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("x,p\n1.50,a\n\n007\n", [["1.50", "a"], ["", ""], ["007", ""]]),
        ("x\tp\n1.50\ta;b\n2\tc,d", [["1.50", "a;b"], ["2", "c,d"]]),
        ('x,p\n1.50,"a,\nb"\n2,c\n', [["1.50", "a,\nb"], ["2", "c"]]),
        ("x,p\n-1.50,=A1\n2,c\n", [["-1.50", "'=A1"], ["2", "c"]]),
        ("x,p\n" + "1,2\n" * 300 + "@A1,2\n", [["1", "2"]] * 300 + [["'@A1", "2"]]),
    ],
    ids=["plain", "tabs", "quotes", "formula", "late formula"],
)
def test_rows_are_written_as_they_came(text, rows, separator, saved):
    (chunk,), out = read_chunks(saved(text)), io.StringIO()
    guarded = write_chunk(chunk, pd.DataFrame({"p": [0.5] * len(rows)}), out, separator=separator)
    written = list(csv.reader(io.StringIO(out.getvalue()), delimiter=separator))
    assert written == [["x", "p (original)", "p"], *([*row, "0.5"] for row in rows)]
    assert guarded == ("'" in out.getvalue())


def test_semicolons_and_decimal_commas_can_be_written():
    write_csv(pd.DataFrame({"x": [-1.5], "note": ["v1.2; ok"]}), out := io.StringIO(), separator=";", decimal=",")
    assert out.getvalue() == 'x;note\n-1,5;"v1.2; ok"\n'
