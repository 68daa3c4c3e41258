"""Logger files, spreadsheets and frames: where the table is, what its cells mean, and which columns are data."""

import bz2
import io
import lzma
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars
import pyarrow
import pytest
from scipy import sparse
from scipy.io import savemat

from occdash.errors import InputError
from occdash.limits import Limits
from occdash.tables.choices import Choices
from occdash.tables.columns.labels import EMPTY_LABEL, read_labels, suggest_label, suggest_targets
from occdash.tables.columns.roles import assign_roles
from occdash.tables.preparation import prepare
from occdash.tables.preview import preview
from occdash.tables.reading import read_chunks, read_table
from occdash.tables.table import EmptySheet, ReadOptions, as_table

CASES = Path(__file__).parents[1] / "cases"
PLAIN = pd.read_json(CASES / "lines.jsonl", lines=True, precise_float=True)
TEXT = PLAIN.to_csv(index=False, lineterminator="\n")
HEADER, ROWS = TEXT.split("\n", 1)
RNG = np.random.default_rng(0)
COUNT = np.arange(60)


def features(table, **choices):
    roles = assign_roles(table, Choices(**choices), ~table.empty)
    return [column.name for column in roles if column.role in ("number", "category", "date")]


def numbers(table, names):
    return table.numbers[:, [table.position(name) for name in names]]


def assert_is_plain(table):
    assert features(table)[:3] == ["temp", "flow", "volts"]
    np.testing.assert_array_equal(numbers(table, PLAIN.columns), PLAIN)


@pytest.mark.parametrize(
    "name",
    [
        *("elapsed.csv", "units_row_label.csv", "meta_block_wide.csv", "labview.lvm", "stats_footer.csv", "nul.csv"),
        *("unit_suffix.csv", "vectors.mat", "comment.arff", "weights.arff", "one.csv.zip", "lines.jsonl"),
    ],
)
def test_each_case_gives_the_plain_table(name):
    assert_is_plain(read_table(CASES / name))


@pytest.mark.parametrize("name", ["sparse.npz", "libsvm.txt", "cp1251.csv", "quoted_single.csv"])
def test_each_case_without_its_names_gives_the_plain_numbers(name):
    np.testing.assert_array_equal(read_table(CASES / name).numbers[:, :3], PLAIN)


@pytest.mark.parametrize(
    ("name", "rows", "names"),
    [
        ("counter_gap.csv", 99, ["temp", "flow", "volts"]),
        ("epoch.csv", 500, [*"abcde"]),
        ("gas_no.csv", 60, ["NO", "NO2", "CO"]),
        ("time_ns.csv", 60, ["response_time", "bytes"]),
        ("single_sorted.csv", 60, ["column 1"]),
        ("first_bad.csv", 60, ["level"]),
        ("orange.tab", 60, ["shift", "line", "state"]),
    ],
)
def test_the_rows_and_features_of_each_case(name, rows, names):
    table = read_table(CASES / name)
    assert (len(table), features(table)) == (rows, names)


CLOCKS = {
    "a gap": np.delete(np.arange(70), range(20, 30)),
    "a blank": np.where(COUNT == 7, np.nan, COUNT),
    "restarts": COUNT % 25,
    "newest first": 900 - COUNT * 5,
    "filtered rows": np.cumsum(RNG.integers(1, 5, 60)),
    "thirds": (COUNT / 3).round(2),
    "jitter": COUNT * 0.1 + RNG.normal(0, 0.005, 60),
    "epoch milliseconds": 1.7e12 + np.cumsum(RNG.exponential(9000, 60)).round(),
    "shuffled epoch seconds": RNG.permutation(1.7e9 + COUNT * 3600 + RNG.integers(0, 999, 60)),
    "a stopwatch": [f"0:{n:02}:00" for n in COUNT],
}


@pytest.mark.parametrize("kind", CLOCKS)
def test_clocks_and_counters_are_left_out_whatever_their_name(kind):
    assert features(as_table(PLAIN.assign(x=CLOCKS[kind]))) == [*PLAIN]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("ID", RNG.normal(50, 2, 60).round()),
        ("ID", RNG.normal(50, 2, 60)),
        ("No", RNG.integers(0, 900, 60)),
        ("response_time", np.sort(RNG.lognormal(17, 0.5, 60)).round()),
        ("weight", np.sort(RNG.normal(5000, 900, 60)).round()),
        ("frequency", RNG.normal(1.5e9, 1e6, 60).round()),
        ("month", COUNT % 6),
        ("level", np.cumsum(RNG.normal(0.5, 1, 60))),
    ],
)
def test_measurements_are_kept_whatever_their_name(name, values):
    assert name in features(as_table(pd.DataFrame({name: values}).join(PLAIN)))


ABOVE_AND_BELOW = {
    "long comments": "".join(f"# remark {n}, of many; see above\n" for n in range(700)) + TEXT,
    "long settings": "".join(f"gain {n},{n / 7}\n" for n in range(450)) + TEXT,
    "long padded settings": "".join(f"gain {n},{n / 7},\n" for n in range(450)) + ",,\n" + TEXT,
    "settings with another separator": "".join(f"Channel {n}: range = 10 V\n" for n in range(90)) + TEXT,
    "wide settings": "a,b,c,d,e,f\n1,2,3,4,5,6\n\n" + TEXT,
    "settings as wide as the table": "serial,rate,gain\n1001,10,2.5\n" + TEXT,
    "a logger's four lines": f"TOA5,Shed,CR1000,1001,Std.32,Table1\n{HEADER}\ndegC,l/min,Volts\nAvg,Avg,Smp\n{ROWS}",
    "bracketed units": f"{HEADER}\n[grad],[liter],[1]\n{ROWS}",
    "unknown units": f"{HEADER}\nRankine,firkins,statvolts\n{ROWS}",
    "descriptions and units": f"{HEADER}\nInlet heat,Feed,Supply\ndegC,kg/h,V\n{ROWS}",
    "a commented header": "% exported\n% by me\n% " + TEXT.replace(",", " "),
    "a few units": f"{HEADER}\n°C,,\n{ROWS}",
    "types": f"{HEADER}\nfloat,double,float64\n{ROWS}",
    "Orange with an empty third line": f"{HEADER}\nc,c,c\n,,\n{ROWS}".replace(",", "\t"),
    "a rule": f"{HEADER}\n----,----,-----\n{ROWS}",
    "statistics with remarks": TEXT + "Average (n=60),1,2\nN,60,60\n",
    "statistics": TEXT + "\nSummary\nCount,60,60\nMean,1,2\nMedian,1,2\nStd. Dev.,1,2\nMinimum,1,2\nMax:,3,4\n",
}


@pytest.mark.parametrize("kind", ABOVE_AND_BELOW)
def test_what_stands_above_and_below_is_not_data(kind, saved):
    assert_is_plain(table := read_table(path := saved(ABOVE_AND_BELOW[kind])))
    assert table.notes
    assert_is_plain(read_table(path, table.detected))
    assert sum(len(chunk.table) for chunk in read_chunks(path)) == 60


def test_a_short_table_below_longer_settings(saved):
    table = read_table(saved("".join(f"gain {n},{n}\n" for n in range(30)) + "".join(TEXT.splitlines(True)[:7])))
    assert (table.columns, len(table)) == ([*PLAIN], 6)


def test_units_are_shown_with_their_columns(tmp_path):
    pd.read_csv(CASES / "units_row_label.csv").to_excel(book := tmp_path / "book.xlsx", index=False)
    for table in (read_table(CASES / "units_row_label.csv"), read_table(book)):
        assert preview(table, Choices()).units == {"temp": "degC", "flow": "l/min", "volts": "V"}


@pytest.mark.parametrize("line", [0, 1, 2])
@pytest.mark.parametrize("row", ["p9,Calib,Open", "p9,Bad,Bad", "p9,1.5,Open", "p9,,"])
def test_words_in_an_early_row_leave_it_a_row(row, line, saved):
    rows = [f"p{n},{n % 7}.5,{n % 5}.25" for n in range(20)]
    table = read_table(saved("\n".join(["part,x,y", *rows[:line], row, *rows[line:], ""])))
    assert (table.columns, len(table)) == (["part", "x", "y"], 21)


@pytest.mark.parametrize(("head", "row"), [("x,y\n3,pending", "4,5"), ("x\nCalib", "4.5"), ("x,y\nAl,pending", "Bo,5")])
def test_any_word_in_the_first_row_leaves_the_header_as_it_is(head, row, saved):
    table = read_table(saved(head + f"\n{row}" * 20 + "\n"))
    assert (table.columns[0], len(table)) == ("x", 21)


def test_two_tables_in_one_file_are_asked_about(saved):
    with pytest.raises(InputError, match=r"two tables.*--skip-rows 61"):
        read_table(saved(TEXT + "a,b,c,d\n" + "1,2,3,4\n" * 90))


def test_long_settings_above_a_sheets_table(tmp_path):
    book = openpyxl.Workbook()
    for row in [*([f"gain {n}", n] for n in range(260)), [*PLAIN], *PLAIN.to_numpy().tolist(), ["Average", 1, 2]]:
        book.active.append(row)
    book.save(path := tmp_path / "book.xlsx")
    assert_is_plain(read_table(path))


def test_a_category_named_like_a_statistic_is_data(saved):
    assert len(read_table(saved("setting,x\n" + "low,1.5\nmin,2.5\nmax,3.5\n" * 9))) == 27
    assert len(read_table(saved("x,setting\n" + "1.5,low\n" * 300 + "2.5,max\n" * 5))) == 305
    assert len(read_table(saved("x,passed\n" + "1.5,Y\n" * 30 + "2.5,N\n"))) == 31


@pytest.mark.parametrize(
    ("cells", "values", "note"),
    [
        (["70C", "-3C", "71.5C"], [70, -3, 71.5], "numbers in C"),
        (["1,5 m/s", "2,25 m/s", "3"], [1.5, 2.25, 3], "numbers in m/s"),
        (["0:01:30", "0:00:05.5", "1:00:00"], [90, 5.5, 3600], "as seconds"),
        (["26:00:00", "1 day, 0:00:01", "13:00:00"], [93600, 86401, 46800], "as seconds"),
        (["<0.05", "0.2", "> 9"], [0.05, 0.2, 9], "counts as that limit"),
        (["<0.05 mg/l", "0.2 mg/l", "<null>"], [0.05, 0.2, np.nan], "counts as that limit"),
        (["70 °C"] * 9 + ["158 °F"], [70] * 9 + [np.nan], "values in °F are not read"),
    ],
)
def test_cells_that_are_numbers(cells, values, note, saved):
    frame = pd.DataFrame({"x": cells * 6}).join(PLAIN)
    for table in (read_table(saved(frame.to_csv(sep=";", index=False))), as_table(frame)):
        assert assign_roles(table, Choices(), ~table.empty)[0].role == "number"
        np.testing.assert_equal(table.numbers[:, 0], values * 6)
        assert note in " ".join(table.notes)


def test_mixed_units_are_named_and_never_merged():
    table = as_table(PLAIN.assign(temp=[f"{value} °{'CF'[n % 2]}" for n, value in enumerate(PLAIN.temp)]))
    assert features(table) == ["flow", "volts"]
    assert "“temp” mixes the units °C and °F" in table.notes[0]
    assert np.isnan(as_table(["900", "1.2k", "1.5k"]).numbers[1:]).all()


@pytest.mark.parametrize("cells", [["<30", "30-60", ">60"], ["<=50K", ">50K"], ["1st", "2nd", "3rd"]])
def test_ranges_and_ranks_are_categories(cells):
    table = as_table(pd.DataFrame({"x": cells * 10}))
    assert (assign_roles(table, Choices(), ~table.empty)[0].role, table.notes) == ("category", ())


def test_na_among_codes_is_a_region_also_in_new_rows(saved):
    table = read_table(CASES / "region_na.csv")
    assert "NA" in table.categories("site").names
    assert read_table(saved("site,x\nNA,1.5\n"), like=table.detected).categories("site").names == ["NA"]
    assert as_table(pd.DataFrame({"x": ["NA", "red", "blue"]})).missing[0, 0]


def test_the_missing_markers_can_be_replaced(saved):
    options = ReadOptions(missing_markers="NA, -9999,gone")
    table = read_table(saved("site,x,y\nNA,-9999.0,gone\nEU,1.5,?\nUS,2.5,a\n"), options)
    assert table.missing.tolist() == [[True] * 3, [False] * 3, [False] * 3]
    assert ReadOptions.from_json(options.to_json()) == options
    assert "missing_markers" not in ReadOptions().to_json()


@pytest.mark.parametrize("target", ["", EMPTY_LABEL])
def test_the_empty_label_can_be_the_normal_class(target):
    table, faults = read_table(CASES / "blank_label.csv"), pd.read_csv(CASES / "blank_label.csv").fault
    result = prepare(table, Choices("fault", (target,)))
    assert (result.target_names, len(result.unlabelled)) == ((EMPTY_LABEL,), 0)
    assert read_labels(table, result.choices).is_target.tolist() == faults.isna().tolist()
    assert suggest_targets(read_labels(table, Choices("fault"))) == (EMPTY_LABEL,)


@pytest.mark.parametrize(("label", "normal"), [("PumpFail", "0"), ("is_fraud", "0"), ("no fault", "1"), ("class", "1")])
def test_under_the_name_of_a_fault_its_absence_is_normal_however_rare(label, normal):
    table = as_table(PLAIN.assign(**{label: [1] * 40 + [0] * 20}))
    assert suggest_targets(read_labels(table, Choices(label))) == (normal,)


def test_labels_in_single_quotes_match_without_them():
    labels = read_labels(read_table(CASES / "quoted_single.csv"), Choices("column 4", ("-1",)))
    assert labels.is_target.sum() == (CASES / "quoted_single.csv").read_text().count("'-1'")


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"site": ["north", "south"] * 30}, None),
        ({"pump type": ["a", "b"] * 30, "fault count": COUNT % 4, "failures": COUNT % 3}, None),
        ({"state": ["Ohio", "Iowa"] * 30, "pressure": ["normal", "high"] * 30}, None),
        ({"Defective": ["N"] * 50 + ["Y"] * 10, "MULTIPLE_CONDITION_COUNT": COUNT % 4}, "Defective"),
        ({"state": ["ok"] * 40 + [None] * 20, "site": ["north", "south"] * 30}, "state"),
        ({"x": ["ok"] * 50 + ["fault"] * 10}, "x"),
        ({"x": COUNT % 7, "y": COUNT % 5}, None),
        ({"isFraud": COUNT % 2}, "isFraud"),
    ],
)
def test_a_label_is_suggested_only_on_evidence(columns, label):
    assert suggest_label(as_table(PLAIN.assign(**columns))) == label


def test_a_table_of_normal_rows_has_no_label():
    assert suggest_label(read_table(CASES / "normal_only.csv")) is None


def zipped(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in {"logs/": b"", "logs/t": content, "README.txt": b"Hi", "__MACOSX/._t": b"x"}.items():
            archive.writestr(name, data)
    return file.getvalue()


def tarred(content):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as archive:
        member = tarfile.TarInfo("t")
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


@pytest.mark.parametrize("pack", [bz2.compress, lzma.compress, zipped, tarred])
def test_packed_tables_are_read_within_the_limit(pack, saved):
    assert_is_plain(read_table(saved(pack(PLAIN.to_parquet()))))
    assert_is_plain(read_table(path := saved(pack(TEXT.encode()))))
    with pytest.raises(InputError, match="unpacks to more than"):
        read_table(path, limits=Limits(max_unpacked_bytes=500))


def test_json_lines_may_nest_and_leave_out_keys(saved):
    table = read_table(saved('{"a": 1, "b": {"c": 2}}\n{"b": {"c": 3}, "d": null}\n{"a": true}\n'))
    assert table.columns == ["a", "b.c", "d"]
    np.testing.assert_equal(table.numbers[:, :2], [[1, 2], [np.nan, 3], [1, np.nan]])


def test_a_remark_above_json_lines_is_named_and_does_not_make_them_csv(saved):
    with pytest.raises(InputError, match=r"Line 1 is not one JSON object\. Mend or remove it"):
        read_table(saved("// exported on Monday\n" + (CASES / "lines.jsonl").read_text()))


def test_arff_with_tabs_comments_and_sparse_weights(saved):
    head = "@relation r % c\n@attribute x real % in m\n@attribute\tc\t{'5% off',b}\n@data\n"
    table = read_table(saved(head + "1.5\t'5% off' % seen\n{0 2.5, 1 b}, {3}\n{}\n"))
    assert table.frame.to_dict("list") == {"x": [1.5, 2.5, 0], "c": ["5% off", "b", "5% off"]}


def test_libsvm_leaves_out_zeros(saved):
    assert read_table(saved("1 1:0.5 3:2\n-1 2:7 # odd\n")).numbers.tolist() == [[0.5, 0, 2, 1], [0, 7, 0, -1]]


@pytest.mark.parametrize("form", [sparse.coo_array, sparse.csc_matrix])
def test_sparse_matrices_of_any_layout(form, tmp_path):
    sparse.save_npz(path := tmp_path / "m.npz", form(PLAIN.to_numpy()))
    np.testing.assert_array_equal(read_table(path).numbers, PLAIN)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"images": np.ones((20, 4, 5)), "y": np.ones(20)}, "20 × 4 × 5"),
        ({"a": np.ones(20), "b": np.ones(19)}, "a has 20 values and b has 19"),
        ({"xxfunction_workspace__": np.ones((1, 900), dtype="uint8")}, "table2array"),
    ],
)
def test_matlab_files_that_make_no_table(variables, message, saved):
    savemat(file := io.BytesIO(), variables)
    with pytest.raises(InputError, match=message):
        read_table(saved(file.getvalue().replace(b"xxfunction", b"__function")))


def test_an_encrypted_workbook_is_said_to_have_a_password():
    with pytest.raises(InputError, match="password"):
        read_table(CASES / "password.xlsx")


def test_an_empty_sheet_names_the_others():
    table = read_table(CASES / "empty_sheet.xlsx")
    book = openpyxl.load_workbook(CASES / "empty_sheet.xlsx")
    empty = next(sheet for sheet in table.sheets if not list(book[sheet].values))
    with pytest.raises(EmptySheet, match="“Readings”") as raised:
        read_table(CASES / "empty_sheet.xlsx", ReadOptions(sheet=empty))
    assert raised.value.sheets == table.sheets


def test_a_guessed_encoding_is_said_and_can_be_overridden(saved):
    guessed = read_table(CASES / "cp1251.csv")
    assert "Windows-1251" in guessed.notes[0] and guessed.columns == ["темп", "поток", "вольт"]
    assert read_table(CASES / "cp1251.csv", ReadOptions(encoding="cp1252")).columns[0] == "òåìï"
    assert_is_plain(read_table(saved(TEXT.encode("utf-16-le"))))


@pytest.mark.parametrize("make", [polars.DataFrame, polars.LazyFrame, pyarrow.table])
def test_other_frames_keep_their_names_and_types(make):
    columns = PLAIN.to_dict("list") | {"site": ["a", None, "b"] * 20, "on": [True, None, False] * 20}
    table = as_table(make(columns))
    assert_is_plain(table)
    assert (table.categories("site").names, table.missing[1, 3:].tolist()) == (["a", "b"], [True, True])


@pytest.mark.parametrize("names", [["unit", "load"], [None, "load"], [None, None]])
def test_an_index_is_never_a_feature(names):
    index = pd.MultiIndex.from_arrays([["a", "b"] * 30, RNG.normal(size=60)], names=names)
    assert features(as_table(PLAIN.set_axis(index))) == [*PLAIN]
