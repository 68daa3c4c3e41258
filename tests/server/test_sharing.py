"""Several people on one server, and other sites kept out of it."""

import psutil
import pytest
import requests

from tests.server.harness import CHOICES, table


def test_it_listens_on_loopback_alone_and_is_healthy(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {socket.laddr.ip for socket in sockets if socket.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    health = requests.get(f"{server.url}health")
    assert (health.json(), health.headers["Server"]) == ({"status": "ok"}, "waitress")


def test_an_upload_is_listed_to_its_uploader_alone(ann, stranger):
    upload = ann.send(table(), "pumps.csv")
    stranger.send(table(), "other.csv")
    assert upload in ann.expect("GET", "uploads").text
    theirs = stranger.expect("GET", "uploads").text
    assert "other.csv" in theirs
    assert upload not in theirs
    assert "pumps" not in theirs


def test_the_link_shows_the_result_but_rows_and_deleting_are_the_uploaders(ann, stranger):
    upload = ann.send(table())
    preview = ann.expect("POST", f"uploads/{upload}/preview", json={}).json()["job"]

    def seen_by_link():
        return [job["status"] for job in stranger.expect("GET", "progress", params={"upload": upload}).json()["jobs"]]

    assert seen_by_link() == []
    ann.ended(ann.place(upload))
    assert seen_by_link() == ["done"]
    for method, path in [
        ("GET", f"previews/{preview}"),
        ("POST", f"jobs/{preview}/retry"),
        *(("POST", f"uploads/{upload}/{step}") for step in ("preview", "place", "copy")),
        ("PUT", f"uploads/{upload}/shared-portrait"),
        ("DELETE", f"uploads/{upload}"),
    ]:
        assert stranger.ask(method, path, json={"choices": CHOICES}).status_code == 403, path
    ann.expect("DELETE", f"uploads/{upload}")
    assert seen_by_link() == []


def test_deleting_stops_the_work_and_leaves_no_file(server, ann):
    upload = ann.send(table(seed=7))
    ann.place(upload)
    ann.expect("DELETE", f"uploads/{upload}")
    assert ann.ended(ann.place(ann.send(table())))["status"] == "done"
    assert not list(server.home.rglob(f"*{upload}*"))


def test_the_cookie_is_hidden_from_scripts_and_not_stored(server, ann):
    assert "HttpOnly" in requests.get(server.url).headers["Set-Cookie"]
    record = (server.home / "uploads" / ann.send(table()) / "upload.json").read_text()
    assert ann.cookies["occdash_visitor"] not in record


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "same-origin"}, 201),
        ({"Origin": "https://team.example"}, 201),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 201),
    ],
)
def test_posts_from_other_origins_are_refused(server, ann, headers, status):
    assert ann.ask("POST", "uploads", data=b"1", headers=headers).status_code == status
    if status == 403:
        assert requests.post(f"{server.url}_dash-update-component", json={}, headers=headers).status_code == 403


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("elsewhere.example", 403),
        ("127.0.0.1.example", 403),
        ("localhost", 200),
        ("[::1]:80", 200),
        ("team.example", 200),
    ],
)
def test_foreign_host_names_are_refused(server, host, status):
    assert requests.get(server.url, headers={"Host": host}).status_code == status


def test_ids_in_an_address_never_become_paths(ann):
    upload = ann.send(table())
    ann.ended(ann.place(upload))
    detour = f"shared/../{upload}"
    asked = {"upload": detour, "trace": f"{detour}:features", "job": f"{detour}-place"}
    assert ann.expect("GET", "progress", params=asked).json()["jobs"] == []
    assert ann.ask("DELETE", "uploads/shared").status_code == 404
