"""The playground on a real server, and the boundaries of an upload."""

import json
import os
from base64 import b64decode

import psutil
import pytest

import occdash
from occdash.jobs.playing import PlayWorkers
from occdash.jobs.runner import QueueFullError
from occdash.method.boundaries import ACCEPTS_FROM
from occdash.web.map.playground.lessons import LESSONS
from tests.server.harness import CHOICES, Server, Table, Visitor, eventually, frame, table, words

SMALL = "targets=20&flipped=10&noise=1&drawn_targets=gAgAhAhA&erased=o3"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("playground"), "--jobs", 1) as running:
        yield running


def settled(visitor, query):
    return [
        json.loads(line) for line in visitor.expect("POST", "playground/placement", data=query).text.split("\n") if line
    ]


def test_the_star_settles_where_place_puts_the_downloaded_rows_and_nothing_is_stored(server, tmp_path):
    visitor, before = Visitor(server.url), set(server.home.rglob("*"))
    stars = [line for line in settled(visitor, f"{SMALL}&reject=40") if "xy" in line]
    (path := tmp_path / "rows.csv").write_bytes(visitor.expect("POST", "playground/rows", data=SMALL).content)
    placed = occdash.place(path, label="class", target="target", jobs=1)
    assert [star["done"] for star in stars] == [10, 30, 50]
    assert (
        stars[-1]["xy"] == pytest.approx(placed.unfolded.xy, abs=1e-9)
        and stars[-1]["auc"] == placed.profile.auc_by_detector
    )
    assert [near["id"] for near in stars[-1]["nearest"]] == [near.id for near in placed.unfolded.neighbours[:3]]
    assert set(server.home.rglob("*")) == before


def test_a_picture_without_a_boundary_says_why(server):
    found = (
        Visitor(server.url).expect("POST", "playground/boundaries", data=LESSONS["noise"].query).json()["boundaries"]
    )
    blank = {
        name for name, one in found.items() if len({level >= ACCEPTS_FROM for level in b64decode(one["field"])}) == 1
    }
    assert blank == {name for name, one in found.items() if "no boundary shows" in one.get("remark", "")} != set()


def test_too_few_targets_are_told(server):
    visitor, query = Visitor(server.url), "shape=none&drawn_targets=gAgAhAhAgAiA&detectors=nn,mcd"
    assert "at least 10 normal rows" in settled(visitor, query)[0]["error"]
    found = visitor.expect("POST", "playground/boundaries", data=query).json()["boundaries"]
    assert "field" in found["nn"] and "Needs 2 training rows" in found["mcd"]["failure"]
    assert "no normal rows" in visitor.expect("POST", "playground/boundaries", data="shape=none").text
    assert visitor.ask("POST", "playground/state", data="a" * 20_000).status_code == 413


def test_a_request_that_is_dropped_gives_up_its_turn(server):
    visitor, slow = Visitor(server.url), "targets=300&noise=50"
    held = [visitor.expect("POST", "playground/placement", data=slow, stream=True) for _ in range(2)]
    assert visitor.ask("POST", "playground/placement", data=slow).status_code == 503
    assert visitor.ask("POST", "playground/boundaries", data="detectors=gauss").ok
    for response in held:
        response.close()
    assert eventually(lambda: visitor.ask("POST", "playground/placement", data="shape=none").ok)


def test_work_that_nobody_reads_is_not_started_and_a_lost_worker_is_replaced():
    workers, started = PlayWorkers(1), []
    results = workers.run((abs, (started.append(number) or -number,)) for number in range(100))
    assert [next(results), next(results)] == [0, 1] and len(started) == 3
    results.close()
    [worker] = workers.run([(os.getpid, ())])
    assert psutil.Process(worker).nice() == 19
    with pytest.raises(QueueFullError):
        list(workers.run([(os._exit, (1,))]))
    assert list(workers.run([(abs, (-2,))])) == [2]


def test_an_upload_of_two_numeric_columns_gets_boundaries_for_its_owner(server):
    rows = frame(features=2).assign(x0=lambda rows: 1e6 + rows.x0.mask(rows.index == 4))
    made = Table(Visitor(server.url), rows.to_csv(index=False).encode(), "labelled", CHOICES)
    page = made.page()
    assert page.count("data-field=") == 6 and "“x0” runs across, from 999,99" in words(page)
    assert "data-field=" not in made.page(Visitor(server.url))
    assert "data-field=" not in Table(made.visitor, table(features=3), "labelled", CHOICES).page()
