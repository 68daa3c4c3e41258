"""The one-file page, `show`, and the picture. tests/browser/test_saved.py works the page."""

import gzip
import json
import re
from base64 import b64decode
from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_iris

import occdash
from occdash.advice.evidence import evidence_for
from occdash.atlas.trace import shipped_traces
from occdash.cli import main
from occdash.jobs.state import JobState
from occdash.web.map.figures.picture import SIZES, picture
from occdash.web.map.saved import page as saving
from occdash.web.map.saved.page import saved_page
from occdash.web.server.workspace import RunningTrace

IRIS = load_iris(as_frame=True).frame


def held(page):
    return json.loads(gzip.decompress(b64decode(re.search(r'id="data"[^>]*>([^<]*)', page)[1])))


@pytest.fixture(scope="module")
def placed(small_atlas):
    return occdash.place(IRIS, label="target", target=1, atlas=small_atlas, jobs=1)


def test_the_wide_atlas_fits_with_every_portrait_and_each_problems_true_nearest():
    wide, page = occdash.load_atlas(), occdash.show().to_html()
    data = held(page)
    assert len(page.encode()) < 4_000_000 and data["opening"]["gallery"]
    assert {key: card["portrait"] for key, card in data["cards"].items()} == {
        entry.id: entry.portrait.to_text() for entry in wide.entries
    }
    for entry in wide.entries[::100]:
        nearest = [data["ids"][row] for row, _ in data["cards"][entry.id]["nearest"]]
        assert nearest == [near.id for near in wide.map().neighbours(entry.profile)]


def test_a_large_atlas_keeps_some_portraits_and_too_large_a_page_is_refused(small_atlas, monkeypatch):
    monkeypatch.setattr(saving, "MOST_PORTRAITS", 4)
    assert sum("portrait" in card for card in held(occdash.show(atlas=small_atlas).to_html())["cards"].values()) == 4
    monkeypatch.setattr(saving, "MOST_BYTES", 1_000_000)
    with pytest.raises(occdash.InputError, match="the limit is 1"):
        occdash.show(atlas=small_atlas).to_html()


def test_it_holds_the_uploads_that_are_drawn_without_their_ids_or_private_portraits(
    scene_of, small_atlas, upload_of, placed
):
    drawn = replace(upload_of("drawn.csv"), portrait=placed.portrait, owned=True, target_names=("classified",))
    hidden = upload_of("hidden.csv", outliers=0, number=2)
    scene = scene_of(small_atlas, [drawn, hidden], select=(drawn.id,), compare=hidden.id)
    page = saved_page(scene)
    text = page + json.dumps(held(page))
    assert held(page)["cards"]["table-1"]["name"] == "drawn.csv" and held(page)["opening"]["select"] == ["table-1"]
    private = (drawn.id, hidden.id, "hidden.csv", "classified", placed.portrait.to_text())
    assert [secret for secret in private if secret in text] == []

    shared = scene_of(small_atlas, [replace(drawn, portrait_shared=True)])
    assert held(saved_page(shared))["cards"]["table-1"]["portrait"] == placed.portrait.to_text()


@pytest.mark.parametrize("portraits", [False, True])
def test_a_placement_is_drawn_where_it_lies_with_its_portrait_only_by_choice(placed, portraits):
    shown = occdash.show(placements={"mine": placed}, portraits=portraits)
    assert (placed.portrait.to_text() in json.dumps(held(shown.to_html()))) == portraits
    [star] = shown.figure.select_traces({"name": "uploads"})
    assert (*star.x, *star.y) == pytest.approx(placed.xy, abs=1e-5) and "mine" in star.hovertext[0]


def test_a_table_without_outliers_takes_the_view_to_its_map_or_is_said_to_be_left_out(small_atlas):
    bare = occdash.place(IRIS[:50], drop="target", atlas=small_atlas, jobs=1)
    assert "targets-only" in repr(occdash.show(bare)) and not occdash.show(bare).warnings
    assert "left out: Your table" in occdash.show(bare, map="all-rows").warnings[0]


def test_traces_and_suites_from_python_are_drawn_and_are_in_the_key(small_atlas):
    trace = occdash.trace(IRIS, "features", values=[4, 2], label="target", target=1, atlas=small_atlas, jobs=1)
    suite = occdash.pick(3, small_atlas)
    traces = {one.name: one for one in occdash.show(trace, suite).figure.data}
    assert np.column_stack([traces["path"].x, traces["path"].y]) == pytest.approx(
        np.array([step.xy for step in trace.steps]), abs=1e-5
    )
    assert list(traces["suite"].customdata) == suite.ids
    assert traces["Traced table · steps in features"].showlegend and traces["picked"].showlegend


@pytest.mark.parametrize(
    "link",
    [
        "http://127.0.0.1:8050/?atlas=paper&dims=3&colour=auc:mcd",
        "https://example.org/maps/#v=1&atlas=paper&dims=3&colour=auc:mcd",
        "atlas=paper&dims=3&colour=auc:mcd",
    ],
)
def test_a_link_is_the_same_as_its_keys(link):
    assert occdash.show(link).figure == occdash.show(atlas="paper", dims=3, colour="auc:mcd").figure


@pytest.mark.parametrize(
    ("things", "keys", "message"),
    [
        ((), {"color": "domain"}, "no key 'color'"),
        ((), {"colour": "red"}, "“red”, cannot be used"),
        ((), {"select": ["nothing"]}, "nothing"),
        ((IRIS,), {}, "no DataFrame"),
        (("?atlas=/etc",), {}, "Give its folder"),
        (("http://localhost:8050/playground?v=1",), {}, "not one of the map"),
    ],
)
def test_what_cannot_be_shown_is_named(things, keys, message):
    with pytest.raises(occdash.InputError, match=message):
        occdash.show(*things, **keys)


def test_a_placement_on_another_atlas_is_refused(placed):
    with pytest.raises(occdash.InputError, match="one atlas"):
        occdash.show(placed, atlas="paper")
    assert "of the atlas paper, and is shown on small" in occdash.show("atlas=paper", placed).warnings[0]


def test_the_command_warns_of_what_a_link_lacks_and_replaces_only_a_page(tmp_path, capsys):
    out, link = tmp_path / "map.html", f"?atlas=paper&select=iris.iris-setosa&uploads=u{0:031x}"
    for _ in range(2):
        assert main(["export", "--html", str(out), "--view", link]) == 0
    assert "An upload in this link is not on this server" in capsys.readouterr().err
    assert held(out.read_text(encoding="utf-8"))["opening"]["select"] == ["iris.iris-setosa"]
    out.write_text("a,b\n")
    assert main(["export", "--html", str(out)]) == 2 and out.read_text() == "a,b\n"


def test_a_picture_names_every_trace_and_keeps_the_legends_remark(scene_of, paper):
    done = JobState("", "done")
    traces = {f"{key}:{vary}": RunningTrace(one, done) for (key, vary), one in list(shipped_traces(paper).items())[:3]}
    figure = picture(scene_of(traces=traces, colour="shortfall:mcd"), "column")
    key = {one["name"].replace("<br>", " "): one for one in figure["data"] if one["showlegend"]}
    for name, path in zip(traces, (one for one in figure["data"] if one["name"] == "path"), strict=True):
        [entry] = [one for text, one in key.items() if text.startswith(paper.by_id[name.rpartition(":")[0]].name)]
        assert entry["line"]["color"] == path["line"]["color"]
    assert "Orange is home ground" in " ".join(one["text"] for one in figure["layout"]["annotations"]).replace(
        "<br>", " "
    )


@pytest.mark.parametrize("size", SIZES)
def test_a_picture_holds_every_outline_and_whole_names(scene_of, paper, size):
    longest = max(paper.entries, key=lambda entry: len(entry.name))
    figure = picture(scene_of(select=(longest.id,), labels=True), size)
    traces, layout = {one["name"]: one for one in figure["data"]}, figure["layout"]
    assert traces["outlines"]["x"].count(None) == 9
    for axis in "xy":
        low, high = layout[f"{axis}axis"]["range"]
        assert all(low < at < high for at in traces["outlines"][axis] if at is not None)
    assert traces["names"]["text"][0].replace("<br>", " ") == longest.name
    assert traces["labels"]["text"] and "…" not in "".join(traces["labels"]["text"])


def test_layers_can_be_left_out():
    shown = occdash.show(atlas="paper", select="iris.iris-setosa")
    whole, bare = shown.to_figure("column"), shown.to_figure("column", layers=[])
    gone = {one.name for one in whole.data if one.x} - {one.name for one in bare.data if one.x}
    assert gone >= {"outlines", "regions", "arrows", "directions", "names", "scale"}
    assert (bare.layout.width, bare.layout.height, bare.layout.annotations) == (440, 420, ())


def test_no_public_object_has_a_long_repr(placed, small_atlas):
    wide = occdash.load_atlas()
    model = occdash.fit(IRIS, label="target", target=1, jobs=1)
    things = [
        *(wide, wide.map(), wide.entries[0], wide.entries[0].profile, wide.map().regions, evidence_for(wide)),
        *(placed, placed.advice, placed.placement, placed.prepared, placed.portrait, model, model.score(IRIS)),
        *(occdash.export(wide), occdash.pick(5, wide), occdash.cover("adbench", wide), occdash.show(placed)),
        *(occdash.Review(IRIS), occdash.OutlierFlagger(), occdash.ReadOptions()),
        *shipped_traces(occdash.load_atlas("paper")).values(),
    ]
    assert [type(thing) for thing in things if len(repr(thing)) > 3000] == []
