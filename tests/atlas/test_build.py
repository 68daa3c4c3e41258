"""Users' own atlases, plugins, and the atlas on disk."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pyod.models.knn import KNN
from sklearn.ensemble import IsolationForest
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import occdash
from occdash import InputError
from occdash.api import building
from occdash.atlas.files import save_atlas
from occdash.atlas.sources import distinct_ids, folder_tables, problem_of
from occdash.tables.manifest import Manifest

LABELS = {"label": "state", "target": "ok"}


def table(seed, classes=("ok", "worn")):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(20 * len(classes), 2 + seed % 4)) + 2 * np.repeat(range(len(classes)), 20)[:, None]
    return pd.DataFrame(rows).add_prefix("sensor ").assign(state=np.repeat(classes, 20))


@pytest.fixture
def folder(tmp_path, monkeypatch, quick_protocol):
    monkeypatch.setattr(building, "WIDE", quick_protocol)
    (tmp_path / "plant").mkdir()
    for seed in range(5):
        table(seed).to_csv(tmp_path / "plant" / f"Pump {seed}.csv", index=False)
    return tmp_path / "plant"


def build(source, out=None, **settings):
    lines = []
    atlas = occdash.build(source, out, jobs=1, report=lines.append, **(LABELS | settings))
    return atlas, [line.partition("] ")[2] for line in lines]


def test_a_folder_becomes_an_atlas_that_opens_whole(folder, tmp_path):
    built, _ = build(folder, tmp_path / "atlas")
    opened = occdash.load_atlas(tmp_path / "atlas")
    assert [(entry.id, entry.name) for entry in opened.entries] == [(f"pump-{n}", f"Pump {n}") for n in range(5)]
    assert occdash.export(opened).to_json() == occdash.export(built).to_json()
    assert opened.fingerprint == built.fingerprint
    assert problem_of(opened.entries[1], folder).targets == pytest.approx(table(1).iloc[:20, :-1].to_numpy())
    placed = occdash.place(folder / "Pump 3.csv", atlas=tmp_path / "atlas", **LABELS)
    assert (placed.neighbours[0].id, placed.neighbours[0].distance) == ("pump-3", 0)


def test_adding_a_table_computes_only_that_table(folder, empty_home):
    build(folder)
    table(9).to_csv(folder / "fan.csv.gz", index=False)
    assert [line for line in build(folder)[1] if "cache" not in line] == ["fan: fitted all detectors"]


def test_a_manifest_overrides_the_options_for_its_table(folder):
    table(7, ("a", "b", "c")).rename(columns={"state": "grade"}).to_csv(folder / "grades.csv", index=False)
    (folder / "grades.toml").write_text('label = "grade"\neach_class = true\nname = "Steel"\ndrop = "sensor 0"')
    table(8).drop(columns="state").to_csv(folder / "idle.csv", index=False)
    (folder / "idle.toml").write_text('label = ""\nfamily = "pump-0"')
    atlas, _ = build(folder)
    steel, idle = atlas.by_id["grades.b"], atlas.by_id["idle"]
    assert (steel.name, steel.family, steel.profile.outliers, steel.profile.features) == ("Steel, b", "grades", 40, 4)
    assert (idle.family, idle.profile.targets) == ("pump-0", 40)
    assert [len(found.entries) for found in atlas.maps.values()] == [8, 8, 9]


@pytest.mark.parametrize(
    ("text", "message"), [("lable = 'x'", "unknown key 'lable'"), ("label = 3", "type str"), ("=", "TOML")]
)
def test_a_bad_manifest_is_named(folder, text, message):
    (folder / "Pump 1.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        build(folder)


def test_no_table_is_dropped_silently(folder, tmp_path):
    (folder / "empty.csv").touch()
    table(0).iloc[15:].to_csv(folder / "short.csv", index=False)
    build(folder, tmp_path / "atlas")
    left_out = occdash.load_atlas(tmp_path / "atlas").left_out
    assert list(left_out) == ["empty", "short"]
    assert "empty" in left_out["empty"]
    assert "10" in left_out["short"]


def test_too_few_problems_are_a_clear_error(folder, tmp_path):
    (folder / "Pump 0.csv").write_text("")
    with pytest.raises(InputError, match=r"at least 5 problems, and there are 4\.\n  pump-0: "):
        build(folder, tmp_path / "atlas")
    assert not (tmp_path / "atlas").exists()


def test_tables_without_labels_give_the_targets_only_map_alone(folder):
    atlas = occdash.build({f"line {seed}": table(seed).iloc[:, :-1] for seed in range(5)}, jobs=1)
    assert occdash.export(atlas).to_json()["map"] == "targets-only"
    assert (
        "too few problems with outliers" in occdash.place(table(6), atlas=atlas, jobs=1, **LABELS).placement.warnings[0]
    )


def test_ids_are_safe_in_a_link_and_distinct():
    names = ["A, b", "a b", "a-b-2", "-1", "1", "11+", "../..", "Größe"]
    assert list(distinct_ids(names)) == ["a-b", "a-b-2", "a-b-2-2", "minus-1", "1", "11-plus", "unnamed", "grösse"]


def test_plugins_of_both_libraries_score_the_right_way_round_and_only_they_are_fitted(folder, tmp_path, empty_home):
    build(folder)
    plugins = {
        "pyod_nn": KNN(n_neighbors=1),
        "piped": make_pipeline(StandardScaler(), KNN()),
        "their_lof": LocalOutlierFactor(5, novelty=True),
    }
    atlas, lines = build(folder, tmp_path / "atlas", plugins=plugins)
    assert lines[0] == "pump-0: fitted pyod_nn, piped, their_lof"
    for entry in atlas.entries:
        aucs = entry.profile.auc_by_detector
        assert aucs["pyod_nn"] == aucs["nn"]
        assert min(aucs["piped"], aucs["their_lof"]) > 0.7
    assert "pyod_nn is number" in building.atlas_as_text(atlas)

    stored = json.loads((tmp_path / "atlas" / "atlas.json").read_text())["protocol"]["detectors"][-3]
    assert (stored["params"]["class"], stored["params"]["params"]["n_neighbors"]) == ("pyod.models.knn.KNN", 1)
    without = occdash.place(table(6), atlas=tmp_path / "atlas", jobs=1, **LABELS)
    assert without.auc["pyod_nn"] is None
    assert any("without the atlas's plugins" in warning for warning in without.warnings)
    assert occdash.place(table(6), atlas=tmp_path / "atlas", plugins=plugins, jobs=1, **LABELS).auc["pyod_nn"] > 0.7
    with pytest.raises(InputError, match="pyod_nn differs"):
        occdash.place(table(7), atlas=tmp_path / "atlas", plugins={"pyod_nn": KNN(n_neighbors=2)}, **LABELS)


@pytest.mark.parametrize(
    ("plugins", "message"),
    [
        ({"nn": KNN()}, "cannot be named"),
        ({"mine": IsolationForest}, "an instance"),
        ({"mine": LocalOutlierFactor()}, "novelty"),
    ],
)
def test_an_unusable_plugin_is_refused(folder, plugins, message):
    with pytest.raises(InputError, match=message):
        build(folder, plugins=plugins)


def test_a_newer_format_is_refused_and_left_untouched(small_atlas_folder, small_atlas, tmp_path):
    index = shutil.copytree(small_atlas_folder, tmp_path / "atlas") / "atlas.json"
    index.write_text(newer := '{"format": 99}')
    for action in (occdash.load_atlas, lambda folder: save_atlas(small_atlas, folder)):
        with pytest.raises(InputError, match="newer occdash"):
            action(index.parent)
    assert index.read_text() == newer


@pytest.mark.parametrize("name", ["atlas.json", "arrays.npz"])
def test_a_damaged_atlas_is_named(small_atlas_folder, tmp_path, name):
    path = shutil.copytree(small_atlas_folder, tmp_path / "atlas") / name
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(InputError, match="damaged"):
        occdash.load_atlas(path.parent)


def test_a_table_with_blanks_is_read_again_as_its_atlas_read_it(tmp_path, blobs):
    rows = pd.DataFrame(blobs().targets).add_prefix("x")
    rows.iloc[:5, 0] = np.nan
    rows.to_csv(tmp_path / "gaps.csv", index=False)
    [[candidate]] = (read() for read in folder_tables(tmp_path, Manifest()))
    assert len(candidate.make().targets) == len(problem_of(candidate.identity, tmp_path).targets) == 40
    of_the_first_release = replace(candidate.identity, keeps_blanks=False)
    assert len(problem_of(of_the_first_release, tmp_path).targets) == 35
