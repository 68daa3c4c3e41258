"""Running plugins alone. Each finished problem goes into the cache, so a run that was stopped resumes where it was."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import groupby, islice
from math import ceil
from pathlib import Path
from time import perf_counter
from typing import Self

import numpy as np

from occdash.arrays import Floats
from occdash.atlas.atlas import Entry
from occdash.atlas.build import with_plugins
from occdash.atlas.profile import Profile
from occdash.atlas.rows import check_sizes
from occdash.atlas.sources import problem_of
from occdash.atlas.suites.suite import Suite
from occdash.detectors.digest import code_digest
from occdash.detectors.plugin import Plugin, Plugins
from occdash.detectors.registry import REVISION
from occdash.detectors.rows import Query, TrainingSet
from occdash.method.folds import make_folds
from occdash.method.processes import Task, run_tasks
from occdash.method.protocol import Protocol
from occdash.method.validation import FOLDS_PER_TASK, HeldOut, Verdicts, fold_tasks
from occdash.store.cache import cache_key, read_cached, write_cached
from occdash.tables.catalogue.listing import source_named
from occdash.tables.catalogue.loading import load
from occdash.tables.problem import Problem


@dataclass(frozen=True)
class Outcome:
    """A plugin on one problem: its AUC, or NaN and the reason. `seconds` are spent in the plugin, over all folds."""

    auc: float
    failure: str
    seconds: float
    row_by_row: bool


@dataclass(eq=False)
class _Watched(Plugin):
    """A plugin that notes how it ran. The copies for each fold share these lists with their pattern."""

    laps: list[float] = field(default_factory=list)
    escorted: list[bool] = field(default_factory=list)

    def fit(self, train: TrainingSet) -> Self:
        start = perf_counter()
        super().fit(train)
        self.laps.append(perf_counter() - start)
        self.escorted.append(self.escort is not None)
        return self

    def score(self, query: Query) -> Floats:
        start = perf_counter()
        scores = super().score(query)
        self.laps.append(perf_counter() - start)
        return scores


def run_plugins(
    suite: Suite,
    plugins: Plugins,
    data_dir: Path | None,
    jobs: int,
    report: Callable[[str], None],
) -> dict[str, tuple[Outcome, ...]]:
    """Each plugin's outcomes, in the suite's order. A failure is not kept, as it may have been the machine's."""
    atlas, entries = suite.atlas, suite.entries
    keys: dict[tuple[Entry, str], str] = {}
    for spec in with_plugins(replace(atlas.protocol, detectors=()), plugins).detectors:
        setting = "compare", REVISION, atlas.fingerprint, spec.params, code_digest(plugins[spec.name])
        keys |= {(entry, spec.name): cache_key(*setting, _version(entry, suite)) for entry in entries}
    cached = read_cached(keys.values())
    outcomes = {
        pair: Outcome(**{name: value.item() for name, value in cached[key].items()})
        for pair, key in keys.items()
        if key in cached
    }
    if outcomes:
        report(f"{len(outcomes):,} of {len(keys):,} results are in the cache.")
    missing = [(entry, name) for entry in entries for name in plugins if (entry, name) not in outcomes]
    folders = {guest.entry: guest.folder for guest in suite.guests.values()}
    for (folder, _), of_table in groupby(missing, key=lambda pair: (folders.get(pair[0]), pair[0].source)):
        pairs = list(of_table)
        problems = _problems([entry for entry, _ in pairs], folder or data_dir)
        runs = [(problems[entry], name) for entry, name in pairs]
        for (entry, name), outcome in zip(pairs, _outcomes(runs, plugins, atlas.protocol, jobs), strict=True):
            outcomes[entry, name] = outcome
            if not outcome.failure:
                write_cached({keys[entry, name]: {key: np.array(value) for key, value in asdict(outcome).items()}})
            result = f"failed. {outcome.failure}" if outcome.failure else f"{outcome.auc:.3f}, {outcome.seconds:.1f} s"
            report(f"[{len(outcomes)}/{len(keys)}] {entry.id}: {name} {result}")
    return {name: tuple(outcomes[entry, name] for entry in entries) for name in plugins}


def _version(entry: Entry, suite: Suite) -> str:
    """The atlas's fingerprint does not cover a guest, whose table may change under the same id."""
    return cache_key(entry.id, entry.profile.to_json()) if entry.id in suite.guests else entry.id


def _problems(entries: Sequence[Entry], data_dir: Path | None) -> dict[Entry, Problem]:
    """The problems of one table. A table of the catalogue is read once for them all."""
    first = entries[0]
    table = (
        load(source_named(first.source), data_dir, first.keeps_blanks) if first.source and not first.recipe else None
    )
    problems = {e: table.problem(e.target) if table else problem_of(e, data_dir) for e in dict.fromkeys(entries)}
    for entry, problem in problems.items():
        check_sizes(entry, problem)
    return problems


def _outcomes(
    runs: Sequence[tuple[Problem, str]], plugins: Plugins, protocol: Protocol, jobs: int
) -> Iterator[Outcome]:
    """One stream of tasks serves all the runs, so that no worker waits between them."""
    all_folds = [make_folds(len(problem.targets), len(problem.outliers), protocol) for problem, _ in runs]
    tasks = (
        (_watch, (task, _Watched(plugins[name], reject=protocol.reject, random_state=protocol.seed)))
        for (problem, name), folds in zip(runs, all_folds, strict=True)
        for task in fold_tasks(problem, folds, {}, protocol.scaling)
    )
    results = run_tasks(tasks, jobs)
    for (problem, name), folds in zip(runs, all_folds, strict=True):
        parts, seconds, escorted = zip(*islice(results, ceil(len(folds) / FOLDS_PER_TASK)), strict=True)
        profile = Profile.of(problem, HeldOut(folds, {name: Verdicts.join(parts)}))
        yield Outcome(float(profile.auc[0]), profile.failures.get(name, ""), sum(seconds), any(escorted))
    next(results, None)  # lets joblib finish


def _watch(task: Task[dict[str, Verdicts]], plugin: _Watched) -> tuple[Verdicts, float, bool]:
    run, (rows, folds, _, scaling) = task
    return run(rows, folds, {"": plugin}, scaling)[""], sum(plugin.laps), any(plugin.escorted)
