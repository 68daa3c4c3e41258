"""`compare`: new detectors against those of an atlas."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Unpack
from urllib.parse import urlencode

import pandas as pd

from occdash.api.cluster import on_cluster
from occdash.api.suites import atlas_for
from occdash.atlas.atlas import Atlas
from occdash.atlas.sources import origin_of
from occdash.atlas.suites.gathering import Gatherer, SuiteLike
from occdash.atlas.suites.selection import Filters, Selection
from occdash.atlas.suites.suite import Suite
from occdash.comparison import sentences
from occdash.comparison.latex import as_latex
from occdash.comparison.results import Duel, Record, RegionRecord, Results
from occdash.comparison.running import run_plugins
from occdash.detectors.plugin import Plugins, describe
from occdash.errors import InputError
from occdash.store.kinds import COMPARISON
from occdash.store.writing import write_files
from occdash.tables.export import to_csv


class Compared(Results):
    """What `compare` found. Printing it gives the command's text.

    Each family of datasets counts once, and a failure counts as an AUC of 0.5. Means come with their 95% interval over
    families, as `mean`, `low` and `high`.

    Attributes
    ----------
    records : each detector's `place`, `auc`, `rank`, `failures` and `seconds`, the best mean rank first.
    duels : each `plugin` against each `other`: `lead`, `wins`, `ties`, `losses`, `p_value`, `p_holm` and `verdict`.
    regions : each `plugin` in each `region` of the map: its `place`, and its `lead` over the atlas's `best` there.
        A region with fewer than 5 families has none of these.
    nearest : for each plugin, the atlas's detectors, the one most like it first. `correlations` has the figures.
    portfolio : the `Portfolio` of 5, with the plugins among the candidates; None with fewer than 3 families.
    contributions : for each plugin by itself, its `place` in that, whom it `displaces`, and the share `added`.
    aucs : a DataFrame (problems, detectors), with NaN for a failure.
    coverage : what the problems cover of the atlas, as from `cover`; None where all were used.
    critical_difference : the least gap between two mean ranks that Nemenyi's test takes for real.

    Example
    -------
    >>> [duel.other for duel in compared.duels if duel.verdict == "better"]
    """

    def __repr__(self) -> str:
        return sentences.as_text(self)

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(sentences.warnings(self))

    def to_frame(self) -> pd.DataFrame:
        """A row for each problem and detector. Only plugins have `seconds`."""
        rows = []
        for at, entry in enumerate(self.entries):
            profile, region = entry.profile, self.region_names.get(entry.id, "")
            about = {"id": entry.id, "family": entry.family, "domain": entry.domain, "origin": origin_of(entry)}
            sizes = {"region": region, "targets": profile.targets, "features": profile.features}
            results = [(name, each[at].auc, each[at].failure, each[at].seconds) for name, each in self.outcomes.items()]
            stored = [
                (name, auc, profile.failures.get(name, ""), None) for name, auc in profile.auc_by_detector.items()
            ]
            for detector, auc, failure, seconds in [*results, *stored]:
                rows.append(about | sizes | {"detector": detector, "auc": auc, "failure": failure, "seconds": seconds})
        return pd.DataFrame(rows)

    def link(self, server: str = "http://127.0.0.1:8050") -> str:
        """The address that colours a dashboard's map by the result. It holds the result, so nothing is stored."""
        keys = {
            "v": 1,
            "atlas": self.atlas.name,
            "map": self.atlas.main_map.name,
            "colour": f"lead:{next(iter(self.outcomes))}",
            "results": ",".join(self.leads(plugin).to_text(self.atlas) for plugin in self.outcomes),
        }
        # In the fragment, since servers refuse long queries.
        return f"{server.rstrip('/')}/#{urlencode(keys, safe=':,')}"

    def to_latex(self) -> str:
        """The records, the portfolio, the paired tests and the regions, as tables for the package booktabs."""
        return as_latex(self)

    def to_html(self) -> str:
        """A self-contained report, with all the figures."""
        from occdash.reports.comparison import as_html  # Matplotlib is slow to import, and `show` does without it.

        return as_html(self, self.link())

    def save(self, folder: str | Path) -> None:
        """Write report.html, tables.tex, four CSV files, and each figure as SVG and PDF at a paper's column width."""
        from occdash.reports.comparison_charts import Charts

        files = {
            "report.html": self.to_html(),
            "tables.tex": self.to_latex(),
            "problems.csv": to_csv(self.to_frame()),
            "detectors.csv": _csv(self.records),
            "tests.csv": _csv(self.duels),
            "regions.csv": _csv(self.regions),
        }
        write_files(folder, {**files, **Charts(self).files()}, COMPARISON)


def compare(
    plugins: Plugins,
    atlas: str | Path | Atlas | None = None,
    *,
    problems: SuiteLike | None = None,
    data_dir: str | Path | None = None,
    scheduler: str | None = None,
    jobs: int = -1,
    report: Callable[[str], None] = lambda line: None,
    **filters: Unpack[Filters],
) -> Compared:
    """Run only your detectors, on an atlas's own folds, and set them against its results. A stopped run resumes.

    Parameters
    ----------
    plugins : your scikit-learn or PyOD estimators, by name.
    atlas : "wide", "paper", or your own. By default that of a given `Suite`, or else "wide".
    problems : use only these: a `Suite`, ids, a file of ids, "adbench" or "paper", or a list of any of them.
    data_dir : the folder of the atlas's tables. Without it, the catalogue's are downloaded.
    scheduler : the address of a dask.distributed cluster to run on.
    jobs : the number of worker processes; -1 is one for each core.
    report : called with a line of progress for each problem.
    origin : use only problems whose outliers have this origin, or one of these. "real" is all but "classes".
    domain : use only problems of this domain, or of these.
    min_rows, max_rows, min_features, max_features : use only problems of this size. Rows are normal rows.

    Example
    -------
    >>> compared = occdash.compare({"my_knn": KNN()}, problems=occdash.pick(20))
    >>> compared.save("comparison")
    """
    if not isinstance(plugins, Mapping) or not plugins:
        raise InputError('Give the detectors in a dictionary, such as {"my_knn": KNN()}.')
    selection, loaded = Selection.of(**filters), atlas_for(atlas, problems)
    if taken := [name for name in plugins if name in loaded.detectors]:
        raise InputError(f"The atlas {loaded.name} has a detector {taken[0]} already. Give yours another name.")
    folder = None if data_dir is None else Path(data_dir)
    with on_cluster(scheduler, plugins):
        if problems is None:
            suite = Suite("", loaded, selection.entries(loaded))
        else:
            suite = _passing(Gatherer(loaded, folder, jobs=jobs, report=report).suite(problems), selection)
        outcomes = run_plugins(suite, plugins, folder, jobs, report)
    descriptions = {name: describe(name, estimator) for name, estimator in plugins.items()}
    return Compared(suite, selection, outcomes, descriptions)


def _passing(suite: Suite, selection: Selection) -> Suite:
    bare = {entry.id: "It has no outliers." for entry in suite.entries if entry.profile.mean_auc is None}
    return replace(suite, entries=selection.entries(suite.atlas, suite), left_out={**suite.left_out, **bare})


def _csv(rows: Iterable[Record | Duel | RegionRecord]) -> str:
    return to_csv(pd.json_normalize([asdict(row) for row in rows], sep="_").convert_dtypes())
