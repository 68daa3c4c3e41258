"""Delimited text as people save it."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest

from occdash.errors import InputError
from occdash.tables import reading
from occdash.tables.cells import parse_number
from occdash.tables.choices import Choices
from occdash.tables.preparation import prepare
from occdash.tables.reading import read_chunks, read_table
from occdash.tables.table import ReadOptions, as_table


def csv(frame, **options):
    return frame.to_csv(**{"index": False, "lineterminator": "\n"} | options)


def spelt(frame, thousands, decimal):
    marks = str.maketrans({",": thousands, ".": decimal})
    return frame.assign(**{name: frame[name].map(lambda x: f"{x:,}".translate(marks)) for name in frame.columns[:3]})


SAME_TABLE = {
    "commas": csv,
    "semicolons": lambda f: csv(f, sep=";"),
    "tabs": lambda f: csv(f, sep="\t"),
    "bars": lambda f: csv(f, sep="|"),
    "single spaces": lambda f: csv(f, sep=" "),
    "runs of spaces": lambda f: f.to_string(index=False),
    "printed with its index": lambda f: f.to_string(),
    "aligned, with spaces in names": lambda f: csv(f.rename(columns={"price": "net price"})).replace(",", "    "),
    "a space after each comma": lambda f: csv(f).replace(",", ", "),
    "all quoted": lambda f: csv(f, quoting=1),
    "decimal commas": lambda f: csv(f, sep=";", decimal=","),
    "decimal commas and tabs": lambda f: csv(f, sep="\t", decimal=","),
    "decimal commas and spaces": lambda f: csv(f, sep=" ", decimal=","),
    "quoted decimal commas": lambda f: csv(f, decimal=","),
    "1,234.5": lambda f: csv(spelt(f, ",", ".")),
    "1.234,5": lambda f: csv(spelt(f, ".", ","), sep=";"),
    "1 234,5": lambda f: csv(spelt(f, "\u202f", ","), sep=";"),
    "1'234.5": lambda f: csv(spelt(f, "'", "."), sep=";"),
    "currency and true minus": lambda f: csv(f.assign(price=f.price.map("${:,}".format))).replace("-", "−"),
    "byte-order mark": lambda f: csv(f).encode("utf-8-sig"),
    "UTF-16": lambda f: csv(f, sep="\t").encode("utf-16"),
    "UTF-16, big-endian": lambda f: ("\ufeff" + csv(f)).encode("utf-16-be"),
    "Windows-1252": lambda f: csv(f, lineterminator="\r\n").encode("cp1252"),
    "old Mac line ends": lambda f: csv(f, lineterminator="\r"),
    "no final line break": lambda f: csv(f).rstrip(),
    "gzip": lambda f: gzip.compress(csv(f, sep="\t").encode()),
    "sep= line": lambda f: "sep=;\n" + csv(f, sep=";"),
    "title": lambda f: "Quality report, March 2024\n\n" + csv(f),
    "title padded by a spreadsheet": lambda f: "Report;;;\nExported;2024-03-01;;\n;;;\n" + csv(f, sep=";"),
    "title as wide as the table": lambda f: "Report of March 2024\n" + csv(f, sep=" "),
    "comments": lambda f: "# from the lab\n# rig 2, run 7\n" + csv(f),
    "NumPy's commented header": lambda f: "# " + csv(f, sep=" "),
    "row of units": lambda f: csv(f).replace("label\n", "label\nEUR,°C,pieces,\n"),
    "empty rows": lambda f: "\n" + csv(f).replace("good\n", "good\n\n,,,\n", 2) + ",,,\n\n",
    "empty columns": lambda f: "".join(f",{line.replace(',', ',,', 1)},,\n" for line in csv(f).splitlines()),
    "named empty column": lambda f: csv(f.assign(remarks=None)),
    "trailing separator on rows only": lambda f: csv(f).replace("d\n", "d,\n"),
    "repeated names": lambda f: csv(f.set_axis(["x", "x", "x", "label"], axis=1)),
    "numbers for names": lambda f: csv(f.set_axis([0, 1, 2, "label"], axis=1)),
    "pandas index": lambda f: csv(f, index=True),
    "shuffled pandas index": lambda f: csv(f.set_axis(np.random.default_rng(0).permutation(99)[:26]), index=True),
    "pandas index saved twice": lambda f: csv(f.reset_index(names="Unnamed: 0"), index=True),
    "R row names": lambda f: csv(f, index=True, index_label=False, sep=" "),
    "two files joined": lambda f: csv(f[:9]) + csv(f[9:]),
    "totals and a footnote": lambda f: csv(f) + "Total,1.5,39000,\n\nSource: the lab\n",
    "labels in any case and spacing": lambda f: csv(f).replace("good", " Good ", 3).replace("good", "GOOD", 2),
    "header in capitals": lambda f: csv(f.rename(columns=lambda name: f" {name.upper()} ")),
}


@pytest.mark.parametrize("variant", SAME_TABLE)
def test_a_file_as_it_was_saved_gives_the_clean_problem(variant, clean, saved, assert_reads_as_clean):
    assert_reads_as_clean(saved(SAME_TABLE[variant](clean)))


@pytest.mark.parametrize("options", [{}, {"sep": " "}, {"sep": ";", "decimal": ","}, {"sep": "\t"}])
@pytest.mark.parametrize("title", ["", "Measurements\n"])
def test_without_a_header_the_first_row_is_data(options, title, clean, saved, assert_reads_as_clean):
    assert_reads_as_clean(saved(title + csv(clean, header=False, **options)), label="column 4")


@pytest.mark.parametrize(
    ("good", "bad", "target"),
    [
        ("0", "1", "0"),
        ("+1", "-1", "1"),
        ("-1", "1", "-1.0"),
        ("1.0", "0.0", "1"),
        ("1", "0", "+1"),
        ("TRUE", "FALSE", "true"),
        ("None", "crack", "none"),
        ("-", "+", "-"),
        ("1.000e+00", "2.000e+00", "1"),
        ("01", "02", "1"),
    ],
)
def test_labels_are_matched_by_meaning(good, bad, target, clean, saved, assert_reads_as_clean):
    assert_reads_as_clean(saved(csv(clean).replace("good", good).replace("bad", bad)), target=target)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["température", "°C", "£", "±", "Ölgröße", "µg/m³"])
def test_accents_and_signs_survive(encoding, name, saved):
    assert read_table(saved(f"{name},y\n1.5,2.5\n".encode(encoding))).columns == [name, "y"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_come_late(encoding, saved):
    table = read_table(saved(("x,town\n" + "1.5,Oslo\n" * 130_000 + "2.5,Zürich\n").encode(encoding)))
    assert table.cells("town")[-1] == "Zürich"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("x\n1.5\n2.25\n-3\n", "x"),
        ("x\n1,5\n2,25\n-3\n", "x"),
        ("x\n1,5\n2,25\n-3,0\n", "x"),
        ("1.5\n2.25\n-3\n", "column 1"),
        ("Run 7\nmass in kg\n1.5\n2.25\n-3\n", "mass in kg"),
        ("0\n1.5\n2.25\n-3.0\n", "0"),
    ],
)
def test_a_single_feature(text, name, saved):
    table = read_table(saved(text))
    assert (table.columns, table.numbers.ravel().tolist()) == ([name], [1.5, 2.25, -3])


@pytest.mark.parametrize(
    "names", [range(6), range(400, 412, 2), range(2019, 2025), [400 + n**2 / 4 + 0.1 for n in range(12)]]
)
def test_rising_numbers_are_a_header(names, saved):
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 9, (12, len(names))), columns=names)
    assert read_table(saved(csv(frame))).columns == list(map(str, names))


@pytest.mark.parametrize(("header", "rows"), [("colour,size\n", 12), ("", 12)])
def test_a_table_of_words_alone(header, rows, saved):
    table = read_table(saved(header + "dark red,size 1\nblue,size 2\nblue,size 1\n" * 4))
    assert table.frame.shape == (rows, 2)


def test_a_single_feature_beside_a_pandas_index_keeps_its_name(clean, saved):
    assert read_table(saved(csv(clean[["price"]], index=True))).columns == ["unnamed 1", "price"]


def test_true_and_false_are_numbers_even_beside_a_stray_word(saved):
    table = read_table(saved("x,on\n1.5,TRUE\n2.5,broken\n3.5,false\n"))
    np.testing.assert_equal(table.numbers[:, 1], [1, np.nan, 0])


def test_text_may_hold_separators_and_line_breaks(saved):
    table = read_table(saved('name;x\nSmith, J;1\n"Lee; A\nand B";2\nKim, C;3\n'))
    assert table.cells("name").tolist() == ["Smith, J", "Lee; A\nand B", "Kim, C"]


def test_a_stray_word_in_the_first_row_does_not_make_it_a_header(saved):
    assert len(read_table(saved("1.5,error,3.5,4.5\n" + "1.5,2.5,3.5,4.5\n" * 12))) == 13


@pytest.mark.parametrize(("decimal", "value"), [(".", 1.234), (",", 1234)])
def test_an_ambiguous_mark_is_asked_about(decimal, value, saved):
    path = saved("a;b\n1.234;5\n987;6\n")
    with pytest.raises(InputError, match=r"1\.234 could be.*--decimal"):
        read_table(path)
    assert read_table(path, ReadOptions(decimal=decimal)).numbers[:, 0].tolist() == [value, 987]


def test_each_column_may_have_its_own_decimal_mark(saved):
    table = read_table(saved("a;b;c\n1,5;1.234;0,25\n2,25;0.5;1,125\n"))
    assert table.numbers.tolist() == [[1.5, 1.234, 0.25], [2.25, 0.5, 1.125]]


def test_whatever_is_detected_can_be_overridden(saved):
    path = saved("ø:1\n5:6\n7:8\n".encode("mac_roman"))
    options = ReadOptions(separator=":", header=True, skip_rows=1, encoding="mac_roman")
    assert read_table(path, options).frame.to_dict("list") == {"5": [7], "6": [8]}
    assert len(read_table(saved("a,b\nc,d\n"), ReadOptions(header=False))) == 2


@pytest.mark.parametrize("variant", ["title", "sep= line", "UTF-16", "1.234,5", "runs of spaces"])
def test_what_was_detected_reads_the_same_table_again(variant, clean, saved):
    table = read_table(path := saved(SAME_TABLE[variant](clean)))
    pd.testing.assert_frame_equal(read_table(path, table.detected).frame, table.frame)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        ("a,b\n", "no rows"),
        (bytes(range(256)) * 9, "not a table"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(99), "not a table"),
        ('{"a": [1, 2]}', "JSON"),
        ("<!DOCTYPE html><table>", "web page"),
        ("a,b,c\n1,2,3\n4,5,6\n7,8", "cut short"),
        ('a,b\n1,"x"\n2,"y', "never closed"),
        ('"1', "never closed"),
        (gzip.compress(b"a,b\n" + b"1,2\n" * 999, mtime=0)[:-9], "cut short"),
        ("a,b\n1.5,2\n1,5,2\n2.5,3\n2.5,3\n", "Row 2 of the table has more cells"),
        ("a,b\n" + "1.5,2\n" * 300 + "1,5,2\n", "Line 302 has more cells"),
        ("net price gross price\n1.5 2.5\n3.5 4.5\n", "put names that hold spaces in quotes"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_what_cannot_be_read_gets_a_message(content, message, saved):
    with pytest.raises(InputError, match=message):
        read_table(saved(content))


def test_unquoted_decimal_commas_between_commas_are_refused(clean, saved):
    with pytest.raises(InputError, match="needs quotes"):
        read_table(saved(csv(clean).replace(".", ",")))


def test_a_missing_file_and_a_folder_get_a_message(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(InputError, match="cannot be opened"):
            read_table(path)


@pytest.mark.parametrize("options", [{"separator": "::"}, {"decimal": ";"}, {"skip_rows": -1}, {"encoding": "rot13"}])
def test_a_wrong_option_gets_a_message(options, saved):
    with pytest.raises(InputError, match=r"separator|decimal mark|negative|not a known encoding"):
        read_table(saved("a\n1\n"), ReadOptions(**options))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("(1,200.50)", -1200.5),
        ("12%", 0.12),
        ("-$5", -5),
        ("5-", -5),
        ("1,23,456", 123456),
        (".5e1", 5),
        ("１２.５", 12.5),
        ("1,23", np.nan),
        ("0,123", np.nan),
        ("1.2.3", np.nan),
        ("10²", np.nan),
        ("1_000", np.nan),
        ("-", np.nan),
    ],
)
def test_numbers_as_people_write_them(text, value):
    np.testing.assert_equal(parse_number(text, "."), value)


def test_chunks_hold_every_row_as_it_is_written(saved, monkeypatch):
    monkeypatch.setattr(reading, "CHUNK_CELLS", 4)
    chunks = list(read_chunks(saved("Title\nid;x\n007;1,50\n\n;\nNA;NA\n9;3\n10;1.000,5\n")))
    assert len(chunks) == 3
    written = pd.concat(chunk.as_written for chunk in chunks)
    assert written.to_dict("list") == {
        "id": ["007", "", "", "NA", "9", "10"],
        "x": ["1,50", "", "", "NA", "3", "1.000,5"],
    }
    assert written.index.tolist() == [1, 2, 3, 4, 5, 6]


def test_a_file_gives_the_problem_of_its_dataframe(clean, saved):
    from_file = prepare(read_table(saved(csv(clean))), Choices("label", ("good",)))
    from_frame = prepare(as_table(pd.read_csv(io.StringIO(csv(clean)))), Choices("label", ("good",)))
    assert from_file.problem.fingerprint == from_frame.problem.fingerprint
