"""A model as a file, and as a nightly job uses it."""

import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import IsolationForest

import occdash
from occdash import checks
from occdash.checks.table.blank import Blank
from occdash.cli import main
from occdash.detectors.registry import DETECTORS


@pytest.fixture
def saved(pumps, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pumps(200).to_csv("pumps.csv", index=False)
    pumps(20, seed=1).assign(vibration=[9] + [2, 2.1] * 9 + [2]).to_csv("new.csv", index=False)
    assert main(["fit", "pumps.csv", "--out", "pumps.model"]) == 0
    return Path("pumps.model")


def rewritten(path, **changes):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["model.json"] = json.dumps(json.loads(members["model.json"]) | changes)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("detector", [*DETECTORS, "nn+ecod"])
def test_a_loaded_model_gives_the_same_verdicts(detector, pumps, tmp_path):
    rows = pumps(80).assign(state=["ok"] * 74 + ["bad"] * 6).drop(columns="site" if detector == "mcd" else [])
    rows.loc[:5, "temp"] = -9999
    model, new = occdash.fit(rows, label="state", target="ok", detector=detector), pumps(30, seed=1)
    model.save(tmp_path / "model")
    loaded = occdash.load_model(tmp_path / "model")
    assert loaded.score(new, 0.3).frame.equals(model.score(new, 0.3).frame)
    assert (loaded.detector, loaded.warnings, loaded.columns) == (detector, model.warnings, model.columns)


def test_the_file_is_small_and_holds_how_to_read(normal, cases, tmp_path):
    occdash.fit(normal(500, 40)).save(tmp_path / "model")
    assert (tmp_path / "model").stat().st_size < 200_000
    occdash.fit("comma.csv").save(tmp_path / "model")
    assert not occdash.load_model(tmp_path / "model").score("comma_new.csv").flagged.any()


def test_a_damaged_file_gets_a_clear_error(saved):
    whole = saved.read_bytes()
    for content in (b"", whole[:-30], whole[:900] + b"x" * 9 + whole[909:], pickle.dumps({}), b"a,b\n1,2\n"):
        saved.write_bytes(content)
        with pytest.raises(occdash.InputError, match="damaged, or is not a model"):
            occdash.load_model(saved)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"format": 4}, "newer occdash"),
        ({"detector": {"name": "mine"}}, "plugin"),
        *(({key: value}, "damaged") for key in ("encoder", "scorers", "structure", "reading") for value in ([], 7)),
        ({"fillers": [[99, 1]]}, "damaged"),
        ({"missing": 3, "scaling": "none?"}, "damaged"),
    ],
)
def test_a_file_that_we_cannot_honour_says_why(changes, words, saved):
    with pytest.raises(occdash.InputError, match=words):
        occdash.load_model(rewritten(saved, **changes))


def test_a_model_of_other_detectors_says_so(saved):
    assert "Another version" in occdash.load_model(rewritten(saved, revision=0)).warnings[-1]


def test_a_model_opens_after_a_check_was_added(saved, monkeypatch):
    before = occdash.load_model(saved).score("new.csv")
    monkeypatch.setattr(checks, "CHECKS", (type("Added", (Blank,), {"name": "added"}), *checks.CHECKS))
    after = occdash.load_model(saved).score("new.csv")
    assert after.flagged.tolist() == before.flagged.tolist() and "calibrated again" in " ".join(after.warnings)


def test_a_model_with_a_plugin_scores_but_is_not_saved(normal, tmp_path):
    model = occdash.fit(normal(50), detector="mine", plugins={"mine": IsolationForest(n_estimators=9)})
    assert model.score([[0, 0, 0], [9, 9, 9]]).flagged.tolist() == [False, True]
    with pytest.raises(occdash.InputError, match="plugin mine cannot be saved"):
        model.save(tmp_path / "model")
    assert list(tmp_path.iterdir()) == []


def test_a_failed_run_leaves_the_old_model_whole(saved, monkeypatch, capsys):
    def fill_the_disk(file, **arrays):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    before = saved.read_bytes(), sorted(Path().iterdir())
    monkeypatch.setattr(np, "savez_compressed", fill_the_disk)
    assert main(["fit", "new.csv", "--out", str(saved)]) == 2
    assert (saved.read_bytes(), sorted(Path().iterdir())) == before
    assert "no space left" in capsys.readouterr().err


def test_the_command_gives_what_scoring_directly_gives(saved, capsys):
    outputs = []
    for words in (["pumps.csv", "new.csv"], ["--model", "pumps.model", "new.csv"]):
        assert main(["score", *words]) == 0
        outputs.append(capsys.readouterr().out)
    assert outputs[0] == outputs[1] and outputs[0].count("\n") == 21


def test_a_nightly_job_gets_one_table_a_summary_and_an_exit_code(saved, capsys):
    pd.read_csv("new.csv").iloc[:3, ::-1].assign(extra=1).to_csv("other.csv", index=False)
    words = ["score", "--model", "pumps.model", "new.csv", "--false-alarm", "0.01", "other.csv"]
    assert main([*words, "--summary", "night.json", "--fail-on-flagged"]) == 3
    rows, summary = pd.read_csv(io.StringIO(capsys.readouterr().out)), json.loads(Path("night.json").read_text())
    assert rows["file"].tolist() == ["new.csv"] * 20 + ["other.csv"] * 3
    assert rows.iloc[20:, :-1].reset_index(drop=True).equals(rows.iloc[:3, :-1])
    assert (summary["rows"], summary["flagged"]) == (23, rows["outlier"].sum())
    assert "lacks “extra”" in summary["files"][1]["warnings"][0]
    assert main(words) == 0


def test_a_check_that_did_not_happen_never_looks_like_a_pass(saved, capsys, monkeypatch):
    words = ["score", "--model", "pumps.model", "--fail-on-flagged"]
    assert main([*words, "new.csv", "--false-alarm", "1e-6"]) == 3
    pd.read_csv("new.csv").map(lambda cell: None).assign(note="x").to_csv("blank.csv", index=False)
    assert main([*words, "blank.csv"]) == 2 and "No row of blank.csv could be checked" in capsys.readouterr().err
    assert main(["score", "--model", "pumps.model", "new.csv", "--fail-on-episode"]) == 2

    def closed(*arguments, **settings):
        raise BrokenPipeError

    monkeypatch.setattr("occdash.api.batches.write_chunk", closed)
    assert (main([*words, "new.csv"]), main([*words[:-1], "new.csv"])) == (141, 0)


def test_a_file_that_fails_is_named_and_a_saved_choice_cannot_be_given_again(saved, capsys):
    Path("bad.csv").write_text("a,b\n1,2\n")
    assert main(["score", "--model", "pumps.model", "new.csv", "bad.csv"]) == 2
    assert "bad.csv: The new rows lack" in capsys.readouterr().err
    with pytest.raises(SystemExit):
        main(["score", "--model", "pumps.model", "new.csv", "--drop", "temp"])
    assert "--drop belongs to `occdash fit`" in capsys.readouterr().err


def test_in_a_notebook_users_text_stays_text(normal, small_atlas):
    rows = pd.DataFrame(normal(30, 2), columns=["<b>x", "y"]).assign(**{"<i>id": range(30)})
    model = occdash.fit(rows)
    for shown in (model, model.score(rows + 9), occdash.place(rows, atlas=small_atlas, jobs=1)):
        html = shown._repr_html_()
        assert "&lt;i&gt;id" in html and "<i>" not in html and "<b>" not in html


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_on_a_terminal_and_stays_out_of_a_log(terminal, saved, capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    assert main(["score", "--model", str(saved), "new.csv"]) == 0
    said = capsys.readouterr()
    assert ("20 rows scored" in said.err) == terminal
    assert "rows scored" not in said.out
