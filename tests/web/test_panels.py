import io
import re
from base64 import b64decode
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import occdash
from occdash.atlas.assemble import assemble
from occdash.atlas.atlas import Entry, Identity
from occdash.atlas.placement import place
from occdash.atlas.profiling import profile_problem
from occdash.atlas.summary import detector_assumes, leaderboard, pair_gaps
from occdash.atlas.trace import run_trace, shipped_traces
from occdash.jobs.state import JobState
from occdash.tables.export import to_csv
from occdash.web import formatting
from occdash.web.map.charts import trace_chart
from occdash.web.map.exports import distances_frame, problems_frame
from occdash.web.map.panels import legend, problem
from occdash.web.map.panels.about import about
from occdash.web.map.panels.comparison import comparison
from occdash.web.map.panels.detector import one_detector
from occdash.web.map.panels.detectors import detectors
from occdash.web.map.panels.filters import filters
from occdash.web.map.panels.header import findable
from occdash.web.map.panels.regions import one_region
from occdash.web.map.panels.selection import selection
from occdash.web.map.panels.table import table_rows
from occdash.web.map.panels.welcome import welcome
from occdash.web.map.panels.what_if import what_if
from occdash.web.map.rows import sorted_rows
from occdash.web.map.view import COLOURS
from occdash.web.server.workspace import RunningTrace
from occdash.web.viewer.cards import entry_card

DIGIT, IRIS = "nist16.0", "iris.iris-setosa"


@pytest.fixture
def ranked(select):
    return lambda parts: [name.text for name in select(parts, "button.rank > :first-child")]


def test_a_problem_ranks_its_detectors_and_gives_the_reason_for_each_failure(paper, words, ranked):
    profile = paper.by_id[DIGIT].profile
    shown = problem.detector_aucs(profile)
    aucs = [profile.auc_by_detector[name] for name in ranked(shown)]
    assert aucs == sorted(aucs, reverse=True)
    assert len(aucs) == len(profile.detectors) - len(profile.failures)
    assert f"mcd failed. {profile.failures['mcd']}" in words(shown)
    assert f"gauss {profile.auc[0]:.3f} ±{profile.auc_spread[0]:.2f}" in words(shown)


def test_a_problem_shows_its_full_and_used_sizes_its_credit_and_d(scene_of, paper, words, select):
    scene, entry = scene_of(), paper.by_id[DIGIT]
    [subject] = scene.subjects([DIGIT])
    assert "Outliers 1,800 1,000 used" in words(problem.overview_of(scene, subject))
    assert entry.credit in words(problem.source(entry, paper))
    [chart] = select(problem.nearest(scene, subject), "[data-percents]")
    below = entry.profile.disagreement_matrix("all-rows", False)[np.tril_indices(len(paper.detectors), -1)]
    assert list(b64decode(chart["data-percents"])) == pytest.approx(np.nan_to_num(100 * below, nan=255), abs=0.51)


def test_only_a_web_address_becomes_a_link(small_atlas, select):
    entry = small_atlas.entries[0]
    assert select(problem.source(replace(entry, url="https://example.org/a.csv"), small_atlas), "a")
    assert not select(problem.source(replace(entry, url="javascript:alert(1)"), small_atlas), "a")


def test_an_upload_without_outliers_gets_no_auc_and_is_sent_to_the_other_map(
    scene_of, small_atlas, upload_of, words, ranked
):
    upload = upload_of(outliers=0)
    scene = scene_of(small_atlas, [upload])
    [subject] = scene.subjects([upload.id])
    assert "AUC" not in problem.figures_of(subject.profile).keys() | set(
        words(problem.overview_of(scene, subject)).split()
    )
    assert "targets-only map" in words(problem.overview_of(scene, subject))
    assert not ranked(problem.detector_aucs(subject.profile))
    assert words(what_if(scene, subject.id)).count("needs outliers") == 2
    assert "targets-only map" in words(comparison(scene.with_view(select=(upload.id,), compare="blobs-1")))


def test_a_comparison_gives_g_and_the_pairs_that_account_for_most_of_it(scene_of, paper, words):
    scene, atlas_map = scene_of(), paper.map()
    one, other = scene.subjects([IRIS, DIGIT])
    text, first = (
        words(comparison(scene.with_view(select=(IRIS,), compare=DIGIT))),
        pair_gaps(atlas_map, one.profile, other.profile)[0],
    )
    assert "among the most alike 6% of all pairs" in text and "What they share" in text
    assert f"Share of G {first.first} and {first.second} {first.on_one:.0%} {first.on_other:.0%}" in text


def test_a_selection_ranks_detectors_on_its_own_problems(scene_of, paper, ranked):
    genes = [entry for entry in paper.entries if entry.domain == "gene expression"]
    shown = ranked(selection(scene_of(select=tuple(entry.id for entry in genes))))
    assert shown == [standing.detector for standing in leaderboard(genes)] != ranked(detectors(scene_of()))[5:]


def test_a_detector_says_what_it_assumes_and_which_others_are_like_it(scene_of, words, ranked):
    shown = one_detector(scene_of(detector="nn"))
    assert detector_assumes("nn") in words(shown)
    assert "mst" in ranked(shown)[:3]  # its tree's edges join nearest neighbours


def test_the_targets_only_map_does_not_speak_of_overlap_as_a_direction(scene_of, words):
    assert "Class overlap." in words(welcome(scene_of()))
    assert "Class overlap." not in words(welcome(scene_of(map="targets-only")))
    assert "nothing of class overlap" in words(legend.caption(scene_of(map="targets-only")))


def test_an_atlas_with_no_outliers_at_all_has_every_panel_and_colour(scene_of, draw, small_atlas, blobs, words):
    protocol = small_atlas.protocol
    entries = [
        Entry.of(Identity(f"p{seed}", f"P {seed}", "one"), profile_problem(blobs(20, 0, seed=seed), protocol, jobs=1))
        for seed in range(5)
    ]
    atlas = assemble("own", protocol, entries, small_atlas.probe, {"tiny": "It has 4 targets."})
    scene = scene_of(atlas, map="targets-only", select=("p0", "p1"), others=True)
    for panel in (detectors(scene), selection(scene), welcome(scene)):
        assert "cannot be ranked" in words(panel)
    assert "Rank" not in words(one_detector(scene.with_view(detector="nn")))
    assert "Mean AUC" not in words(filters(scene))
    assert "tiny : It has 4 targets." in words(about(scene))
    assert "no other family" in words(problem.nearest(scene, *scene.subjects(["p0"])))
    for colour in (*COLOURS, "auc:nn", "shortfall:nn"):
        marks = draw(scene_of(atlas, map="targets-only", colour=colour))
        assert len(marks["missing"]) == (0 if colour in ("sample_size", "features", "domain") else 5)


def test_a_running_trace_shows_its_steps_so_far_its_verdict_and_who_dropped_out(
    scene_of, small_atlas, blobs, words, select
):
    _, half, whole = run_trace(blobs(), small_atlas, "sample-size", values=(40, 20, 6), jobs=1)

    def shown(trace, job):
        scene = scene_of(small_atlas, traces={"blobs-2:sample-size": RunningTrace(trace, job)})
        return what_if(scene, "blobs-2")

    running = shown(half, JobState("j", "running", "Step 3 of 3", cancellable=True))
    means = [dot.text for dot in select(running, "circle title") if dot.text.startswith("mean")]
    assert means == [f"mean AUC {formatting.auc(step.mean_auc)} at {step.value:g}" for step in half.steps]
    assert "Step 3 of 3 Cancel" in words(running)
    assert whole.verdict in words(shown(whole, JobState("j", "done")))
    assert "At 6 normal rows, mcd" in words(shown(whole, JobState("j", "done")))


def test_the_table_lists_uploads_and_then_what_passes_the_filters(scene_of, small_atlas, upload_of):
    rows = table_rows(scene_of(small_atlas, [upload_of()], features=(30, 30)))
    assert [row["name"] for row in rows] == ["mine.csv", "Blobs 3", "Blobs 7", "Blobs 11"]


def test_exports_carry_names_and_a_formula_stays_text(scene_of, renamed, upload_of):
    upload = upload_of("=1+1", outliers=0)
    scene = scene_of(renamed(name="@SUM(A1)"), [upload])
    table = pd.read_csv(io.StringIO(to_csv(problems_frame(scene, [upload.id, "blobs-0"]))))
    assert table["name"].tolist() == ["'=1+1", "'@SUM(A1)"]
    assert np.isnan(table["x"][0])
    assert table.loc[1, ["x", "y"]].tolist() == pytest.approx(scene.map.xy[0])
    distances = pd.read_csv(io.StringIO(to_csv(distances_frame(scene))), index_col="id")
    assert distances.pop("name").iloc[0] == "'@SUM(A1)"
    assert distances.index.tolist() == distances.columns.tolist() == list(scene.map.index)
    assert distances.to_numpy() == pytest.approx(scene.map.distances, abs=1e-6)


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.00007, "0.00007"), (0.784, "0.78"), (10, "10"), (12.54, "12.5"), (99.99, "100"), (1e4, "10,000")],
)
def test_numbers_are_short_and_have_no_exponent(value, text):
    assert formatting.number(value) == text


def test_a_regions_panel_has_its_traits_its_best_and_worst_detectors_and_examples(scene_of, paper, words, ranked):
    region = paper.map().region_by_id[IRIS]
    entries = [paper.map().entries[row] for row in region.rows]
    scene = scene_of(region=region.id)
    shown, board = one_region(scene), [standing.detector for standing in leaderboard(entries)]
    assert ranked(shown) == board[:4] + board[-4:]
    assert "a mean AUC of 0.9 or more and a sample size of 10 or more" in words(shown)
    assert entries[0].name in words(shown)
    assert {entry.id for entry in scene.matching_entries} == {entry.id for entry in entries}


def test_an_upload_is_told_its_region(scene_of, small_atlas, blobs, upload_of, words):
    copy = replace(upload_of(), placement=place(blobs(40, 30, features=12, shift=5, seed=2), small_atlas, jobs=1))
    scene = scene_of(small_atlas, [copy])
    told = words(problem.overview_of(scene, *scene.subjects([copy.id])))
    assert f"in the region {small_atlas.map().region_by_id['blobs-2'].name}" in told


def test_the_leaderboard_gives_real_anomalies_separately(scene_of, small_atlas, words, ranked):
    shown = detectors(scene_of(small_atlas, origin=("observed",)))
    assert ranked(shown)[5:] == [standing.detector for standing in leaderboard(small_atlas.entries[::3])]
    assert "For 4 problems in 4 families" in words(shown)


def test_a_share_that_counts_families_says_so_beside_the_plain_count(scene_of, paper, words):
    ran = sum("mcd" not in entry.profile.failures for entry in paper.entries)
    text = words(one_detector(scene_of(detector="mcd")))
    assert f"Each family counts once. Counted one by one, it runs on {ran} of the" in text
    assert "of problems" not in text


def test_sizes_say_how_many_targets_were_used(paper):
    profile = replace(paper.by_id[IRIS].profile, targets=1407, targets_used=1000, features=10)
    assert formatting.sizes(profile) == "1,407 normal rows (1,000 used) · 10 features"


def test_all_detectors_that_tie_are_the_best(scene_of, paper):
    [row] = table_rows(scene_of(search="setosa"))
    perfect = [name for name, auc in paper.by_id[IRIS].profile.auc_by_detector.items() if auc == 1]
    assert row["best_detector"].split(", ") == perfect
    assert len(perfect) > 1


def test_the_pages_csv_has_the_commands_columns_and_the_best_detector(scene_of, paper):
    command = occdash.export(paper).to_frame()
    page = problems_frame(scene_of(), command["id"])
    pd.testing.assert_frame_equal(page[command.columns], command)
    assert list(page.columns) == [*command.columns, "best_detector"]


def test_a_search_can_find_a_detector_by_any_of_its_names(scene_of):
    known = {one["name"]: " ".join(one["known_as"]).lower() for one in findable(scene_of(occdash.load_atlas("wide")))}
    assert "isolation forest" in known["iforest"] and "one-class svm" in known["svdd"]


def test_a_traces_chart_has_room_beyond_its_first_and_last_point(paper, select):
    dots = select(trace_chart(shipped_traces(paper)[DIGIT, "label-flip"], "red"), "circle")
    assert len(dots) == 10 and all(10 < float(dot["cx"]) < 330 and 10 < float(dot["cy"]) < 160 for dot in dots)


def test_details_and_comparisons_show_the_portraits_of_their_own_problems(scene_of, select):
    scene = scene_of(select=(IRIS,))
    for parts, ids in [
        (problem.details(scene), [IRIS, *scene.nearest_ids]),
        (comparison(scene.with_view(compare=DIGIT)), [IRIS, DIGIT]),
    ]:
        assert [canvas["data-problem"] for canvas in select(parts, ".portrait")] == ids


def test_a_comparison_has_every_auc_and_both_d_in_one_order(scene_of, paper, select, ranked):
    shown = comparison(scene_of(map="unfolded", select=(IRIS,), compare=DIGIT))
    one, other = select(shown, "[data-percents]")
    assert one["data-names"] == other["data-names"] and one["data-percents"] != other["data-percents"]
    assert sorted(ranked(shown)) == sorted(paper.detectors)


def test_a_problems_card_its_sentences_and_its_figures_give_one_mean_auc(scene_of, paper, words):
    scene = scene_of()
    for subject in scene.subjects(paper.by_id):
        text = " ".join([*entry_card(subject.entry)["lines"], words(problem.overview_of(scene, subject))])
        means = re.findall(r"(?:Mean AUC|the mean|but) (\d\.\d+)", text)
        assert len(means) > 1 and len(set(means)) == 1, text


def test_a_problem_on_the_fold_says_so(scene_of, words):
    scene = scene_of(occdash.load_atlas("wide"))
    [iris] = scene.subjects([IRIS])
    assert "8 are easy and 2 are hopeless" in words(problem.nearest(scene, iris))
    hopeless = min(scene.subjects(near.id for near in scene.neighbours(iris)), key=lambda one: one.profile.mean_auc)
    assert "Detectors mostly agree on both kinds" in words(
        comparison(scene.with_view(select=(IRIS,), compare=hopeless.id))
    )
    assert "hopeless" not in words(problem.nearest(scene.with_view(map="unfolded"), iris))


def test_a_regions_panel_follows_the_filters(scene_of, paper, words, ranked):
    scene = scene_of(region="easy-some-rows-per-feature", domain=("handwriting",))
    passing = [e for e in paper.entries if e.domain == "handwriting" and 1 <= e.profile.sample_size < 10]
    passing = [entry for entry in passing if entry.profile.mean_auc >= 0.9]
    shown = one_region(scene)
    assert f"{len(passing)} of its 15 problems pass the filter: domain handwriting" in words(shown)
    assert ranked(shown)[:4] == [standing.detector for standing in leaderboard(passing)][:4]
    nothing = scene_of(region="easy-some-rows-per-feature", targets=(1, 2))
    assert "0 of its 15" in words(one_region(nothing))


def test_a_trace_that_has_not_been_run_is_offered_and_not_listed_as_drawn(scene_of, words):
    text = words(welcome(scene_of(traces={f"{IRIS}:features": None})))
    assert "Not run on this atlas · With fewer features Run" in text
    assert "Added to the map" not in text


def test_rows_are_sorted_as_the_link_says_with_empty_cells_lowest(scene_of, small_atlas, upload_of):
    scene = scene_of(small_atlas, [upload_of(outliers=0)], sort=("-mean_auc",))
    *aucs, last = [row["mean_auc"] for row in sorted_rows(scene, scene.listed)]
    assert (aucs, last) == (sorted(aucs, reverse=True), None)
