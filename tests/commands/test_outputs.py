import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from occdash.cli import main

PUMP = Path(__file__).parents[1] / "cases" / "pump.csv"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(PUMP, "a.csv")
    shutil.copy(PUMP, "tests.csv")
    Path("log.json").write_text('{"detector": "smoke", "level": 3}\n{"detector": "heat", "level": 4}\n')
    return tmp_path


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("fit a.csv --out a.csv", "a file that the command reads"),
        ("place a.csv --report ./a.csv", "a file that the command reads"),
        ("fit a.csv --out tests.csv", "not a model"),
        ("place a.csv --report tests.csv", "not an HTML page"),
        ("score --model m --summary a.csv tests.csv", "not a summary"),
        ("score --model m --summary log.json a.csv", "not a summary"),
        ("compare --plugin mine --out .", "not a comparison"),
        ("fit a.csv --out .", "is a folder"),
        ("fit a.csv --out nowhere/m", "a folder that does not exist"),
    ],
)
def test_no_output_replaces_an_input_or_a_file_of_another_kind(folder, capsys, command, message):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert main(command.split()) == 2
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_an_output_replaces_its_own_kind(folder):
    for _ in range(2):
        assert main(["fit", "a.csv", "--detector", "gauss", "--out", "m"]) == 0
        assert main(["score", "--model", "m", "--summary", "s.json", "a.csv"]) == 0


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_is_cut_short_is_a_failure(folder, unbuffered):
    import resource

    with Path("out.csv").open("w") as out:
        done = subprocess.run(
            [sys.executable, "-B", "-m", "occdash", "find", "a.csv"],
            stdout=out,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        )
    assert (done.returncode, done.stderr) == (2, "occdash: File too large.\n")


@pytest.mark.parametrize("name", ["arrays.npz", "atlas.json", "traces.json"])
def test_an_atlas_replaces_no_file_of_another_kind(folder, small_atlas_folder, capsys, name):
    Path(name).write_text('{"mine": 1}')
    assert main(["upgrade", str(small_atlas_folder), "--out", "."]) == 2
    assert "is no atlas" in capsys.readouterr().err and Path(name).read_text() == '{"mine": 1}'
