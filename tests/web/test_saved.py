"""The one-file page, `show`, and the picture. tests/browser/test_saved.py works the page."""

import gzip
import json
import re
from base64 import b64decode
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn.datasets import load_iris

import occdash
from occdash.advice.evidence import evidence_for
from occdash.atlas.trace import run_trace, shipped_traces
from occdash.cli import main
from occdash.jobs.state import JobState
from occdash.web.map.picture import SIZES, picture
from occdash.web.map.saved import holdings
from occdash.web.map.saved import page as saving
from occdash.web.map.saved.page import saved_page
from occdash.web.server.workspace import RunningTrace

IRIS = load_iris(as_frame=True).frame


def held(page):
    return json.loads(gzip.decompress(b64decode(re.search(r'id="data"[^>]*>([^<]*)', page)[1])))


def part(data, name, **keys):
    """The first part of that name that a page holds for these keys of the view."""
    places = next(places for subject, places in data["parts"][name] if keys.items() <= subject.items())
    return [data["pieces"][str(place)] for place in places] if isinstance(places, list) else data["pieces"][str(places)]


@pytest.fixture(scope="module")
def placed(small_atlas):
    return occdash.place(IRIS, label="target", target=1, atlas=small_atlas, jobs=1)


def test_the_wide_atlas_fits_with_every_map_and_portrait_and_each_problems_true_nearest():
    wide = occdash.load_atlas()
    page = occdash.show().to_html()
    data = held(page)
    assert len(page.encode()) < 8_000_000 and data["opening"]["gallery"] and data["opening"]["map"] == "unfolded"
    assert {key: card["portrait"] for key, card in part(data, "atlas")["cards"].items()} == {
        entry.id: entry.portrait.to_text() for entry in wide.entries
    }
    for name, atlas_map in wide.maps.items():
        for entry in wide.entries[::200]:
            nearest = part(data, "nearest", map=name, select=[entry.id])["ids"]
            assert nearest == [near.id for near in atlas_map.neighbours(entry.profile)]


def test_a_large_atlas_keeps_some_portraits_and_too_large_a_page_is_refused(small_atlas, monkeypatch):
    monkeypatch.setattr(holdings, "MOST_DETAILED", 4)
    cards = part(held(occdash.show(atlas=small_atlas).to_html()), "atlas")["cards"]
    assert sum("portrait" in card for card in cards.values()) == 4
    monkeypatch.setattr(saving, "MOST_BYTES", 100_000)
    with pytest.raises(occdash.InputError, match=r"the limit is 0\.1"):
        occdash.show(atlas=small_atlas).to_html()


def test_an_uploads_warnings_and_class_names_are_in_its_panel(scene_of, small_atlas, upload_of):
    upload = upload_of()
    strange = replace(upload.placement, warnings=("These rows are unlike those of the atlas.",))
    upload = replace(upload, placement=strange, target_names=("sound",), outlier_names=("cracked",))
    panel = "".join(part(held(saved_page(scene_of(small_atlas, [upload]))), "problem", select=["table-1"]))
    assert "unlike those of the atlas" in panel and "Normal: sound. Outliers: cracked." in panel


def test_a_trace_has_its_key_chart_and_verdict_and_says_if_it_is_unfinished(scene_of, small_atlas, blobs):
    _, half, whole = run_trace(blobs(), small_atlas, "sample-size", values=(40, 20, 6), jobs=1)

    def shown(trace, status):
        scene = scene_of(small_atlas, traces={"blobs-2:sample-size": RunningTrace(trace, JobState("j", status))})
        data = held(saved_page(scene))
        return part(data, "marks")["html"]["mark-key"], "".join(part(data, "problem", select=["blobs-2"]))

    key, panel = shown(whole, "done")
    assert "Blobs 2 · steps in" in key and 'class="chart"' in panel and whole.verdict in panel
    assert "unfinished" not in key + panel
    assert all("unfinished: 2 of 3 steps" in text for text in shown(half, "running"))


def test_a_notebook_gets_a_still_picture_beside_the_page(placed):
    [image] = re.findall(
        r'<img src="data:image/svg\+xml;base64,([^"]+)', occdash.show(placements={"<mine>": placed})._repr_html_()
    )
    svg = ElementTree.fromstring(b64decode(image))
    assert len(svg.findall("{*}circle")) >= 12 and "<mine>" in svg.itertext()


def test_it_holds_the_uploads_that_are_drawn_without_their_ids_or_private_portraits(
    scene_of, small_atlas, upload_of, placed
):
    drawn = replace(upload_of("drawn.csv"), portrait=placed.portrait, owned=True)
    hidden = upload_of("hidden.csv", outliers=0, number=2)
    scene = scene_of(small_atlas, [drawn, hidden], select=(drawn.id,), compare=hidden.id)
    page = saved_page(scene)
    text = page + json.dumps(held(page))
    assert "drawn.csv" in text and held(page)["opening"]["select"] == ["table-1"]
    private = (drawn.id, hidden.id, "hidden.csv", placed.portrait.to_text())
    assert [secret for secret in private if secret in text] == []

    shared = scene_of(small_atlas, [replace(drawn, portrait_shared=True)])
    assert part(held(saved_page(shared)), "marks")["marks"][0]["card"]["portrait"] == placed.portrait.to_text()


@pytest.mark.parametrize("portraits", [False, True])
def test_a_placement_is_drawn_where_it_lies_with_its_portrait_only_by_choice(placed, portraits):
    shown = occdash.show(placements={"mine": placed}, portraits=portraits)
    assert (placed.portrait.to_text() in json.dumps(held(shown.to_html()))) == portraits
    [star] = shown.figure.select_traces({"name": "uploads"})
    assert (*star.x, *star.y) == pytest.approx(placed.unfolded.xy, abs=1e-5) and "mine" in star.hovertext[0]


def test_a_table_without_outliers_takes_the_view_to_its_map_or_is_said_to_be_left_out(small_atlas):
    bare = occdash.place(IRIS[:50], drop="target", atlas=small_atlas, jobs=1)
    assert "targets-only" in repr(occdash.show(bare)) and not occdash.show(bare).warnings
    assert "left out: Your table" in occdash.show(bare, map="all-rows").warnings[0]


def test_traces_and_suites_from_python_are_drawn_and_are_in_the_key(small_atlas):
    trace = occdash.trace(IRIS, "features", values=[4, 2], label="target", target=1, atlas=small_atlas, jobs=1)
    suite = occdash.pick(3, small_atlas)
    traces = {one.name: one for one in occdash.show(trace, suite).figure.data}
    assert np.column_stack([traces["path"].x, traces["path"].y]) == pytest.approx(
        np.array([step.positions["unfolded"].xy for step in trace.steps]), abs=1e-5
    )
    assert list(traces["suite"].customdata) == suite.ids
    assert {"Traced table · steps in features", "picked"} <= {name for name in traces if traces[name].x == (None,)}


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


def test_a_picture_names_every_trace_and_keeps_the_keys_remark(scene_of, paper):
    done = JobState("", "done")
    traces = {f"{key}:{vary}": RunningTrace(one, done) for (key, vary), one in list(shipped_traces(paper).items())[:3]}
    key = picture(scene_of(traces=traces, colour="shortfall:mcd"), "column")["key"]
    paths = [entry for entry in key["entries"] if entry["kind"] == "path"]
    assert [entry["label"].split(" · ")[0] for entry in paths] == [
        paper.by_id[name.split(":")[0]].name for name in traces
    ]
    assert len({entry["style"]["stroke"] for entry in paths}) == 3 and "Green is within 0.02" in key["heading"]


@pytest.mark.parametrize("size", SIZES)
def test_a_figure_holds_every_outline_and_whole_names(paper, size):
    longest = max(paper.entries, key=lambda entry: len(entry.name))
    traces = {one.name: one for one in occdash.show(atlas=paper, select=longest.id, labels=True).to_figure(size).data}
    assert traces["outlines"].x.count(None) == 9 and traces["names"].text == (longest.name,)
    assert traces["labels"].text and "…" not in "".join(traces["labels"].text)


def test_layers_can_be_left_out():
    shown = occdash.show(atlas="paper", select="iris.iris-setosa")
    whole, bare = shown.to_figure("column"), shown.to_figure("column", layers=[])
    gone = {one.name for one in whole.data if one.x} - {one.name for one in bare.data if one.x}
    assert gone >= {"outlines", "regions", "names", "scale"}
    assert "classes overlap" in whole.layout.xaxis.title.text and not bare.layout.xaxis.visible
    assert (bare.layout.width, bare.layout.annotations) == (440, ())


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
