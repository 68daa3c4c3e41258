"""The other ways to start a server."""

import mimetypes
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from occdash.web.app import create_app
from tests.server.harness import CHOICES, SERVE, Server, Visitor, table

GUNICORN = [sys.executable, "-m", "gunicorn", "--chdir", str(Path(__file__).parents[2]), "--no-control-socket"]
needs_gunicorn = pytest.mark.skipif(sys.platform == "win32", reason="gunicorn does not run on Windows.")


@needs_gunicorn
def test_gunicorn_serves_the_page_runs_jobs_and_keeps_the_guards(tmp_path):
    with Server(tmp_path, "--bind", "127.0.0.1:0", "app:server", command=GUNICORN) as server:
        assert "occdash" in requests.get(server.url).text
        assert requests.get(server.url, headers={"Host": "elsewhere.example"}).status_code == 403
        ann = Visitor(server.url)
        assert "40 normal rows" in ann.preview(ann.send(table()), **CHOICES)


def test_with_several_web_processes_jobs_are_refused_with_the_remedy(empty_home, small_atlas_folder):
    client = create_app(small_atlas_folder).server.test_client()
    upload = client.post("/api/uploads", data=table()).json["id"]
    refusal = client.post(f"/api/uploads/{upload}/preview", json={}, environ_overrides={"wsgi.multiprocess": True})
    assert "--threads" in refusal.json["error"]


def test_a_server_that_listens_beyond_loopback_answers_to_any_name(empty_home, small_atlas_folder):
    client = create_app(small_atlas_folder).server.test_client()
    for address, status in (("0.0.0.0", 200), ("127.0.0.1", 403)):
        answer = client.get("/health", headers={"Host": "team.example"}, environ_overrides={"SERVER_NAME": address})
        assert answer.status_code == status


def test_scripts_keep_their_type_whatever_the_system_calls_them(empty_home, small_atlas_folder):
    mimetypes.add_type("text/plain", ".js")
    with create_app(small_atlas_folder).server.test_client().get("/assets/ui/requests.js") as script:
        assert script.mimetype == "text/javascript"


def test_with_one_process_a_job_starts_no_other(tmp_path, small_atlas_folder):
    with Server(tmp_path, "--atlas", small_atlas_folder, "--jobs", 1) as server:
        ann = Visitor(server.url)
        assert ann.ended(ann.place(ann.send(table())))["status"] == "done"
        assert len(server.descendants()) == 1


def test_a_port_that_is_taken_is_a_message(small_atlas_folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        arguments = ["--atlas", str(small_atlas_folder), "--port", str(taken.getsockname()[1])]
        ended = subprocess.run([*SERVE, *arguments], capture_output=True, text=True)
    assert ended.returncode == 2
    assert "Choose another --host or --port" in ended.stderr
    assert "Traceback" not in ended.stderr
