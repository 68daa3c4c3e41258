"""What goes wrong on a real server, done to a real server process."""

import json
import os
import shutil
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
import requests

from occdash.jobs.process import WorkerProcess
from occdash.jobs.runner import JobRunner
from tests.server.harness import CHOICES, Server, Visitor, eventually, is_gone, table

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The faults are made with Linux's pipes and limits.")


@contextmanager
def endless_job(server, visitor):
    upload = visitor.send(table())
    with server.holding_up(upload):
        yield visitor.place(upload)


def wait_until_reading(visitor, job):
    eventually(lambda: visitor.state(job)["message"] == "Reading the table")


def stored_files(server, upload):
    return {path: path.read_bytes() for path in (server.home / "uploads" / upload).rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def tight(tmp_path_factory, small_atlas_folder):
    limits = {"max_jobs": 2, "max_queue": 2, "max_upload_bytes": 200_000, "max_disk_bytes": 500_000}
    with Server(tmp_path_factory.mktemp("home"), "--atlas", small_atlas_folder, **limits) as server:
        yield server


def test_the_queue_is_bounded_shows_places_and_a_cancel_kills_the_work(tight):
    ann, stranger = Visitor(tight.url), Visitor(tight.url)
    with endless_job(tight, ann) as first, endless_job(tight, ann) as second:
        wait_until_reading(ann, first)
        wait_until_reading(ann, second)
        workers = tight.workers()
        assert [worker.nice() > psutil.Process().nice() for worker in workers] == [True, True]
        # Linux weighs niceness only within a session.
        assert all(os.getsid(worker.pid) == os.getsid(worker.ppid()) for worker in workers)
        waiting = [ann.place(ann.send(table())) for _ in range(2)]
        assert [ann.state(job)["place"] for job in waiting] == [1, 2]
        refused = ann.ask("POST", f"uploads/{ann.send(table())}/place", json={"choices": CHOICES})
        assert (refused.status_code, "queue is full" in refused.text) == (503, True)

        assert stranger.ask("POST", f"jobs/{first}/cancel").status_code == 403
        ann.expect("POST", f"jobs/{waiting[0]}/cancel")
        assert ann.state(waiting[1])["place"] == 1
        for job in (waiting[1], first, second):
            ann.expect("POST", f"jobs/{job}/cancel")
        assert {ann.state(job)["status"] for job in (first, second, *waiting)} == {"cancelled"}
        assert all(map(is_gone, workers))


def test_a_killed_worker_fails_its_own_job_only_and_a_retry_works(tight):
    ann = Visitor(tight.url)
    with endless_job(tight, ann) as victim:
        wait_until_reading(ann, victim)
        [worker] = tight.workers()
        other = ann.place(ann.send(table()))
        worker.kill()
        assert "ended unexpectedly" in ann.ended(victim)["message"]
        assert ann.ended(other)["status"] == "done"
    ann.expect("POST", f"jobs/{victim}/retry")
    assert ann.ended(victim)["status"] == "done"


def test_a_large_file_and_a_full_quota_are_refused_and_delete_nothing(tight):
    ann = Visitor(tight.url)
    too_large = ann.ask("POST", "uploads", data=b"x" * 200_001)
    assert (too_large.status_code, "200 kB" in too_large.text) == (413, True)
    with closing(HTTPConnection(urlsplit(tight.url).netloc)) as connection:  # This one is refused by its length alone.
        connection.request("POST", "/api/uploads", headers={"Content-Length": str(10**10)})
        assert json.load(connection.getresponse()) == too_large.json()
    kept = [ann.send(b"x" * 180_000) for _ in range(2)]
    assert "used up" in ann.ask("POST", "uploads", data=b"x" * 180_000).json()["error"]
    for upload in kept:
        ann.expect("DELETE", f"uploads/{upload}")
    ann.expect("DELETE", f"uploads/{ann.send(b'x' * 180_000)}")


def test_a_full_disk_loses_nothing_and_the_cache_is_not_needed(tight):
    ann = Visitor(tight.url)
    upload = ann.send(table(seed=1))
    job = ann.place(upload)
    assert ann.ended(job)["status"] == "done"
    before = stored_files(tight, upload)
    unplaced = ann.send(table(seed=1))
    processes = [psutil.Process(tight.process.pid), *tight.workers()]
    for process in processes:
        process.rlimit(psutil.RLIMIT_FSIZE, (500, psutil.RLIM_INFINITY))

    refused = ann.ask("POST", "uploads", data=table())
    assert (refused.status_code, "disk is full" in refused.text) == (507, True)
    failed = ann.place(unplaced)
    assert "disk is full" in ann.ended(failed)["message"]
    assert stored_files(tight, upload) == before

    for process in processes:
        process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY, psutil.RLIM_INFINITY))
    shutil.rmtree(tight.home / "cache")
    ann.expect("POST", f"jobs/{failed}/retry")
    assert ann.ended(failed)["status"] == ann.state(job)["status"] == "done"


def test_a_full_temporary_folder_is_named_once_the_whole_file_is_sent(tmp_path, small_atlas_folder):
    with Server(tmp_path, "--atlas", small_atlas_folder) as server:
        psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_FSIZE, (2**20, psutil.RLIM_INFINITY))
        ann = Visitor(server.url)
        refused = ann.ask("POST", "uploads", data=b"1,2\n" * 2**22)
        assert (refused.status_code, "temporary folder is full" in refused.json()["error"]) == (507, True)
        assert ann.send(table())


def test_after_a_kill_finished_work_is_whole_the_rest_says_so_and_the_port_is_free(tmp_path, small_atlas_folder):
    with Server(tmp_path, "--atlas", small_atlas_folder) as server:
        ann = Visitor(server.url)
        upload = ann.send(table())
        finished = ann.place(upload)
        ann.ended(finished)
        before = stored_files(server, upload)
        with endless_job(server, ann) as running:
            waiting = ann.place(ann.send(table()))
            wait_until_reading(ann, running)
            orphans = server.descendants()
            server.process.kill()
            eventually(lambda: all(map(is_gone, orphans)))
    assert orphans

    with Server(tmp_path, "--atlas", small_atlas_folder, "--port", urlsplit(server.url).port) as again:
        assert [ann.state(job)["status"] for job in (finished, running, waiting)] == ["done", *["interrupted"] * 2]
        assert stored_files(again, upload) == before
        ann.expect("POST", f"jobs/{running}/retry")
        assert ann.ended(running)["status"] == "done"
        workers = again.descendants()
    eventually(lambda: all(map(is_gone, workers)))


@pytest.mark.parametrize(
    ("limit", "message"),
    [({"max_job_seconds": 1}, "time limit of 1 s"), ({"max_job_memory_bytes": 20_000_000}, "memory limit of 20 MB")],
)
def test_a_job_is_killed_at_its_limit_and_the_server_goes_on(tmp_path, small_atlas_folder, limit, message):
    with Server(tmp_path, "--atlas", small_atlas_folder, **limit) as server:
        ann = Visitor(server.url)
        with endless_job(server, ann) as job:
            assert message in ann.ended(job)["message"]
        assert not server.descendants()
        assert requests.get(f"{server.url}health").json() == {"status": "ok"}


@pytest.mark.parametrize(("held", "is_reused"), [(250, True), (251, False)])
def test_what_one_job_left_in_memory_does_not_count_against_the_next(monkeypatch, held, is_reused):
    monkeypatch.setattr(WorkerProcess, "held_bytes", held)
    runner = JobRunner(1, 1, seconds=1, memory=1000, kept_share=0.25)
    runner.warm()
    (earlier,) = runner._idle
    worker = runner._take_worker()
    try:
        assert (worker is earlier, earlier.alive) == (is_reused, is_reused)
    finally:
        worker.kill()
