import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from scipy.io import savemat

from occdash.atlas.atlas import Identity
from occdash.atlas.rows import rows_of
from occdash.errors import InputError
from occdash.tables.catalogue.credits import credits_markdown
from occdash.tables.catalogue.listing import paper_problems, sources
from occdash.tables.catalogue.loading import load, load_frame

TEXT = "id,x,kind,pair,y\n" + "1,0.5,1,u,1.0\n" * 10 + "2,1.5,2,v,2\n3,2.5,3,v,3\n4,NA,4,u,1\n"


@pytest.fixture
def describe(tmp_path):
    """A source for a file in tmp_path, at an address on this machine."""

    def source(file, **recipe):
        plain = {"drop": (), "categorical": (), "class_names": {}, "kind": "multiclass", "url": "http://127.0.0.1:0/"}
        checksum = hashlib.sha256((tmp_path / file).read_bytes()).hexdigest()
        return replace(sources()["iris"], file=file, sha256=checksum, **plain | recipe)

    return source


@pytest.fixture
def text_source(tmp_path, describe):
    (tmp_path / "t.csv").write_text(TEXT)
    recipe = {"label": "y", "drop": ("id",), "categorical": ("kind",), "class_names": {"1": "normal", "*": "odd"}}
    return describe("t.csv", format="csv", header=True, missing="NA", **recipe)


@pytest.fixture
def address(tmp_path, empty_home):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_lists_agree():
    assert (len(sources()), len(paper_problems())) == (308, 91)
    assert {problem.source for problem in paper_problems()} <= sources().keys()
    assert all(source.credit and source.licence and len(source.sha256) == 64 for source in sources().values())


def test_the_credits_page_is_current():
    assert credits_markdown() in (Path(__file__).parents[2] / "docs" / "credits.md").read_text(encoding="utf-8")


def test_the_recipe_drops_encodes_and_renames(text_source, tmp_path):
    rows = load(text_source, tmp_path)
    assert rows.features[-3:].tolist() == [[0.5, 1, 0, 0, 0], [1.5, 0, 1, 0, 1], [2.5, 0, 0, 1, 1]]
    assert rows.classes.tolist() == ["normal"] * 10 + ["odd"] * 2
    assert rows.target_classes() == ["normal"]
    assert (len(rows.problem("normal").targets), len(rows.problem("normal").outliers)) == (10, 2)
    assert load(replace(text_source, kind="anomaly", normal_label="odd"), tmp_path).target_classes() == ["odd"]


def test_rows_with_blanks_can_be_kept(tmp_path, describe):
    (tmp_path / "t.csv").write_text("x; kind; y\n1.5;a;1\nNA;b;1\n2.5;;2\n3.5;c;2\n4.5;c;\n")
    source = describe("t.csv", format="semicolon", header=True, missing="NA", label=" y")
    rows, nan = load(source, tmp_path, keep_blanks=True), np.nan
    np.testing.assert_equal(rows.features, [[1.5, 1, 0, 0], [nan, 0, 1, 0], [2.5, nan, nan, nan], [3.5, 0, 0, 1]])
    assert rows.problem("1").categories.tolist() == [-1, 1, 1, 1]
    assert load(source, tmp_path).features.tolist() == [[1.5, 0], [3.5, 1]]
    frame, classes = load_frame(source, tmp_path)
    assert (frame.dtypes.tolist(), classes.tolist()) == ([float, "category"], ["1", "1", "2", "2"])


def test_a_category_of_too_many_values_is_left_out_and_labels_may_go_by_row(tmp_path, describe):
    (tmp_path / "t.dat").write_text("".join(f"  {row}.5   part{row}\n" for row in range(101)))
    rows = load(describe("t.dat", format="whitespace", header=False, label="row>=100"), tmp_path)
    assert (rows.features.shape, rows.classes[-2:].tolist()) == ((101, 1), ["0", "1"])


def test_matrices_are_found_by_their_keys(tmp_path, describe):
    matrix = np.arange(6, dtype="uint8").reshape(3, 2)
    savemat(tmp_path / "p.mat", {"a": {"d": matrix, "l": [[1], [2], [2]]}})
    parts = {"train_pos_data_all": matrix[:1], "train_neg_data_all": matrix[1:2], "test_data": matrix[2:].T, "t": [2]}
    savemat(tmp_path / "s.mat", parts)
    for source in (
        describe("p.mat", format="prtools", data_key="a.d", label="a.l"),
        describe("s.mat", format="mat-split", label="t"),
    ):
        rows = load(source, tmp_path)
        assert (rows.features.dtype, rows.features.tolist(), rows.classes.tolist()) == (
            float,
            matrix.tolist(),
            ["1", "2", "2"],
        )


def test_a_changed_or_absent_file_is_refused(text_source, tmp_path):
    with pytest.raises(InputError, match="is missing"):
        load(text_source, tmp_path / "elsewhere")
    (tmp_path / "t.csv").write_text(TEXT + "\n")
    with pytest.raises(InputError, match="checksum"):
        load(text_source, tmp_path)


def test_a_problem_is_loaded_with_its_columns_and_its_terms(text_source, tmp_path, monkeypatch):
    monkeypatch.setitem(sources(), "made-up", text_source)
    identity = Identity("made-up.normal", "Made up", "", "made-up", "normal", credit="Us", keeps_blanks=True)
    rows = rows_of(identity, tmp_path)
    assert (rows.targets.shape, rows.outliers.shape) == ((11, 6), (2, 6)) and "Credit: Us" in repr(rows)
    assert list(rows.frame) == ["x", "kind", "pair", "outlier"]
    assert rows.frame.outlier.tolist() == [0] * 10 + [1, 1, 0] and np.isnan(rows.frame.x[12])


def test_a_download_shows_its_progress_and_is_kept(text_source, address, tmp_path, capsys):
    source = replace(text_source, url=f"{address}/t.csv")
    assert len(load(source).features) == 12
    assert "100%" in capsys.readouterr().err
    (tmp_path / "t.csv").unlink()
    assert len(load(source).features) == 12


def test_a_wrong_or_failed_download_leaves_nothing(text_source, address, empty_home):
    with pytest.raises(InputError, match="checksum"):
        load(replace(text_source, url=f"{address}/t.csv", sha256="0" * 64))
    with pytest.raises(InputError, match=r"could not be downloaded.*--data-dir"):
        load(replace(text_source, url=f"{address}/absent.csv"))
    assert not list((empty_home / "datasets").iterdir())
