"""Several uploads on one map."""

from dataclasses import replace

import pytest

from occdash.jobs.state import JobState
from occdash.web.map.exports import export
from occdash.web.map.panels.own_tables import own_tables
from occdash.web.map.panels.problem import details
from occdash.web.map.saved.contents import only_drawn
from occdash.web.server.workspace import UploadView


@pytest.fixture(scope="module")
def team(upload_of):
    first = upload_of("=a.csv")
    copy = replace(first, id="u" + "c" * 31, name="copy.csv")
    return [first, upload_of("b.csv", number=2), copy, upload_of("idle.csv", outliers=0, number=3)]


@pytest.fixture
def scene(scene_of, small_atlas, team):
    return scene_of(small_atlas, team, map="unfolded")


def test_an_exact_copy_is_the_nearest_problem_of_an_upload(scene, team, select):
    chosen = scene.with_view(select=(team[0].id,))
    assert chosen.nearest_ids[0] == team[2].id and team[3].id not in chosen.nearest_ids
    assert select(details(chosen), ".strip .tile")[0]["title"] == "copy.csv"
    assert not {*chosen.with_view(real=True).nearest_ids} & {*scene.uploads}


def test_the_table_has_every_upload_and_its_line_of_csv(scene, team, select, words):
    rows = select(own_tables(scene), "tbody tr")
    assert [row["data-by-nearest-own"] for row in rows[:3:2]] == ["copy.csv", "=a.csv"]
    nearest = team[0].placement.main_position.neighbours[0].id
    assert rows[0]["data-line"].startswith("'=a.csv,") and rows[0]["data-line"].endswith(f",{nearest},copy.csv,\n")
    assert len(rows) == 4 and "Too few outliers for this map: “idle.csv”" in words(own_tables(scene))


def test_one_bar_counts_all_and_cancels_the_running_one_last(scene_of, small_atlas, team, select, words):
    jobs = [
        JobState("running", "running", "Fold 5 of 10", 0.5, cancellable=True),
        JobState("waiting", "queued", place=1, cancellable=True),
        JobState("failed", "failed", "Too many detectors failed."),
    ]
    uploads = [team[0], *(UploadView(f"u{number}", f"{job.id}.csv", job) for number, job in enumerate(jobs))]
    panel = own_tables(scene_of(small_atlas, uploads))
    assert [(bar["value"], bar["max"]) for bar in select(panel, "progress")] == [("2.500", "4")]
    assert select(panel, "[data-verb=cancel]")[0]["data-jobs"] == "waiting,running"
    assert "1 of 4 placed. running.csv: Fold 5 of 10" in words(panel)
    assert "failed.csv is not placed. Too many detectors failed." in words(panel)


@pytest.mark.parametrize("what", ["selection", "table"])
def test_no_csv_holds_an_uploads_id(scene, what):
    text = export(scene.with_view(select=tuple(scene.uploads)), {"format": what})["text"]
    assert "table-2,b.csv" in text and not any(upload_id in text for upload_id in scene.uploads)


def test_a_saved_page_holds_an_undrawn_upload_only_while_the_table_shows_it(scene, team):
    assert [upload.name for upload in only_drawn(scene).uploads.values()] == [upload.name for upload in team]
    assert len(only_drawn(scene.with_view(select=(team[0].id,))).uploads) == 3


def test_only_mine_fades_every_problem(scene, draw):
    marks = draw(scene.with_view(only_mine=True))
    assert (len(marks["dimmed"]), len(marks["problem"]), len(marks["upload"])) == (12, 0, 3)
