"""`compare`, on an atlas of generated tables with blanks and categories."""

import re
import sys
from importlib import import_module
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster
from pyod.models.knn import KNN
from scipy import stats
from sklearn.base import BaseEstimator

import occdash
from occdash import InputError
from occdash.api import building
from occdash.cli import main
from occdash.detectors import make

NASTY = r"R&D_50% <b>#{~^\$}"


class Coin(BaseEstimator):
    def fit(self, X, y=None):
        self.rng_ = np.random.default_rng(list(X[:2].tobytes()))
        return self

    def score_samples(self, X):
        return self.rng_.random(len(X))


class Fussy(Coin):
    def fit(self, X, y=None):
        if len(X) < 22:
            raise ValueError("<too few>")
        return super().fit(X)


class Absent(Coin):
    def __reduce__(self):
        return import_module, ("not_on_the_cluster",)


@pytest.fixture(scope="module")
def tables(tmp_path_factory, quick_protocol):
    """Fourteen tables in twelve families, beside their atlas."""
    folder = tmp_path_factory.mktemp("bench")
    for number in range(14):
        rng, targets = np.random.default_rng(number), 20 + 2 * number
        rows = rng.normal(size=(targets + 20, 2 + number % 4)) + 2 * (np.arange(targets + 20) >= targets)[:, None]
        frame = (
            pd.DataFrame(rows * 10.0 ** np.arange(rows.shape[1])).add_prefix("x").mask(rng.random(rows.shape) < 0.03)
        )
        frame.assign(shift=rng.choice(["day", "night"], len(rows)), state=["ok"] * targets + ["bad"] * 20).to_csv(
            folder / f"t{number:02}.csv", index=False
        )
        about = {"family": f"f{number % 12}", "domain": NASTY if number % 2 else "pumps", "name": f"{NASTY} {number}"}
        about["origin"] = ("observed", "staged", "classes")[number % 3]
        (folder / f"t{number:02}.toml").write_text("\n".join(f"{key} = '{text}'" for key, text in about.items()))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(building, "WIDE", quick_protocol)
        occdash.build(folder, folder / "atlas", label="state", target="ok", jobs=1)
    return folder


@pytest.fixture(scope="module")
def compare(tables):
    def run(plugins, **settings):
        return occdash.compare(plugins, **{"atlas": tables / "atlas", "data_dir": tables, "jobs": 1} | settings)

    return run


@pytest.fixture(scope="module")
def compared(compare):
    return compare({"my_nn": make("nn"), "coin": Coin()})


def test_only_the_given_problems_are_used_and_their_coverage_is_told(compare, compared, tables):
    suite = occdash.pick(4, tables / "atlas")
    some = compare({"my_nn": make("nn")}, problems=suite)
    assert list(some.aucs.index) == suite.ids
    assert some.aucs["my_nn"].equals(compared.aucs["my_nn"][suite.ids])
    headline = occdash.cover(suite).headline
    assert headline in str(some) and headline in some.to_html() and headline.replace("%", r"\%") in some.to_latex()
    assert compared.coverage is None
    assert list(compare({"my_nn": make("nn")}, problems=["t00", "t01", "t02"], domain="pumps").aucs.index) == [
        "t00",
        "t02",
    ]


def test_a_built_in_detector_ties_with_itself(compared, compare):
    assert compared.aucs["my_nn"].tolist() == compared.aucs["nn"].tolist()
    duel = next(duel for duel in compared.duels if (duel.plugin, duel.other) == ("my_nn", "nn"))
    assert (duel.wins, duel.ties, duel.losses, duel.lead.mean, duel.p_holm) == (0, 12, 0, 0, 1)
    seeded = compare({"my_kmeans": make("kmeans")}, max_rows=24).aucs
    assert seeded["my_kmeans"].tolist() == seeded["kmeans"].tolist()


def test_a_random_scorer_comes_last(compared):
    last = compared.records[-1]
    assert (last.detector, last.place) == ("coin", 10)
    assert last.auc.low < 0.5 < last.auc.high
    verdicts = {(duel.plugin, duel.other): duel.verdict for duel in compared.duels}
    assert (verdicts["coin", "gauss"], verdicts["my_nn", "coin"]) == ("worse", "better")
    assert "one test row at a time" in str(compared).partition("== coin")[2]
    assert "one test row at a time" not in str(compared).partition("== coin")[0]


def test_each_family_counts_once(compared):
    means = compared.to_frame().fillna({"auc": 0.5}).pivot_table("auc", "family", "detector")
    for record in compared.records:
        assert record.auc.mean == pytest.approx(means[record.detector].mean())
        assert record.rank.mean == pytest.approx(means.round(9).rank(axis=1, ascending=False)[record.detector].mean())
    duel = next(duel for duel in compared.duels if (duel.plugin, duel.other) == ("coin", "gauss"))
    assert duel.p_value == pytest.approx(stats.wilcoxon(means["coin"], means["gauss"]).pvalue)
    assert duel.p_holm == pytest.approx(17 * 2 / 2**12)  # 2 × 8 pairs with the atlas's, and one of the two plugins


def test_a_regions_lead_is_over_its_best_detector(compared):
    found = next(found for found in compared.regions if found.plugin == "coin")
    rows = compared.to_frame().fillna({"auc": 0.5}).query("region == @found.region")
    means = rows.pivot_table("auc", "family", "detector").mean()
    assert found.lead.mean == pytest.approx(means["coin"] - means.drop(["coin", "my_nn"]).max())
    assert sum(found.problems for found in compared.regions if found.plugin == "coin") == 14


@pytest.mark.parametrize(
    ("limits", "numbers"),
    [
        ({"origin": "real", "max_rows": 28}, [0, 1, 3, 4]),
        ({"origin": ["classes"], "domain": "pumps"}, [2, 8]),
        ({"min_rows": 40, "min_features": 5, "max_features": 5}, [10]),
    ],
)
def test_problems_can_be_limited(compare, compared, limits, numbers):
    limited = compare({"my_nn": make("nn")}, **limits)
    assert list(limited.aucs.index) == [f"t{number:02}" for number in numbers]
    assert "would stay undecided" in limited.warnings[0]
    assert "nan" not in re.findall(r"\w+", f"{limited} {limited.to_html()} {limited.to_latex()}")


def test_failures_are_counted_explained_and_tried_again(compare):
    compare({"fussy": Fussy()}, max_rows=26)
    lines = []
    compared = compare({"fussy": Fussy()}, max_rows=26, report=lines.append)
    assert (lines[0], len(lines)) == ("1 of 4 results are in the cache.", 4)
    assert compared.records[-1].failures == 3
    assert "3 problems, most often with: ValueError: &lt;too few&gt;" in compared.to_html()
    assert "failed on every problem" in compare({"fussy": Fussy()}, max_rows=20).warnings[0]


def test_a_stopped_run_resumes(compare, compared, empty_home):
    def stop(line):
        if line.startswith("[2/"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        compare({"my_nn": make("nn")}, max_rows=26, report=stop)
    lines = []
    resumed = compare({"my_nn": make("nn")}, max_rows=26, report=lines.append)
    assert [line[:6] for line in lines] == ["2 of 4", "[3/4] ", "[4/4] "]
    assert resumed.aucs["my_nn"].tolist() == compared.aucs["nn"].tolist()[:4]


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_cluster_gives_the_same_result(compare, empty_home, tmp_path):
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path, "silence_logs": 50}
    with LocalCluster(n_workers=1, threads_per_worker=2, processes=False, protocol="tcp", **settings) as cluster:
        there = {"max_rows": 24, "scheduler": cluster.scheduler_address, "jobs": -1}
        compared = compare({"my_nn": KNN(n_neighbors=1)}, **there)
        assert 15 <= cluster.scheduler.n_tasks < 30  # five for each problem, and none that the plugin sent itself
        with pytest.raises(InputError, match="able to import the plugin"):
            compare({"absent": Absent()}, **there)
    assert compared.aucs["my_nn"].tolist() == compared.aucs["nn"].tolist()


@pytest.mark.parametrize(
    ("plugins", "settings", "message"),
    [
        ({}, {}, "dictionary"),
        ({"nn": Coin()}, {}, "another name"),
        ({"coin": Coin()}, {"domain": "pump"}, "no domain 'pump'.*pumps"),
        ({"coin": Coin()}, {"origin": "simulated"}, "No problem .* origin simulated"),
        ({"mine": make("pca")}, {"data_dir": None}, "--data-dir"),
    ],
)
def test_bad_input_is_named(compare, plugins, settings, message):
    with pytest.raises(InputError, match=message):
        compare(plugins, **settings)


def test_a_table_that_has_changed_is_refused(compare, tables, tmp_path):
    pd.read_csv(tables / "t00.csv").iloc[1:].to_csv(tmp_path / "t00.csv", index=False)
    with pytest.raises(InputError, match="not the one that the atlas was built from"):
        compare({"mine": make("pca")}, data_dir=tmp_path)


def test_users_text_stays_text(compare, compared):
    limited = compare({"my_nn": make("nn")}, domain=NASTY)
    escaped = r"R\&D\_50\% \textless{}b\textgreater{}\#\{\textasciitilde{}\textasciicircum{}\textbackslash{}\$\}"
    assert escaped in limited.to_latex()
    assert r"\textbf{my\_nn} & " in limited.to_latex()
    html = limited.to_html()
    assert "<b>#" not in html
    diagram, lead_map = map(ElementTree.fromstring, re.findall(r"(?s)<svg.*?</svg>", html))
    assert len([text for text in diagram.iter("text") if re.search(r"^\d+\.\d \w|^\w+ \d+\.\d$", text.text)]) == 9
    leads = limited.aucs["my_nn"] - limited.aucs[limited.rival]
    assert {title.text for title in lead_map.iter("title")} == {
        f"{NASTY} {int(key[1:])}: {lead:+.3f}" for key, lead in leads.items()
    }


def test_the_command_prints_and_saves(tables, compared, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "benched.py").write_text("import occdash\nDETECTORS = {'mine': occdash.detectors.make('nn')}")
    words = ["--atlas", str(tables / "atlas"), "--data-dir", str(tables), "--origin", "real", "--out", "out"]
    assert main(["compare", "--plugin", "benched", "--jobs", "1", *words]) == 0
    assert capsys.readouterr().out.startswith("10 problems in 8 families of the atlas")
    problems, detectors, tests = (pd.read_csv(f"out/{name}.csv") for name in ("problems", "detectors", "tests"))
    assert (len(problems), len(detectors), len(tests)) == (90, 9, 8)
    assert detectors.set_index("detector").seconds["mine"] == pytest.approx(problems.seconds.sum())
    assert problems.seconds.sum() > 0
    assert not re.search(r"<script|src=|href=|url\(", (tmp_path / "out" / "report.html").read_text(encoding="utf-8"))
