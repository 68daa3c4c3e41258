"""Whatever the bytes, the reader gives a table or a message; and what it writes, it reads."""

import gzip
import io
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import savemat

from occdash.errors import InputError
from occdash.tables.choices import Choices
from occdash.tables.columns.labels import read_labels, suggest_targets
from occdash.tables.preview import preview
from occdash.tables.reading import read_table

PIECES = st.sampled_from(
    [*',;\t |"\n\n\n\r.-+%#()', "1", "23", "4.5", "1e999", "NA", "é", "x", "sep=", "1/2/2024", "@data"]
)


def look_at(path):
    """A parser's own error would be passed on as damage, which for text would hide a fault of ours."""
    try:
        table = read_table(path)
    except InputError as error:
        assert "damaged" not in str(error), error.__cause__
    else:
        for label in (None, table.columns[-1]):
            targets = suggest_targets(read_labels(table, Choices(label)))
            assert preview(table, Choices(label, targets)).rows == (~table.empty).sum()


@settings(max_examples=100)
@given(st.lists(PIECES, max_size=30).map("".join), st.sampled_from([1, 12]))
def test_any_text(saved, text, repeats):
    look_at(saved(text * repeats))


@given(st.binary(max_size=200))
def test_any_bytes(saved, content):
    look_at(saved(b"\n" + content))


@pytest.mark.parametrize("format", ["gzip", "xlsx", "parquet", "npz", "mat", "arff"])
def test_damaged_and_truncated_files(format, clean, saved):
    file, arrays = io.BytesIO(), {"X": clean.iloc[:, :3].to_numpy(), "y": np.arange(26) % 2}
    {
        "gzip": lambda: file.write(gzip.compress(clean.to_csv().encode(), mtime=0)),
        "xlsx": lambda: clean.to_excel(file),
        "parquet": lambda: clean.to_parquet(file),
        "npz": lambda: np.savez(file, **arrays),
        "mat": lambda: savemat(file, arrays, do_compression=True),
        "arff": lambda: file.write(
            b"@relation r\n@attribute a real\n@attribute b real\n@data\n" + b"1,2\n" * 20 + b"1,2"
        ),
    }[format]()
    whole, rng = file.getvalue(), np.random.default_rng(0)
    assert len(read_table(saved(whole))) > 20
    with pytest.raises(InputError, match=r"cut short|Line 25 has 1 value"):
        read_table(saved(whole[:-2] if format == "arff" else whole[: len(whole) // 2]))
    for _ in range(20):
        damaged = bytearray(whole)
        damaged[rng.integers(len(whole))] = rng.integers(256)
        with suppress(InputError):
            assert len(read_table(saved(bytes(damaged)))) > 0


@settings(max_examples=80)
@given(
    seed=st.integers(0, 999),
    shape=st.tuples(st.integers(10, 30), st.integers(2, 6)),
    scale=st.sampled_from([0.01, 1, 1e4]),
    dialect=st.sampled_from([(",", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), (" ", "."), (" ", ",")]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    header=st.booleans(),
    title=st.sampled_from(["", "Über\n", "Report\n\n"]),
)
def test_any_table_in_any_dialect_comes_back(saved, seed, shape, scale, dialect, encoding, header, title):
    numbers = (np.random.default_rng(seed).normal(size=shape) * scale).round(4)
    text = pd.DataFrame(numbers).add_prefix("é").to_csv(sep=dialect[0], decimal=dialect[1], header=header, index=False)
    np.testing.assert_array_equal(read_table(saved((title + text).encode(encoding))).numbers, numbers)
