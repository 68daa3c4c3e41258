"""`cover`, and the ways to name a suite."""

import json
from dataclasses import replace

import numpy as np
import pytest
from distributed import LocalCluster

import occdash
from occdash import InputError, paths
from occdash.atlas.suites import named
from occdash.cli import main
from occdash.detectors import make

IDS = ["blobs-1", "blobs-6", "blobs-11"]


@pytest.fixture
def folder(tmp_path, blobs, labelled):
    (folder := tmp_path / "mine").mkdir()
    for number in range(3):
        problem = blobs(seed=50 + number, shift=1 + number)
        labelled(problem.targets, problem.outliers).to_csv(folder / f"blobs-{number}.csv", index=False)
    return folder


def test_the_whole_atlas_covers_itself(small_atlas):
    covered = occdash.cover(list(small_atlas.by_id), small_atlas)
    assert (covered.nearby, covered.missed, covered.agreement, covered.auc_gap) == (pytest.approx(1), (), 1, 0)


def test_the_figures_follow_from_the_distances_and_the_leaderboards(small_atlas):
    covered, atlas_map = occdash.cover(IDS, small_atlas), small_atlas.main_map
    near = atlas_map.distances[[atlas_map.index[key] for key in IDS]].min(axis=0) <= atlas_map.remote_distance
    assert covered.nearby == pytest.approx(near.mean())  # its families are of one size
    held = {atlas_map.region_by_id[key].name for key in IDS}
    assert set(covered.missed) == {region.name for region in atlas_map.regions} - held != set()
    own, whole = (occdash.leaderboard(part) for part in (covered.suite.entries, small_atlas.entries))
    assert [one.detector for one in covered.ranking] == [one.detector for one in own]
    assert all(whole[one.atlas_place - 1].detector == one.detector for one in covered.ranking)
    assert "50% of the atlas has fewer than 80 normal rows, but none" in str(occdash.cover(IDS[1:], small_atlas))


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(IDS).encode(),
        "\r\n".join(IDS).encode("utf-16"),
        f"# ours\n{IDS[0]}  # the first\n\n{IDS[1]}, {IDS[2]}\n{IDS[0]}\n".encode("utf-8-sig"),
        "\n".join(["name,id", *(f'"a, b",{key}' for key in IDS)]).encode(),
        json.dumps({"ids": IDS}).encode(),
        json.dumps(IDS).encode(),
    ],
)
def test_a_file_of_ids_as_people_save_it(content, small_atlas, tmp_path):
    (path := tmp_path / "suite.txt").write_bytes(content)
    assert occdash.cover(path, small_atlas).suite.ids == occdash.cover(str(path), small_atlas).suite.ids == IDS


def test_ids_may_be_joined_by_commas(small_atlas):
    assert occdash.cover(",".join(IDS * 40), small_atlas).suite.ids == IDS


@pytest.mark.parametrize(
    ("word", "suggested"), [("iris.setosa", "iris.iris-setosa"), ("Sonar", "sonar."), ("adbnch", "“adbench”")]
)
def test_an_unknown_id_suggests_the_nearest(word, suggested):
    with pytest.raises(InputError, match=f"Did you mean .*{suggested}"):
        occdash.cover(word, "paper")


def test_what_is_no_suite_is_refused(small_atlas, tmp_path):
    with pytest.raises(InputError, match="holds no table"):
        occdash.cover(tmp_path, small_atlas)
    (path := tmp_path / "table.npz").write_bytes(b"PK\x03\x04\xff\xfe\x80")
    with pytest.raises(InputError, match="not a list of ids"):
        occdash.cover(path, small_atlas)
    with pytest.raises(InputError, match="no problem"):
        occdash.cover([], small_atlas)
    with pytest.raises(InputError, match="on the atlas small, not paper"):
        occdash.cover(occdash.pick(2, small_atlas), "paper")


def test_a_folder_lies_where_place_puts_its_tables_and_resumes(folder, small_atlas, empty_home):
    (folder / "tiny.csv").write_text("x,label\n1,ok\n2,bad\n")
    lines = []
    for _ in range(2):
        covered = occdash.cover(folder, small_atlas, label="label", target="ok", jobs=1, report=lines.append)
    assert [sum(words in line for line in lines) for words in ("fitted all", "from the cache")] == [3, 3]
    assert covered.suite.ids == [f"mine/blobs-{number}" for number in range(3)]
    assert covered.warnings[0].startswith("Left out mine/tiny")
    placed = occdash.place(folder / "blobs-2.csv", label="label", target="ok", atlas=small_atlas, jobs=1)
    assert covered.to_json()["problems"][2]["xy"] == pytest.approx(placed.xy)


def test_a_folder_without_labels_lies_on_the_targets_only_map(folder, small_atlas_folder, capsys):
    assert main(["cover", str(folder), "--atlas", str(small_atlas_folder), "--drop=label", "--jobs=1", "--json"]) == 0
    printed = capsys.readouterr()
    found = json.loads(printed.out)
    assert (found["map"], found["ranking"]) == ("targets-only", []) and "--label" in printed.err


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_folder_is_placed_on_a_cluster(folder, small_atlas, empty_home, tmp_path):
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path, "silence_logs": 50}
    with LocalCluster(n_workers=1, processes=False, protocol="tcp", **settings) as cluster:
        covered = occdash.cover(folder, small_atlas, label="label", target="ok", scheduler=cluster.scheduler_address)
        assert cluster.scheduler.n_tasks > 0
    assert len(covered.suite) == 3


def test_own_tables_can_be_compared_on_and_an_edit_is_noticed(folder, small_atlas, blobs, labelled):
    for seed in (60, 61):
        problem = blobs(seed=seed, shift=1)
        labelled(problem.targets, problem.outliers).to_csv(folder / "blobs-0.csv", index=False)
        suite = occdash.cover(folder, small_atlas, label="label", target="ok", jobs=1).suite
        compared = occdash.compare({"my_nn": make("nn")}, problems=suite, jobs=1)
        assert compared.aucs["my_nn"].equals(compared.aucs["nn"])
    assert compared.coverage.headline in compared.to_html() and "mine/blobs-0" in compared.to_html()
    assert sum(region.problems for region in compared.regions) == 3


def test_the_named_suites_are_shipped_up_to_date(tmp_path):
    """The data folder is empty, so nothing can be fitted."""
    wide = occdash.load_atlas("wide")
    for suite, size in (("adbench", 43), ("paper", 91)):
        entries = occdash.cover(suite, wide, data_dir=tmp_path).suite.entries
        assert len(entries) == size and all(entry.portrait for entry in entries)
    assert wide.fingerprint in (paths.shipped("precomputed") / "suites" / "adbench.wide.json").read_text()


def test_stored_profiles_are_located_again_on_another_atlas_of_their_protocol():
    wide = occdash.load_atlas("wide")
    turned = replace(wide, maps={"all-rows": replace(wide.map(), xy=-wide.map().xy, xyz=-wide.map().xyz)})
    here, there = (named.known("adbench", atlas)["adbench.wine"].placement.position.xy for atlas in (wide, turned))
    assert np.negative(there) == pytest.approx(here, abs=1e-4)
