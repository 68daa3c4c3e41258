"""The commands and their Python twins, as a user calls them."""

import io
import json
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import occdash
from occdash.cli import main

LABELS = ("--label", "species", "--target", "versicolor")


@pytest.fixture(scope="module")
def iris():
    bundled = load_iris(as_frame=True)
    return bundled.data.assign(species=bundled.target_names[bundled.target])


@pytest.fixture
def run(iris, tmp_path, monkeypatch, capsys, small_atlas_folder):
    monkeypatch.chdir(tmp_path)
    iris.to_csv("iris.csv", index=False)

    def run(*words, atlas=small_atlas_folder):
        code = main([*words, *(["--atlas", str(atlas)] if atlas else [])])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return run


def test_place_on_the_default_atlas_finds_the_tables_own_problem(run):
    placed = json.loads(run("place", "iris.csv", *LABELS, "--json", atlas=None).out)
    sizes = [placed[key] for key in ("map", "targets", "targets_used", "outliers", "features", "sample_size")]
    assert sizes == ["all-rows", 50, 50, 100, 4, 12.5]
    assert (len(placed["xy"]), len(placed["xyz"]), len(placed["auc"])) == (2, 3, 26)
    assert placed["auc"].pop("blend") < placed["auc"].pop(placed["advice"]["detector"])
    assert placed["mean_auc"] == pytest.approx(np.mean(list(placed["auc"].values())))
    assert placed["neighbours"][0]["id"] == "iris.iris-versicolor"
    assert placed["region"] and placed["real_neighbours"][0]["distance"] > placed["neighbours"][0]["distance"]


def test_without_a_label_every_row_is_a_target_and_warnings_go_to_standard_error(run):
    result = run("place", "iris.csv", "--drop", "species", "--json")
    placed = json.loads(result.out)
    assert (placed["map"], placed["targets"], placed["mean_auc"]) == ("targets-only", 150, None)
    assert set(placed["auc"].values()) == {None}
    assert all(f"Warning: {warning}" in result.err for warning in placed["warnings"])
    assert "targets-only map" in result.err


def test_place_prints_a_summary_and_writes_a_report(run, tmp_path):
    result = run("place", "iris.csv", *LABELS, "--report", "report.html")
    assert result.out.startswith("50 targets, 100 outliers, 4 features.\n\nWhat kind of problem it is:")
    assert "It lies in the region “easy, many rows per" in result.out
    assert "Blobs" in result.out
    assert "\n  Use " in result.out
    assert "<svg" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_file_a_frame_and_arrays_give_the_same_placement(run, iris, small_atlas):
    from_file = json.loads(run("place", "iris.csv", *LABELS, "--json").out)
    from_frame = occdash.place(iris, label="species", target="versicolor", atlas=small_atlas)
    assert json.loads(json.dumps(from_frame.to_json())) == from_file
    rows, numbers = load_iris(return_X_y=True)
    assert occdash.place(rows, label=numbers, target=1, atlas=small_atlas).xy == from_frame.xy
    assert occdash.place(rows, label=numbers == 1, target=True, atlas=small_atlas).xy == from_frame.xy
    assert occdash.place(rows, label=iris.species, target=["versicolor"], atlas=small_atlas).xy == from_frame.xy


def test_labels_of_the_wrong_length_and_unknown_keywords_are_refused(iris, small_atlas):
    with pytest.raises(occdash.InputError, match="each of the 150 rows"):
        occdash.place(iris, label=[1, 2], target=1, atlas=small_atlas)
    with pytest.raises(TypeError, match="'lable'"):
        occdash.place(iris, lable="species", atlas=small_atlas)


def test_export_as_json_and_as_csv(run):
    exported = json.loads(run("export", "--json", atlas="paper").out)
    assert (len(exported["detectors"]), len(exported["problems"]), list(exported["stress"])) == (19, 91, ["2d", "3d"])
    leukemia = next(problem for problem in exported["problems"] if problem["paper_id"] == 572)
    assert [leukemia[key] for key in ("id", "family", "targets", "features")] == ["leukemia.aml", "leukemia", 25, 3571]
    assert leukemia["auc"]["mcd"] is None
    row = pd.read_csv(io.StringIO(run("export", atlas="paper").out), index_col="id").loc["leukemia.aml"]
    assert [row.x, row.y, row.z3, row["auc:nn"]] == pytest.approx(
        [*leukemia["xy"], leukemia["xyz"][2], leukemia["auc"]["nn"]]
    )
    assert json.loads(run("export", "--json", "--map", "targets-only").out)["map"] == "targets-only"


def test_trace_as_json_and_as_text(run):
    steps = json.loads(run("trace", "iris.csv", *LABELS, "--vary", "mean-shift", "--json", "--jobs", "1").out)["steps"]
    assert [step["value"] for step in steps] == [0.5, 1, 2, 3, 4]
    placed = json.loads(run("place", "iris.csv", *LABELS, "--json").out)
    assert all(steps[1][key] == placed[key] for key in ("xy", "xyz", "mean_auc"))
    text = run("trace", "iris.csv", *LABELS, "--vary", "sample-size", "--values", "50", "3", "--jobs", "1").out
    assert "(dropped out: mcd)" in text


@pytest.mark.parametrize("order", [("iris.csv", "new.csv", *LABELS), ("iris.csv", *LABELS, "new.csv")])
def test_score_adds_a_p_value_and_a_flag(run, iris, small_atlas, order):
    new = iris.iloc[[60, 0]].drop(columns="species")
    new.to_csv("new.csv", index=False)
    scored = pd.read_csv(io.StringIO(run("score", *order, "--detector", "gauss").out))
    assert scored.outlier.tolist() == [0, 1]
    in_python = occdash.score(iris, new, label="species", target="versicolor", detector="gauss", atlas=small_atlas)
    assert in_python.p_values == pytest.approx(scored.p_value)
    assert in_python.frame.index[in_python.flagged].tolist() == [0]


def test_score_without_a_second_table_takes_the_unlabelled_rows(iris, small_atlas):
    partly = iris.assign(species=iris.species.mask(iris.index.isin([3, 55])))
    scores = occdash.score(partly, label="species", target="versicolor", false_alarm=0.03, atlas=small_atlas, jobs=1)
    assert scores.frame.outlier.to_dict() == {3: 1, 55: 0}


def test_a_plugin_is_imported_only_when_asked_for(run, iris, tmp_path, monkeypatch, quick_protocol):
    monkeypatch.setattr("occdash.api.building.WIDE", quick_protocol)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "tables").mkdir()
    for name in ("first", "second"):
        iris.sample(120, random_state=len(name)).to_csv(f"tables/{name}.csv", index=False)
    (tmp_path / "svm_plugin.py").write_text("from sklearn.svm import OneClassSVM\nDETECTORS = {'svm': OneClassSVM()}")
    built = run(
        "build", "tables", "--label", "species", "--each-class", "--plugin", "svm_plugin", "--out", "own", atlas=None
    )
    assert "6 problems and 9 detectors" in built.out
    assert "svm is number" in built.out
    del sys.modules["svm_plugin"]
    assert json.loads(run("place", "iris.csv", *LABELS, "--json", atlas="own").out)["auc"]["svm"] is None
    assert "svm_plugin" not in sys.modules
    assert (
        json.loads(run("place", "iris.csv", *LABELS, "--json", "--plugin", "svm_plugin", atlas="own").out)["auc"]["svm"]
        > 0.9
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["place", "absent.csv"], "absent.csv"),
        (["place", "iris.csv", "--label", "specie", "--target", "setosa"], "Did you mean “species”?"),
        (["place", "iris.csv", "--label", "species"], "versicolor"),
        (["place", "iris.csv", "--atlas", "nowhere"], "no atlas 'nowhere'"),
        (["place", "iris.csv", "--plugin", "no_such_module"], "cannot be imported"),
        (["trace", "iris.csv", "--vary", "label-flip"], "labelled outliers"),
        (["score", "iris.csv", "iris.csv", "--detector", "best"], "no detector 'best'"),
        (["score", "iris.csv", "iris.csv", "--false-alarm", "5"], "between 0 and 1"),
        (["build", "nowhere", "--out", "atlas"], "no folder nowhere"),
        (["build", ".", "--out", "iris.csv"], "is not a folder"),
        (["build", "paper", "--out", "atlas", "--data-dir", "."], "is missing"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(run, words, cause):
    result = run(*words, atlas=None)
    assert (result.code, result.out) == (2, "")
    assert cause in result.err


@pytest.mark.parametrize(("words", "expected"), [([], {}), (["--port", "9"], {"port": 9})])
def test_plain_occdash_serves_on_loopback(monkeypatch, words, expected):
    calls = []
    monkeypatch.setattr("occdash.web.serving.serve", lambda **settings: calls.append(settings))
    assert main(words) == 0
    assert calls == [{"host": "127.0.0.1", "port": 8050, "prefix": "/"} | expected]


def test_placing_imports_nothing_slow_that_it_does_not_need(run, small_atlas_folder, empty_home):
    script = "import sys; from occdash.cli import main; main(); print(*sys.modules, file=sys.stderr)"
    words = ["place", "iris.csv", *LABELS, "--jobs", "1", "--atlas", str(small_atlas_folder)]
    command = [sys.executable, "-c", script, *words]
    fresh, again = (subprocess.run(command, capture_output=True, text=True, check=True).stderr.split() for _ in "12")
    assert "occdash.advice.advising" in fresh
    assert not {"sklearn", "dash", "scipy.stats", "scipy.optimize", "pooch"} & set(fresh)
    assert not {"scipy", "occdash.checks"} & set(again)
