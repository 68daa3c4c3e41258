"""No cell is lost or misread, on its way in or out."""

import io
import json
import tarfile
import zipfile
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

from occdash.errors import InputError
from occdash.limits import Limits
from occdash.tables import reading
from occdash.tables.choices import Choices
from occdash.tables.export import to_csv
from occdash.tables.preparation import prepare
from occdash.tables.reading import read_chunks, read_table
from occdash.tables.reordering import ReorderableFile
from occdash.tables.table import ReadOptions, as_table

CASES = Path(__file__).parents[1] / "cases"
AMOUNTS = np.random.default_rng(0).normal(0, 2000, 40).round(2)
LONG = 1234567890123456789


def column(table, name):
    return table.numbers[:, table.position(name)]


@pytest.mark.parametrize(
    ("positive", "negative"),
    [
        *[("${}", "$({})"), ("${}", "(${})"), ("₦{}", "-₦{}"), ("R$ {}", "R$ -{}"), ("USD {}", "-USD {}")],
        *[("Rs.{}", "-Rs.{}"), ("KSh {}", "(KSh {})"), ("Q{}", "-Q{}"), ("~{}", "~-{}"), ("{} zł", "-{} zł")],
        *[("{} kg", "({} kg)"), ("{} kg", "{} kg-"), ("{}*", "-{}*"), ("{} ₽", "−{} ₽"), ("{} m³/h", "-{} m³/h")],
    ],
)
def test_what_a_columns_numbers_share_is_a_unit_and_is_read_back(saved, positive, negative):
    cells = [(negative if amount < 0 else positive).format(f"{abs(amount):,.2f}") for amount in AMOUNTS]
    table = read_table(saved(to_csv(pd.DataFrame({"=amount": cells, "other": AMOUNTS[::-1]}))))
    assert table.frame["=amount"].tolist() == cells
    np.testing.assert_array_equal(prepare(table, Choices()).problem.targets[:, 0], AMOUNTS)


@pytest.mark.parametrize("code", ["S{}", "Lot {}", "ID-{}", "#{}", "1_{}"])
def test_a_code_is_no_amount(code):
    assert np.isnan(as_table([code.format(number) for number in range(100, 140)]).numbers).all()


def test_currencies_are_never_merged():
    assert np.isnan(as_table(["$5.10"] * 19 + ["€5.10"]).numbers[:, 0]).tolist() == [False] * 19 + [True]
    assert as_table(["5.10"] * 19 + ["$5.10"]).numbers[-1] == 5.1


def test_a_cell_that_is_not_read_is_counted_and_shown_but_not_to_a_link():
    cells = [*map(str, AMOUNTS), "12..5", "n/a", "-", "", "see note", "12..5"]
    prepared = prepare(as_table({"a": cells, "b": np.resize(AMOUNTS[::-1], 46)}), Choices())
    assert np.flatnonzero(prepared.table.unread.any(axis=1)).tolist() == [40, 44, 45]
    [note] = prepared.cell_warnings
    assert note.startswith("3 cells of “a” could not be read as a number: “12..5” in row 41, “see note” in row 45")
    assert note not in prepared.warnings


@pytest.mark.parametrize(
    ("file", "name", "row", "value", "rows"),
    [
        ("negatives_lost.csv", "amount", 21, -9500, 80),
        ("marked_values.csv", "glucose", 21, 410, 100),
        ("currency_prefix.csv", "amount", 21, 25000, 120),
        ("settings_below.csv", "temp", 40, 73.54, 40),
        ("empty_tail.csv", "temp", 1, 71.5, 250),
        ("survey_three_headers.csv", "Duration (in seconds)", 1, 185, 60),
        ("vector_column.jsonl", "vector[2]", 1, -1.92, 100),
    ],
)
def test_files_as_people_save_them(file, name, row, value, rows):
    table = read_table(CASES / file)
    assert (len(table), column(table, name)[row - 1]) == (rows, value)


def test_a_point_among_hundreds_is_a_question():
    with pytest.raises(InputError, match="--decimal"):
        read_table(CASES / "point_thousands.txt")
    assert column(read_table(CASES / "point_thousands.txt", ReadOptions(decimal=",")), "Menge")[20] == 25_000


def test_a_merged_cell_holds_for_all_its_rows():
    assert read_table(CASES / "merged_cells.xlsx").frame["line"].value_counts().tolist() == [20, 20, 20]


def test_subtotals_are_named_and_set_aside_in_any_language(saved):
    assert read_table(CASES / "subtotals.xlsx").aside == (21, 42, 63, 84)
    rows, amounts = [], iter(np.abs(AMOUNTS))
    for group, size in enumerate((9, 12, 1, 18)):
        rows += [(f"区{group}", next(amounts)) for _ in range(size)]
        rows.append(("小計", round(sum(amount for _, amount in rows[-size:]), 2)))
    frame = pd.DataFrame([*rows, ("合計", np.abs(AMOUNTS).sum().round(2))], columns=["区", "金額"])
    prepared = prepare(read_table(saved(frame.to_csv(index=False))), Choices())
    assert "Rows 10, 23, 25, 44, 45 hold totals" in prepared.warnings[0]
    assert len(prepared.problem.targets) == 40 and prepared.table.frame["区"].iloc[-1] == "合計"


@pytest.mark.parametrize("width", [1, 2, 5])
def test_rows_that_add_up_by_chance_are_kept(saved, width):
    rng = np.random.default_rng(width)
    for _ in range(10):
        shape = 200, width
        for rows in (rng.poisson(2, shape), rng.integers(1, 9, shape) * 50, rng.choice([0, 0, 0, 19.99], shape)):
            assert not read_table(saved(pd.DataFrame(rows).add_prefix("x").to_csv(index=False))).aside


def test_a_small_count_that_adds_up_by_chance_hides_no_subtotal(saved):
    groups = np.split(np.c_[[3, 4, 7, *range(1, 19), *range(1, 20)], np.abs(AMOUNTS)], 4)
    frame = pd.DataFrame(np.vstack([[*rows, rows.sum(axis=0)] for rows in groups]), columns=["count", "amount"])
    assert read_table(saved(frame.round(2).to_csv(index=False))).aside == (11, 22, 33, 44)


def test_an_order_as_large_as_those_before_it_is_no_total(saved):
    counts = np.array([17, 26, 43, 8, 31, 39, *range(1, 30)])
    orders = pd.DataFrame({"count": counts, "net": counts * 19.99, "tax": counts * 3.79}).round(2)
    assert not read_table(saved(orders.to_csv(index=False))).aside


def test_a_later_file_is_read_as_the_first_was():
    first = read_table(CASES / "tr.svm")
    later = read_table(CASES / "te.svm", like=ReadOptions.from_json(json.loads(json.dumps(first.detected.to_json()))))
    assert later.columns == first.columns and not column(later, "column 5").any()
    first = read_table(CASES / "cp1251_lat.csv", ReadOptions(encoding="cp1251"))
    [later] = read_chunks(CASES / "cp1251_lat_new.csv", like=first.detected)
    assert set(later.table.texts("e")) == set(first.texts("e")) and not later.table.notes


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_typed_values_never_pass_through_text(frame):
    table = as_table(frame({"a": [Decimal("68.009"), None, Decimal("1.500")]}), like=ReadOptions(decimal=","))
    np.testing.assert_array_equal(table.numbers[:, 0], [68.009, np.nan, 1.5])
    assert table.categories("a").keys == ["1.5", "68.009"]
    assert to_csv(table.frame) == 'a\n68.009\n""\n1.500\n'


def test_long_ids_stay_exact_beside_a_blank(saved):
    ids, parquet = [LONG, None, LONG + 1], io.BytesIO()
    pl.DataFrame({"id": ids}).write_parquet(parquet)
    tables = [
        read_table(saved("".join(json.dumps({"id": each}) + "\n" for each in ids))),
        read_table(saved(parquet.getvalue())),
        read_table(saved(f"@relation r\n@attribute id numeric\n@data\n{LONG}\n?\n{LONG + 1}\n")),
        as_table(pd.DataFrame({"id": pd.array(ids, "Int64")})),
        *(as_table(pl.DataFrame({"id": pl.Series(ids, dtype=dtype)})) for dtype in (pl.Int64, pl.Int128)),
    ]
    assert [to_csv(table.frame) for table in tables] == [f'id\n{LONG}\n""\n{LONG + 1}\n'] * 6


@pytest.mark.parametrize("index", [pd.RangeIndex(100, 152, 2, name="n"), pd.Index([f"S{n}" for n in range(26)])])
def test_a_parquet_files_index_is_in_every_chunk(clean, tmp_path, monkeypatch, index):
    monkeypatch.setattr(reading, "CHUNK_CELLS", 40)
    clean.set_axis(index).to_parquet(path := tmp_path / "table")
    assert [cell for chunk in read_chunks(path) for cell in chunk.table.frame.iloc[:, 0]] == index.tolist()


@pytest.mark.parametrize("orient", ["columns", "index"])
def test_pandas_json(clean, saved, assert_reads_as_clean, orient):
    assert_reads_as_clean(saved(clean.to_json(orient=orient)))


@pytest.mark.parametrize("member", ["./t.csv", "licenses_2024.csv", "data/readme_stats.csv"])
def test_an_archives_table_may_have_any_name(clean, tmp_path, assert_reads_as_clean, member):
    clean.to_csv(table := tmp_path / "table", index=False)
    with zipfile.ZipFile(tmp_path / "zip", "w") as zipped, tarfile.open(tmp_path / "tar", "w:gz") as tarred:
        for name in (member, "LICENSE", "README.txt", "./.DS_Store"):
            zipped.write(table, name)
            tarred.add(table, name)
    for archive in ("zip", "tar"):
        assert_reads_as_clean(tmp_path / archive)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("1e-05 1:0.5 2:3\n2 1:0.25\n", [[0.5, 3, 1e-5], [0.25, 0, 2]]),
        ("1 1:12 2:58\n0 2:33\n", [[12, 58, 1], [0, 33, 0]]),
        ("PAR1,PAR2\n1,2\n", [[1, 2]]),
        ("MATLAB score,b\n1,2\n", [[1, 2]]),
        ("@relation r\n@attribute a {1_1,11}\n@data\n1_1\n11\n", [[np.nan], [11]]),
        ("a,b\n0.00000000000000005978,1\n", [[5.978e-17, 1]]),
    ],
)
def test_small_files_that_look_like_others(saved, text, numbers):
    np.testing.assert_allclose(read_table(saved(text)).numbers, numbers, rtol=1e-12)


@pytest.mark.parametrize("limit", ["MAX_UPLOAD_BYTES", "MAX_CELLS", "MAX_FEATURES"])
def test_find_is_refused_where_fit_is_and_before_a_row_is_parsed(saved, monkeypatch, limit):
    path = saved(("1.5," * 250 + "1.5\n") * 3)
    monkeypatch.setenv(f"OCCDASH_{limit}", "150")
    monkeypatch.delattr(pd, "read_csv")
    for read in (
        lambda: ReorderableFile(path, ReadOptions()),
        lambda: read_table(path, limits=Limits.from_environment()),
    ):
        with pytest.raises(InputError, match=limit):
            read()
