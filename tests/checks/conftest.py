import numpy as np
import pandas as pd
import pytest

from occdash.checks.reference import Options
from occdash.detectors.blend import Blend
from occdash.scoring.inputs import to_prepared, to_table
from occdash.scoring.models.fitting import known_rows


class Fitted:
    """One check by itself, fitted on a table of normal rows."""

    def __init__(self, kind, normal, **columns):
        known = known_rows(to_prepared(normal, **{"log": False} | columns))
        self.encoding = known.encoding
        self.check = kind(known.reference(known.rows.take(known.rows.shuffled), known.rows, Options(Blend())))

    def rows(self, frame):
        return self.encoding.rows(to_table(frame))

    def surprises(self, frame):
        """Each row's worst."""
        return self.check.surprises(self.rows(frame)).max(axis=1)

    def reason(self, frame, row=0):
        rows = self.rows(frame)
        return self.check.explain(rows, row, int(self.check.surprises(rows)[row].argmax())).text


@pytest.fixture(scope="session")
def fitted():
    return Fitted


@pytest.fixture(scope="session")
def shipments():
    """The city settles the country, net and tax add up to gross, and the fee follows the weight."""
    rng = np.random.default_rng(0)
    count = 1000
    city = rng.integers(6, size=count)
    weight = rng.normal(50, 10, count)
    net = rng.lognormal(4, 0.5, count).round(2)
    tax = rng.uniform(1, 30, count).round(2)
    ordered = pd.Timestamp("2026-01-01") + pd.to_timedelta(rng.integers(300, size=count), "D")
    return pd.DataFrame(
        {
            "city": np.array(["Lyon", "Paris", "Porto", "Lisbon", "Milan", "Turin"])[city],
            "country": np.array(["France", "Portugal", "Italy"])[city // 2],
            "weight": weight.round(1),
            "fee": (5 + weight / 2 + rng.normal(0, 0.3, count)).round(2),
            "net": net,
            "tax": tax,
            "gross": (net + tax).round(2),
            "ordered": ordered,
            "shipped": ordered + pd.to_timedelta(rng.integers(9, size=count), "D"),
        }
    )


class FittedOnLog(Fitted):
    """One check by itself, fitted on a history."""

    def __init__(self, kind, history):
        known = known_rows(to_prepared(history, time="time"))
        self.encoding = known.encoding
        series = self.encoding.as_series(known.rows, known.times)
        self.past = series.past
        self.check = kind(known.reference(series.take(series.shuffled), series, Options(Blend())))

    def rows(self, frame):
        return self.encoding.following(super().rows(frame), self.encoding.times(to_table(frame)), self.past)


@pytest.fixture(scope="session")
def on_log():
    """A check that has learnt from the first 1,000 of 1,500 hourly values, and the other 500 as rows."""

    def fit(kind, values):
        rows = pd.DataFrame({"time": pd.date_range("2026-01-05", periods=1500, freq="h"), "x": values.round(3)})
        return FittedOnLog(kind, rows[:1000]), rows[1000:].reset_index(drop=True)

    return fit


@pytest.fixture
def noise():
    return np.random.default_rng(0).normal(size=1500)
