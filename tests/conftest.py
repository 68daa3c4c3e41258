import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

import occdash
from occdash.atlas.atlas import Identity
from occdash.atlas.build import build_atlas
from occdash.atlas.files import load_atlas, save_atlas
from occdash.atlas.sources import Candidate
from occdash.atlas.suites.selection import Selection
from occdash.atlas.suites.suite import Suite
from occdash.comparison.running import Outcome
from occdash.method.protocol import WIDE, DetectorSpec
from occdash.tables.choices import Choices
from occdash.tables.preparation import prepare
from occdash.tables.problem import Problem
from occdash.tables.table import as_table

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

QUICK_DETECTORS = ("gauss", "mcd", "parzen", "nn", "nn_ratio", "pca", "kmeans", "ecod")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Tests never touch the user's own state."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("OCCDASH_") and name != "OCCDASH_CHROMIUM"]:
            patch.delenv(name)
        patch.setenv("OCCDASH_HOME", str(folder := tmp_path_factory.mktemp("home")))
        yield folder


@pytest.fixture
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("OCCDASH_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def quick_protocol():
    return replace(WIDE, detectors=tuple(map(DetectorSpec, QUICK_DETECTORS)), repeats=1)


@pytest.fixture(scope="session")
def blobs():
    def make(targets=40, outliers=20, features=4, shift=3.0, seed=0):
        rng = np.random.default_rng(seed)
        rows = rng.normal(size=(targets + outliers, features))
        return Problem(rows[:targets], rows[targets:] + shift / np.sqrt(features))

    return make


@pytest.fixture(scope="session")
def small_atlas_folder(home, tmp_path_factory, quick_protocol, blobs):
    """Twelve generated problems, blobs-0 to blobs-11, in four families, under a quick protocol."""

    def table(number):
        problem = blobs(
            20 + 10 * number, 30, features=(2, 4, 12, 30)[number % 4], shift=1 + 2 * (number % 3), seed=number
        )
        identity = Identity(
            f"blobs-{number}",
            f"Blobs {number}",
            f"family-{number % 4}",
            domain=("round", "flat")[number % 2],
            origin=("observed", "classes", "classes")[number % 3],
        )
        return lambda: [Candidate(identity, lambda: problem)]

    folder = tmp_path_factory.mktemp("atlases") / "small"
    save_atlas(build_atlas("small", [table(number) for number in range(12)], quick_protocol, jobs=1), folder)
    return folder


@pytest.fixture(scope="session")
def small_atlas(small_atlas_folder):
    return load_atlas(small_atlas_folder)


@pytest.fixture(scope="session")
def compared_on_wide():
    """A comparison that needs no table: the plugin "mine" has the AUCs of `lof` on every 30th problem."""
    atlas = load_atlas("wide")
    suite = Suite("some", atlas, atlas.entries[::30])
    outcomes = tuple(Outcome(entry.profile.auc_by_detector["lof"], "", 0.1, False) for entry in suite.entries)
    return occdash.Compared(suite, Selection(), {"mine": outcomes}, {"mine": {}})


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


@pytest.fixture
def cases(monkeypatch):
    monkeypatch.chdir(Path(__file__).parent / "cases")
