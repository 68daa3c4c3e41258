import json
import re
from dataclasses import fields, replace
from pathlib import Path
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from occdash.atlas.files import load_atlas
from occdash.web.map.view import View, domain_key, read_link, write_link

# Links that people hold. Add to them, and never change one.
RELEASED = [
    link
    for path in sorted(Path(__file__).parents[1].glob("released/*/links.json"))
    for link in json.loads(path.read_text())
]
CLUSTERED_REGIONS = ("few-rows-very-many-features", "few-rows-easy")  # before 4.0 replaced them by a grid
UPLOAD = "u0123456789abcdef0123456789abcde"
KEYS = [field.name for field in fields(View)]


@pytest.fixture(scope="module")
def read(paper):
    def make(query, atlases=None):
        return read_link(query, atlases or {"paper": paper}, lambda upload, _: upload == UPLOAD)

    return make


@pytest.mark.parametrize("released", RELEASED, ids=range(len(RELEASED)))
def test_a_released_link_opens_the_view_that_it_always_has(read, released):
    name = released["view"]["atlas"]
    atlases = {name: load_atlas(name)}
    opened = read(released["link"], atlases)
    expected = json.loads(json.dumps(View(name).to_json())) | released["view"]
    if expected["region"] in CLUSTERED_REGIONS:
        assert opened.notices == (
            f"The link's region, “{expected['region']}”, cannot be used here, so the default is shown.",
        )
        expected["region"] = ""
    else:
        assert opened.notices == ()
    assert json.loads(json.dumps(opened.view.to_json())) == expected
    assert read(write_link(opened.view.to_json()), atlases).view == opened.view


def test_a_first_visit_opens_the_gallery_and_a_link_only_if_it_says_so(read):
    queries = ("", "atlas=paper", "gallery=1", "gallery=1&dims=3")
    assert [read(query).view.gallery for query in queries] == [True, False, True, False]
    old = {"old": load_atlas(Path(__file__).parents[1] / "released" / "2.0" / "atlas")}
    assert not read("", old).view.gallery and not read("gallery=1", old).view.gallery


def test_a_first_visit_opens_the_unfolded_map_and_a_link_without_a_map_the_papers(read):
    assert [read(query).view.map for query in ("", "atlas=paper", "map=unfolded")] == [
        "unfolded",
        "all-rows",
        "unfolded",
    ]


def test_an_upload_that_is_gone_gets_one_notice_without_its_id(read):
    gone = "u" + "f" * 31
    [notice] = read(f"uploads={gone}&select={gone}&traces={gone}:features").notices
    assert "deleted" in notice and gone not in notice


def test_the_released_links_and_the_manual_cover_every_key():
    assert {key for released in RELEASED for key in released["view"]} == set(KEYS)
    manual = (Path(__file__).parents[2] / "docs" / "sharing.md").read_text(encoding="utf-8")
    first_cells = " ".join(re.findall(r"^\| ([^|]+) \|", manual, re.MULTILINE))
    assert set(KEYS) <= set(re.findall(r"`(\w+)`", first_cells))


@pytest.mark.parametrize(
    "damaged",
    [
        *("atlas=../../precomputed/paper", "atlas=/etc", "map=moon", "dims=4", "axes=1,1", "colour=auc:iforest"),
        *("labels=yes", "domain=cookery", "targets=9,1", "features=1", "auc=nan,1", "uploads=../x", "select=nobody"),
        *(
            "compare=nobody",
            "traces=iris.iris-setosa:colour",
            "traces=nobody:features",
            "panel=7",
            "detector=os.system",
        ),
        *("layout=tsne", "origin=mars", "region=atlantis", "real=2"),
        *("tour=10", "zoom=0,0,0,1", "zoom=0,1e999,0,1", "camera=0,0,0,0,0,0", "camera=1,2", "shape=round", "v=2"),
    ],
)
def test_a_damaged_key_falls_back_with_a_notice_and_the_rest_still_works(read, damaged):
    opened = read(f"search=iris&{damaged}&table=1")
    assert opened.view == View("paper", search="iris", table=True)
    assert len(opened.notices) == 1


def test_only_the_unknown_items_of_a_list_are_left_out(read):
    opened = read("select=nist16.0,gone,nist16.1,nist16.0")
    assert opened.view.select == ("nist16.0", "nist16.1")
    assert "gone" in opened.notices[0]


def test_a_link_survives_a_messenger_that_escapes_its_commas(read):
    query = urlencode({"select": "nist16.0,nist16.1", "colour": "auc:nn"})
    assert "%2C" in query
    assert read(query).view == View("paper", colour="auc:nn", select=("nist16.0", "nist16.1"))


def test_an_atlas_without_the_all_rows_map_opens_on_the_other(read, small_atlas):
    atlases = {"own": replace(small_atlas, maps={"targets-only": small_atlas.map("targets-only")})}
    assert read("", atlases).view.map == "targets-only"
    assert read("", atlases).notices == ()


@given(st.dictionaries(st.sampled_from(KEYS), st.text(max_size=12) | st.from_regex(r"[-0-9e.,]{1,20}", fullmatch=True)))
def test_any_link_gives_a_view_that_its_own_link_restores(read, values):
    view = read(urlencode(values)).view
    again = read(write_link(view.to_json()))
    assert (again.view, again.notices) == (view, ())


def test_a_link_cannot_compare_a_problem_with_itself(read):
    opened = read("select=nist16.0&compare=nist16.0")
    assert (opened.view.select, opened.view.compare, len(opened.notices)) == (("nist16.0",), "", 1)


def test_a_switch_of_atlas_says_what_the_other_lacks(paper):
    opened = read_link("atlas=paper&panel=detectors&detector=lof", {"paper": paper}, lambda *_: False, switched=True)
    assert opened.notices == ("The atlas paper has no detector “lof”, so that was left out of the view.",)


def test_an_atlas_of_the_first_release_opens_with_the_neighbour_layout(read):
    atlases = {"small": load_atlas(Path(__file__).parents[1] / "released" / "1.0" / "atlas")}
    opened = read("layout=neighbours&origin=observed", atlases)
    assert (opened.view, len(opened.notices)) == (View("small", layout="neighbours"), 1)
    assert read("layout=neighbours&dims=3").view.layout == "mds"


def test_every_problem_and_domain_of_the_first_wide_atlas_can_still_be_linked_to(read):
    first = json.loads((Path(__file__).parents[1] / "released" / "1.0" / "wide.json").read_text(encoding="utf-8"))
    link = write_link({"select": first["ids"], "domain": list(map(domain_key, first["domains"]))})
    opened = read(link, {"wide": load_atlas("wide")})
    assert (opened.notices, len(opened.view.select)) == ((), 858)
