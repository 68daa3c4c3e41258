import numpy as np
import pandas as pd
import pytest

from occdash.data.choices import Choices
from occdash.data.preparation import prepare
from occdash.data.table import as_table


@pytest.fixture(scope="session")
def labelled():
    """A frame of targets ("ok") and then outliers ("bad"), with features x0, x1, ... and any further columns."""

    def frame(targets, outliers=(), **columns):
        rows = np.vstack([targets, np.reshape(outliers, (-1, targets.shape[1]))])
        labels = ["ok"] * len(targets) + ["bad"] * len(outliers)
        return pd.DataFrame(rows).add_prefix("x").assign(label=labels, **columns)

    return frame


@pytest.fixture(scope="session")
def prepared():
    return lambda frame, **choices: prepare(as_table(frame), Choices("label", ("ok",), **choices))


@pytest.fixture(scope="session")
def drifting():
    """Rows of a slow random process, each nearly the same as the one before."""

    def rows(count, features=8, seed=0, memory=0.97):
        steps = np.random.default_rng(seed).normal(size=(count, features))
        for row in range(1, count):
            steps[row] = memory * steps[row - 1] + np.sqrt(1 - memory**2) * steps[row]
        return steps

    return rows
