"""A team's tables in one go: their label columns differ, and one of them is broken."""

import io
import json
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import occdash
from occdash.advice import advising
from occdash.api import placing
from occdash.atlas.profiling import Validation
from occdash.cli import main
from occdash.cli.printing import as_json
from occdash.scoring.inputs import to_prepared

LABELS = ["--label", "state", "--label", "fraud", "--target", "ok", "--target", "0"]


def table(seed, shift, label=None, classes=("ok", "bad")):
    rows = np.random.default_rng(seed).normal(size=(60, 3))
    rows[40:] += shift
    frame = pd.DataFrame(rows, columns=["a", "b", "c"])
    return frame.assign(**{label: np.repeat(classes, [40, 20])}) if label else frame


@pytest.fixture
def team(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("team").mkdir()
    table(0, 4, "state").to_csv("team/pumps.csv", index=False)
    shutil.copy("team/pumps.csv", "team/=copy.csv")
    table(1, 0.3, "fraud", (0, 1)).to_csv("team/cards.csv.gz", index=False)
    table(2, 0).to_csv("team/idle.csv", index=False)


@pytest.fixture
def run(team, capsys, small_atlas_folder):
    def run(*words):
        status = main([*words, "--atlas", str(small_atlas_folder), "--jobs", "1"])
        return status, *capsys.readouterr()

    return run


def rows_of(text):
    return pd.read_csv(io.StringIO(text), index_col="name")


def test_each_table_of_a_folder_is_placed_as_it_is_alone(run, small_atlas):
    status, out, err = run("place", "team", *LABELS)
    rows = rows_of(out)
    assert (status, list(rows.columns)) == (0, ["region", "mean_auc", "nearest", "nearest_own"])
    assert list(rows.index) == ["'=copy", "cards", "idle", "pumps"]
    alone = occdash.place("team/cards.csv.gz", label="fraud", target=0, atlas=small_atlas)
    assert rows.loc["cards"].tolist()[:3] == [
        alone.region,
        pytest.approx(alone.mean_auc, abs=1e-6),
        alone.unfolded.neighbours[0].id,
    ]
    assert rows.nearest_own[["pumps", "'=copy"]].tolist() == ["'=copy", "pumps"]
    assert np.isnan(rows.mean_auc["idle"]) and rows.nearest_own["idle"] in rows.index
    assert "idle: no label" in err and "cards: the normal rows have “0” in “fraud”" in err


def test_a_bad_file_is_reported_and_the_rest_are_placed(run):
    Path("noise.csv").write_bytes(bytes(range(256)) * 9)
    status, out, err = run("place", "noise.csv", "team/pumps.csv", *LABELS, "absent.csv", "team/idle.csv")
    assert (status, list(rows_of(out).index)) == (2, ["pumps", "idle"])
    assert "noise.csv is left out. The file is not a table" in err and "absent.csv cannot be opened" in err


def test_a_forgotten_label_does_not_become_a_feature(run):
    status, out, err = run("place", "team", "--label", "state", "--target", "ok")
    assert (status, len(rows_of(out))) == (2, 3)
    assert "It lacks “state”, but “fraud” looks like a label" in err


def test_targets_of_other_tables_do_not_make_every_row_normal(run):
    status, _, err = run("place", "team", *LABELS, "--target", "1")
    assert status == 2 and "Every class of “fraud” is among the targets" in err
    Path("team/cards.toml").write_text('target = 0\nname = "Card payments"')
    status, out, _ = run("place", "team", *LABELS, "--target", "1")
    assert status == 0 and rows_of(out).mean_auc["Card payments"] < 0.8


def test_files_of_one_name_are_told_apart_by_their_paths(run):
    shutil.copy("team/pumps.csv", "pumps.csv")
    documents = json.loads(run("place", "pumps.csv", "team/pumps.csv", *LABELS, "--json")[1])
    assert [(each["name"], each["nearest_own"], each["targets"]) for each in documents] == [
        ("pumps.csv", str(Path("team/pumps.csv")), 40),
        (str(Path("team/pumps.csv")), "pumps.csv", 40),
    ]


def test_one_file_keeps_its_output_and_needs_its_label(run):
    alone = run("place", "team/pumps.csv", "--label", "state", "--target", "ok")
    assert run("place", "team/pumps.csv", *LABELS) == alone and alone[1].startswith("40 targets, 20 outliers")
    assert "There is no column “state”" in run("place", "team/idle.csv", *LABELS)[2]


def test_build_and_cover_take_the_label_that_each_table_has(run, capsys):
    table(3, 2, "state").to_csv("team/fans.csv", index=False)
    covered = json.loads(run("cover", "team", *LABELS, "--json")[1])
    assert len(covered["problems"]) >= 4 and not covered["left_out"]
    atlas = occdash.build("team", label=["state", "fraud"], target=["ok", 0], jobs=1)
    recipes = {entry.id: entry.recipe["choices"] for entry in atlas.entries}
    assert [(recipes[name]["label"], recipes[name]["targets"]) for name in ("pumps", "cards", "idle")] == [
        ("state", ["ok"]),
        ("fraud", ["0"]),
        (None, []),
    ]


def test_advice_is_worked_out_once_and_only_where_it_is_shown(run, small_atlas, empty_home, monkeypatch):
    calls, advise = [], advising.advise
    monkeypatch.setattr(advising, "advise", lambda *args, **more: calls.append(1) or advise(*args, **more))
    run("place", "team", *LABELS)
    assert not calls

    def advice(frame, **choices):
        return occdash.place(frame, label="state", target="ok", atlas=small_atlas, jobs=1, **choices).advice

    frame = table(0, 4, "state").assign(note=[f"visit {n}" for n in range(60)])
    assert advice(frame) == advice(frame.copy()) and len(calls) == 1
    # The detectors see none of these changes, but the advice may.
    advice(frame.rename(columns={"a": "z"}))
    advice(frame.assign(note=frame.note[::-1].tolist()))
    advice(frame, drop="note")
    assert len(calls) == 4


def test_the_next_file_is_under_way_before_one_is_waited_for(run, monkeypatch):
    steps = []
    for name in ("start", "finish"):
        step = getattr(Validation, name)
        monkeypatch.setattr(Validation, name, lambda *args, name=name, step=step: steps.append(name) or step(*args))
    run("place", "team", *LABELS)
    assert steps == ["start", *["start", "finish"] * 3, "finish"]


def test_advice_that_is_begun_early_is_the_same_and_is_not_begun_again(run, small_atlas, empty_home, monkeypatch):
    begun, groundwork = [], advising.Groundwork
    monkeypatch.setattr(advising, "Groundwork", lambda *args: begun.append(1) or groundwork(*args))
    first, again = (json.loads(run("place", "team/pumps.csv", *LABELS, "--json")[1]) for _ in range(2))
    assert first == again and len(begun) == 1
    late = advising.advise(to_prepared("team/pumps.csv", label="state", target="ok"), small_atlas, jobs=1)
    assert first["advice"] == json.loads(as_json(late.to_json()))


def test_a_table_seen_before_gets_the_same_position_without_a_search(small_atlas, empty_home, monkeypatch):
    first = occdash.place(table(2, 0), atlas=small_atlas, jobs=1)
    monkeypatch.setattr(placing, "locate", None)
    again = occdash.place(table(2, 0), atlas=small_atlas, jobs=1)
    assert again.to_json() == first.to_json() and "targets-only map" in again.warnings[0]


def test_a_result_can_be_sent_to_another_process_before_its_advice_is_asked_for(small_atlas, empty_home):
    placed = occdash.place(table(0, 4, "state"), label="state", target="ok", atlas=small_atlas, jobs=1)
    assert pickle.loads(pickle.dumps(placed)).to_json() == placed.to_json()


def test_workers_that_serve_a_whole_folder_give_the_results_of_one_process(team, small_atlas_folder, tmp_path):
    def output(jobs):
        words = ["place", "team", *LABELS, "--atlas", small_atlas_folder, "--jobs", jobs]
        home = os.environ | {"OCCDASH_HOME": str(tmp_path / jobs)}
        return subprocess.run([sys.executable, "-m", "occdash", *words], env=home, capture_output=True, check=True)

    assert output("2").stdout == output("1").stdout
