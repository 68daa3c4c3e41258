import csv
import io

import pandas as pd
import pytest

from occdash.tables.export import to_csv


def cells(frame):
    return list(csv.reader(io.StringIO(to_csv(frame), newline="")))


@pytest.mark.parametrize("dtype", ["str", object, "category"])
@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "-1e5*A1", "-1\n=A1"])
def test_what_looks_like_a_formula_stays_text(text, dtype):
    assert cells(pd.DataFrame({text: [text]}, dtype=dtype)) == [["'" + text]] * 2


@pytest.mark.parametrize("text", ["-1.5", "+1", "-1,5", "-2e-3", "-", "a=b", 'say "hi", twice'])
def test_numbers_and_other_text_are_untouched(text):
    assert cells(pd.DataFrame({"x": [text], "y": [-2.5]}))[1] == [text, "-2.5"]


@pytest.mark.parametrize("dtype", [float, "float32", "Float64", object])
def test_whole_numbers_get_no_decimal_point(dtype):
    frame = pd.DataFrame({"x": [10023.0, None, 0.1], "y": [1, 2, 3]}).astype({"x": dtype})
    assert cells(frame)[1:] == [["10023", "1"], ["", "2"], ["0.1", "3"]]


def test_a_carriage_return_cannot_start_a_row():
    assert cells(pd.DataFrame({"x": ["a\r=1"]})) == [["x"], ["a\n=1"]]
