"""Builds in real processes: on a dask cluster, and after a kill."""

import subprocess
import sys

import numpy as np
import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster

import occdash
from occdash.api import building

QUICK_MAIN = """
from dataclasses import replace
from occdash.api import building
from occdash.cli import main
building.WIDE = replace(building.WIDE, repeats=1, detectors=building.WIDE.detectors[:9])
raise SystemExit(main())
"""


@pytest.fixture
def tables():
    return {f"table {seed}": np.random.default_rng(seed).normal(size=(30, 2 + seed)) for seed in range(6)}


# dask leaves sockets to the garbage collector when a worker dies.
@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_cluster_builds_the_same_atlas_though_a_worker_is_killed(tables, tmp_path, monkeypatch, quick_protocol):
    monkeypatch.setattr(building, "WIDE", quick_protocol)
    local = occdash.build(tables, jobs=1)
    monkeypatch.setenv("OCCDASH_HOME", str(tmp_path / "coordinator"))
    settings = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "silence_logs": 50,
        "local_directory": tmp_path / "dask",
    }
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, env={"OCCDASH_HOME": str(tmp_path / "worker")}, **settings
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        (victim, _), *_ = workers = list(client.run(lambda: psutil.Process().pid).items())

        def die_in_the_fourth_task():
            from occdash.method import validation

            real, calls = validation.join_verdicts, []

            def fatal(parts):
                calls.append(1)
                return psutil.Process().kill() if len(calls) == 4 else real(parts)

            validation.join_verdicts = fatal

        client.run(die_in_the_fourth_task, workers=[victim])
        remote = occdash.build(tables, scheduler=cluster.scheduler_address)
        assert [psutil.pid_exists(pid) for _, pid in workers] == [False, True]
    assert occdash.export(remote).to_json() == occdash.export(local).to_json()
    assert not (tmp_path / "worker").exists()


def test_a_killed_build_resumes(tables, tmp_path, empty_home):
    for name, rows in tables.items():
        pd.DataFrame(rows).add_prefix("x").to_csv(tmp_path / f"{name}.csv", index=False)
    command = [sys.executable, "-c", QUICK_MAIN]
    command += ["build", str(tmp_path), "--out", str(tmp_path / "atlas"), "--jobs", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as first:
        assert "table-0: fitted" in first.stderr.readline()
        first.kill()
    assert not (tmp_path / "atlas").exists()
    resumed = subprocess.run(command, capture_output=True, text=True, check=True)
    assert resumed.stderr.startswith("[table 1/6] table-0: from the cache")
    assert len(occdash.load_atlas(tmp_path / "atlas").entries) == 6
