import numpy as np
import pandas as pd
import pytest

from occdash.tables.choices import Choices
from occdash.tables.preparation import prepare
from occdash.tables.reading import read_table


@pytest.fixture
def clean():
    """Three features of different kinds of number, 20 good rows and 6 bad ones."""
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "price": rng.normal(1500, 700, 26).round(2),
            "température": rng.normal(0, 3, 26).round(3),
            "count": rng.integers(0, 3000, 26),
            "label": ["good"] * 20 + ["bad"] * 6,
        }
    )


@pytest.fixture
def saved(tmp_path):
    """Write text or bytes to a file whose name says nothing of its format."""

    def save(content):
        path = tmp_path / "table"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def assert_reads_as_clean(clean):
    def check(path, label="label", target="good", **options):
        problem = prepare(read_table(path, **options), Choices(label, (target,))).problem
        numbers = clean.iloc[:, :3].to_numpy()
        np.testing.assert_array_equal(problem.targets, numbers[:20])
        np.testing.assert_array_equal(problem.outliers, numbers[20:])

    return check
