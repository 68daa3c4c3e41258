import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def normal():
    return lambda rows, features=3, seed=0: np.random.default_rng(seed).normal(size=(rows, features))


@pytest.fixture(scope="session")
def pumps():
    """Current and temp follow load; vibration and site are on their own."""

    def rows(count, seed=0):
        rng = np.random.default_rng(seed)
        load = rng.normal(60, 10, count)
        columns = {
            "load": load,
            "temp": 40 + load / 2 + rng.normal(0, 1, count),
            "current": load / 5 + rng.normal(0, 0.2, count),
            "vibration": rng.normal(2, 0.3, count),
        }
        return pd.DataFrame(columns).round(2).assign(site=rng.choice(["north", "south", "east"], count))

    return rows
