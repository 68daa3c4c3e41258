"""Headers of several lines, closing lines, encodings, and the ways in which files write a moment."""

import csv
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow
import pytest
from pyarrow import parquet

import occdash
from occdash.errors import InputError
from occdash.limits import Limits
from occdash.tables.columns.dates import to_seconds
from occdash.tables.reading import read_chunks, read_table
from occdash.tables.table import ReadOptions, as_table

CASES = Path(__file__).parents[1] / "cases"
SITES = ["Site", "North in", "North out", "South in", "South out"]
NUMBERS = "".join(f"{a:.2f},{b:.2f}\n" for a, b in np.random.default_rng(0).normal(size=(200, 2)))


@pytest.mark.parametrize("rows", [30, 200])
def test_a_closing_header_and_what_follows_it_are_set_aside(saved, rows):
    lines = (CASES / "device_footer.csv").read_text().splitlines()
    path = saved("\n".join(lines[: rows + 1] + lines[-2:]))
    table = read_table(path)
    assert (len(table), table.columns) == (rows, ["Time", "Core [C]", "Fan [RPM]"])
    assert sum(len(chunk.table) for chunk in read_chunks(path)) == rows


def test_rows_after_a_repeated_header_are_data(saved):
    assert read_table(saved(f"a,b\n{NUMBERS}a,b\n7,8\n")).numbers[-1].tolist() == [7, 8]


@pytest.mark.parametrize("upper", ["Site,North,,South,", "Site,North,North,South,South"])
def test_two_header_lines_make_the_names(saved, upper):
    table = read_table(saved(upper + "\n" + (CASES / "two_header_lines.csv").read_text().split("\n", 1)[1]))
    assert (table.columns, table.units, table.numbers[0, 4]) == (SITES, {}, 95.5)


def test_a_sparse_line_of_groups_is_no_title(saved):
    rows = "".join(f"w{n},{n},1.5,2.5,3.5,{n}.5\n" for n in range(30))
    path = saved(",,North,,South,\nid,day,in,out,in,out\n" + rows)
    table = read_table(path)
    assert table.columns == read_table(path, table.detected).columns == ["id", "day", *SITES[1:]]


def test_merged_cells_make_the_names_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for number, row in enumerate(csv.reader((CASES / "two_header_lines.csv").read_text().splitlines())):
        book.active.append([row[0], *map(float, row[1:])] if number > 1 else [cell or None for cell in row])
    for cells in ("A1:A2", "B1:C1", "D1:E1"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "sites.xlsx")
    assert read_table(tmp_path / "sites.xlsx").columns == SITES
    found = occdash.find(tmp_path / "sites.xlsx").frame
    assert found["score"].idxmax() == 31 and "South out" in found.loc[31, "score_note"]


def test_a_model_that_knows_only_the_upper_line_still_finds_its_columns():
    table = read_table(CASES / "two_header_lines.csv")
    earlier = table.frame.set_axis(["Site", "North", "unnamed 3", "South", "unnamed 5"], axis=1)
    model = occdash.fit(earlier, detector="gauss")
    scores = model.score(CASES / "two_header_lines.csv").frame["score"]
    assert scores.tolist() == model.score(earlier).frame["score"].tolist()


@pytest.mark.parametrize("second", ["Startdatum,Dauer (in Sekunden),Wie schmeckt es?,Besuche", "Début,Durée,Avis,Avis"])
def test_a_survey_is_named_by_its_first_line_in_any_language(saved, second):
    lines = (CASES / "survey_three_headers.csv").read_text().splitlines()
    table = read_table(saved("\n".join([lines[0], second, *lines[2:]])))
    assert (table.columns, len(table)) == (["StartDate", "Duration (in seconds)", "Q1", "Q2"], 60)


def test_ranges_with_one_open_end_are_categories():
    model = occdash.fit(CASES / "age_ranges.csv", detector="gauss")
    assert read_table(CASES / "age_ranges.csv").notes == ()
    assert [len(column.keys) for column in model.fitted.encoding.encoder.columns] == [4, 0]


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("cp1251", "температура,давление"),
        ("cp1251", "вес,рост"),
        ("cp1253", "θερμοκρασία,πίεση"),
        ("cp932", "日付,売り上げ"),
        ("gbk", "温度,压力"),
        ("cp949", "온도,압력"),
        ("cp1252", "Größe,Länge"),
        ("cp1252", "price (£),weight"),
        ("cp1252", "PM2.5 (µg/m³),temp (°C)"),
        ("utf-8", "BMI,age"),
    ],
)
def test_a_few_words_above_many_numbers_are_read_in_their_encoding(saved, encoding, header):
    assert read_table(saved(f"{header}\n{NUMBERS}".encode(encoding))).columns == header.split(",")


@pytest.mark.parametrize("amount", ["£{}", "{} €", "{}°C", "{} µm"])
def test_signs_among_numbers_are_western(saved, amount):
    text = "id,value\n" + "".join(f"{n},{amount.format(n * 7)}\n" for n in range(200))
    assert read_table(saved(text.encode("cp1252"))).cells("value")[1] == amount.format(7)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("15 JAN 2024 10:00", "2024-01-15 10:00"),
        ("MON, 15 JULY 2024 10:00 CEST", "2024-07-15 08:00"),
        ("15-MAR-2024 10:00 PM", "2024-03-15 22:00"),
        ("2024-01-15 24:00", "2024-01-16"),
        ("2024-12-31T24:00:00+01:00", "2024-12-31 23:00"),
        ("15.01.2024 24:00", "2024-01-16"),
        ("2024-01-15 10:24:00", "2024-01-15 10:24"),
        ("24:00", "1970-01-02"),
        ("2024-01-15 10:00 ACST", "2024-01-15 00:30"),
        ("1995 Feb", "1995-02-01"),
        ("February 1995", "1995-02-01"),
        ("1995M02", "1995-02-01"),
        ("1995 Q2", "1995-04-01"),
        ("Q4-1995", "1995-10-01"),
    ],
)
def test_a_moment_is_read_as_it_is_meant(written, meant):
    table = as_table(pd.DataFrame({"when": [written] * 3}))
    assert table.holds_dates("when") and table.notes == ()
    assert to_seconds(table.frame["when"], "")[0] == pd.Timestamp(meant, tz="UTC").timestamp()


def test_an_unknown_zone_is_said_and_is_refused_beside_another():
    times = pd.Series(["2024-01-15 10:00 IST", "2024-01-15 11:00 IST"], name="when")
    assert "the time zone IST is not known" in as_table(times).notes[0]
    assert np.diff(to_seconds(times, "")) == 3600
    with pytest.raises(InputError, match="IST is not a known one"):
        to_seconds(times.replace({times[1]: "2024-01-15 11:00 UTC"}), "")


@pytest.mark.parametrize(
    ("cell", "encoding"),
    [
        ("x" * 5000, {}),
        (["x" * 5000], {}),
        ({"text": "x" * 5000, "number": 1}, {}),
        ([0.0] * 600, {}),
        ("x" * 5000, {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}),
    ],
    ids=["text", "list", "struct", "numbers", "delta"],
)
def test_parquet_is_measured_as_it_is_decoded(tmp_path, cell, encoding):
    parquet.write_table(pyarrow.table({"a": [cell] * 300}), path := tmp_path / "table.parquet", **encoding)
    assert len(read_table(path, limits=Limits(max_unpacked_bytes=2 * 10**6))) == 300
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read_table(path, limits=Limits(max_unpacked_bytes=10**6))


def test_rows_have_a_limit_of_their_own(saved):
    assert len(read_table(saved(f"a,b\n{NUMBERS}"), limits=Limits(max_rows=200))) == 200
    with pytest.raises(InputError, match="200 rows are more than the limit of 199"):
        read_table(saved(f"a,b\n{NUMBERS}"), limits=Limits(max_rows=199))


def test_an_open_document_sheet_is_read(tmp_path):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    rows = "".join(f"<table:table-row>{cell.format(n + 0.5)}{cell.format(-n)}</table:table-row>" for n in range(3))
    sheet = f'<office:spreadsheet><table:table table:name="a">{rows}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(path := tmp_path / "table.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:document-content>{sheet}</office:document-content>")
    assert read_table(path, ReadOptions(header=False)).numbers.tolist() == [[0.5, 0], [1.5, -1], [2.5, -2]]
