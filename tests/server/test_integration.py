"""The long ways through a real server: a download for a trace, and a file as large as the limit allows."""

import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from occdash.atlas.files import save_atlas
from occdash.limits import Limits
from occdash.web.server.workspace import Workspace
from tests.server.harness import CHOICES, Server, Visitor, eventually, frame, table

# Python runs this in each worker as it starts, so the catalogue there has a table on a local server.
LOCAL_SOURCE = """
from dataclasses import replace
from occdash.tables.catalogue.listing import sources
sources()["local"] = replace(
    sources()["iris"], file="local.csv", format="csv", header=True, label="state", drop=(), class_names={{}},
    url={url!r}, sha256={sha256!r},
)
"""


def test_a_catalogued_table_is_downloaded_once_for_its_traces(empty_home, small_atlas, tmp_path, monkeypatch):
    (served := tmp_path / "served").mkdir()
    (served / "local.csv").write_bytes(content := table(features=2))
    entries = (replace(small_atlas.entries[0], source="local", target="good"), *small_atlas.entries[1:])
    maps = {name: replace(found, entries=entries) for name, found in small_atlas.maps.items()}
    save_atlas(replace(small_atlas, entries=entries, maps=maps), tmp_path / "atlas")
    workspace = Workspace({"small": tmp_path / "atlas"}, jobs=1)

    def traced(vary):
        workspace.start_trace("blobs-0", vary, "small")
        eventually(lambda: not workspace.trace("blobs-0", vary, "small").job.active)
        return workspace.trace("blobs-0", vary, "small")

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as source:
        threading.Thread(target=source.serve_forever, daemon=True).start()
        url, sha256 = f"http://127.0.0.1:{source.server_port}/local.csv", hashlib.sha256(content).hexdigest()
        (tmp_path / "sitecustomize.py").write_text(LOCAL_SOURCE.format(url=url, sha256=sha256))
        monkeypatch.syspath_prepend(tmp_path)
        first = traced("features")
        source.shutdown()
    second = traced("label-flip")
    workspace.jobs.close()
    assert (first.job.status, second.job.status) == ("done", "done"), (first.job, second.job)
    assert [step.value for step in first.trace.steps] == [2, 1]
    assert (empty_home / "datasets" / "local.csv").read_bytes() == content


def test_a_file_at_the_size_limit_is_read_whole_and_one_byte_more_is_refused(tmp_path, small_atlas_folder):
    limit = Limits().max_upload_bytes
    header, block = frame(900, 100, features=40).assign(note="x" * 700).to_csv(index=False).encode().split(b"\n", 1)
    blocks = (limit - len(header) - 1) // len(block)
    content = b"\n".join([header, block * blocks]).ljust(limit, b"\n")
    with Server(tmp_path, "--atlas", small_atlas_folder) as server:
        ann = Visitor(server.url)
        upload = ann.send(content)
        assert f"{900 * blocks:,} normal rows, {100 * blocks:,} outliers" in ann.preview(upload, **CHOICES)
        refused = ann.ask("POST", "uploads", data=content + b"\n")
        assert (refused.status_code, "200 MB" in refused.text) == (413, True)
        ann.expect("DELETE", f"uploads/{upload}")
