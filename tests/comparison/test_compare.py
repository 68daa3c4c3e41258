"""`compare`, on an atlas of generated tables with blanks and categories."""

import re
import sys
from dataclasses import replace
from importlib import import_module
from urllib.parse import parse_qs, urlsplit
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
from occdash.comparison.leads import Leads
from occdash.detectors import make
from occdash.reports.comparison_charts import Charts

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


def test_a_sparse_region_gives_no_conclusion(compared):
    sparse = [found for found in compared.regions if found.families < 5]
    assert sparse and all((found.place, found.best) == (None, None) and np.isnan(found.lead.mean) for found in sparse)
    for text in (str(compared), compared.to_latex(), compared.to_html()):
        assert text.count("too few families") == len(sparse)


def test_a_copy_is_most_like_its_original_and_adds_nothing(compare, compared, tables):
    assert compared.nearest["my_nn"][0] == "nn"
    first = occdash.portfolio(1, tables / "atlas").detectors[0]
    copied = compare({"copy": make(first)})
    assert copied.nearest["copy"][0] == first and copied.correlations["copy"][first] == 1
    found = copied.contributions["copy"]
    assert (found.place, found.displaces, found.added.low, found.added.high) == (None, (), 0, 0)
    alone = occdash.portfolio(5, tables / "atlas")
    assert (copied.portfolio.detectors, copied.portfolio.covered) == (alone.detectors, alone.covered)
    assert "does not enter the portfolio of 5. It adds nothing" in str(copied)


def test_a_copy_is_known_even_on_one_problem_where_there_is_no_portfolio(compare):
    one = compare({"copy": make("pca")}, problems=["t03"])
    assert (one.nearest["copy"][0], one.portfolio, one.contributions) == ("pca", None, {})
    assert "may be chance" in str(one) and "no portfolio" in one.to_html()


def test_a_plugin_that_wins_somewhere_enters_and_displaces_a_member(compared, tables):
    """It is perfect on half of the families, and guesses on the others."""
    wins = [int(entry.family[1:]) < 6 for entry in compared.entries]
    outcomes = tuple(replace(compared.outcomes["coin"][0], auc=1.0 if won else 0.5) for won in wins)
    made = replace(compared, outcomes={"half": outcomes})
    found = made.contributions["half"]
    before = occdash.portfolio(5, tables / "atlas").detectors
    assert made.portfolio.detectors[found.place - 1] == "half"
    assert set(found.displaces) == set(before) - set(made.portfolio.detectors) != set()
    assert found.added.low < found.added.mean < found.added.high and found.added.mean > 0
    assert found.covered == pytest.approx(made.portfolio.covered[-1])


def test_the_link_holds_the_leads_for_its_own_atlas_alone(compared, small_atlas):
    texts = parse_qs(urlsplit(compared.link()).fragment)["results"][0].split(",")
    leads = Leads.from_text(texts[1], compared.atlas)
    expected = compared.aucs["coin"] - compared.aucs[compared.rival]
    assert (leads.plugin, leads.by_id) == ("coin", pytest.approx(expected.to_dict(), abs=0.00051))
    for text, atlas in ((texts[1], small_atlas), (texts[1][:-9], compared.atlas), ("é", compared.atlas)):
        with pytest.raises(ValueError):
            Leads.from_text(text, atlas)


def test_the_lead_map_has_the_directions_of_the_atlas(compared_on_wide):
    drawn = Charts(compared_on_wide).lead_maps["mine"].as_file("svg").decode()
    assert all(words in drawn for words in ("classes overlap", "classes apart", "typical mean AUC", "many rows"))


def test_each_figure_is_a_file_of_a_columns_width(compared, tmp_path):
    compared.save(tmp_path)
    for stem in ("ranks", "portfolio", "lead-map-my_nn", "lead-map-coin"):
        assert ElementTree.parse(tmp_path / f"{stem}.svg").getroot().get("width") == "237.6pt"
        assert re.search(rb"/MediaBox \[ 0 0 237.6 ", (tmp_path / f"{stem}.pdf").read_bytes())
    words = list(ElementTree.parse(tmp_path / "ranks.svg").getroot().itertext())
    assert len([word for word in words if re.fullmatch(r"\d+\.\d \w+|\w+ \d+\.\d", word)]) == 10
    compared.save(tmp_path)
    (tmp_path / "ranks.pdf").write_text("my own")
    with pytest.raises(InputError, match="not a comparison"):
        compared.save(tmp_path)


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
    assert "<b>#" not in limited.to_html()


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
    assert not re.search(
        r"<script|<link|src=|url\((?!#)", (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    )
