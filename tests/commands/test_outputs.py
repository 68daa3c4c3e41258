import json
import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

import occdash
from occdash.cli import main

PUMP = Path(__file__).parents[1] / "cases" / "pump.csv"
posix = pytest.mark.skipif(os.name != "posix", reason="needs a shell and links")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(PUMP, "a.csv")
    shutil.copy(PUMP, "tests.csv")
    Path("log.json").write_text('{"detector": "smoke", "level": 3}\n{"detector": "heat", "level": 4}\n')
    shutil.copy(PUMP, "pump-log.csv")
    Path("index.html").write_text("<!DOCTYPE html><title>How we use occdash</title>")
    return tmp_path


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("fit a.csv --out a.csv", "a file that is being read"),
        ("place a.csv --report ./a.csv", "a file that is being read"),
        ("fit a.csv --out tests.csv", "not a model"),
        ("place a.csv --report tests.csv", "not a page that occdash wrote"),
        ("export --html index.html", "not a page that occdash wrote"),
        ("fit a.csv --out nothere/../a.csv", "a file that is being read"),
        ("fit a.csv --out nothere/../tests.csv", "not a model"),
        ("compare --plugin mine --out nothere/..", "not a comparison"),
        ("example nothere/..", "not the example"),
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
        assert main(["export", "--atlas", "paper", "--html", "map.html"]) == 0
        assert main(["place", "a.csv", "--atlas", "paper", "--jobs", "1", "--report", "report.html"]) == 0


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
    assert main(["upgrade", str(small_atlas_folder), "--out", "nothere/.."]) == 2
    assert "not an atlas" in capsys.readouterr().err and Path(name).read_text() == '{"mine": 1}'


SAVES = {
    "model": lambda path: occdash.fit("a.csv", detector="gauss").save(path),
    "review": lambda path: occdash.Review("a.csv").save(path),
    "labels": lambda path: occdash.Review("a.csv").write_labels(path),
    "page": lambda path: occdash.show(atlas="paper").save(path),
    "scores": lambda path: occdash.score_file("a.csv", "pump-log.csv", path, detector="gauss"),
}


@pytest.mark.parametrize("kind", SAVES)
def test_in_python_too_a_save_replaces_only_its_own_kind(folder, kind):
    for table in ("a.csv", "tests.csv"):
        with pytest.raises(occdash.InputError, match="Nothing was written"):
            SAVES[kind](table)
        assert Path(table).read_bytes() == PUMP.read_bytes()
    for _ in range(2):
        SAVES[kind]("saved")
    assert Path("saved").stat().st_size > 0


def run(command):
    script = f"set -o pipefail; {sys.executable} -m occdash {command}"
    return subprocess.run(["bash", "-c", script], capture_output=True, text=True)


@posix
@pytest.mark.parametrize("command", ["score --model m a.csv >> a.csv", "find a.csv >> a.csv"])
def test_nothing_is_appended_to_an_input(folder, command):
    done = run(command)
    assert done.returncode == 2 and "a.csv, which is also being read" in done.stderr
    assert Path("a.csv").read_bytes() == PUMP.read_bytes()


def test_score_file_does_not_append_to_its_input(folder):
    with Path("a.csv").open("a") as out, pytest.raises(occdash.InputError, match="also being read"):
        occdash.score_file("pump-log.csv", "a.csv", out, detector="gauss")


@posix
def test_a_summary_on_standard_output_follows_the_rows(folder):
    assert run("score pump-log.csv a.csv --detector gauss --summary /dev/stdout > both.txt").returncode == 0
    rows, summary = Path("both.txt").read_text().split("\n{", 1)
    assert len(rows.splitlines()) - 1 == json.loads("{" + summary)["rows"] == 420


@posix
def test_a_reader_that_stops_early_is_no_failure(folder):
    assert run("find a.csv --top 3 2>&1 | true").returncode == 0


@posix
def test_a_loop_of_links_is_named(folder, capsys):
    Path("loop").symlink_to("loop")
    assert main(["fit", "a.csv", "--out", "loop"]) == 2
    assert capsys.readouterr().err == "occdash: loop: Too many levels of symbolic links.\n"


def test_the_version_is_printed(capsys):
    with pytest.raises(SystemExit) as ending:
        main(["--version"])
    assert (ending.value.code, capsys.readouterr().out) == (0, f"occdash {version('occdash')}\n")
