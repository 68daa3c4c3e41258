"""Building an atlas. Each finished problem goes into the cache, so a build that was stopped resumes where it was."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from math import ceil

import numpy as np

from occdash.atlas.assemble import assemble
from occdash.atlas.atlas import Atlas, Entry, Identity
from occdash.atlas.portraits import portrait_of
from occdash.atlas.profile import Profile
from occdash.atlas.profiling import Validation, profile_problem
from occdash.atlas.sources import TableSource
from occdash.detectors.plugin import Plugins, describe
from occdash.detectors.registry import is_built_in
from occdash.errors import InputError
from occdash.method.processes import run_tasks
from occdash.method.protocol import DetectorSpec, Protocol
from occdash.method.validation import FOLDS_PER_TASK, fold_tasks, join_verdicts
from occdash.tables.problem import Problem


def build_atlas(
    name: str,
    tables: Sequence[TableSource],
    protocol: Protocol,
    *,
    plugins: Plugins | None = None,
    jobs: int = -1,
    report: Callable[[str], None] = lambda line: None,
) -> Atlas:
    """Profile every problem of every table, and map them. `report` gets a line for each problem."""
    protocol = with_plugins(protocol, plugins or {})
    entries, left_out = profile_tables(tables, protocol, plugins, jobs, report)
    probe = profile_problem(probe_problem(), protocol, plugins=plugins, jobs=jobs)
    return assemble(name, protocol, entries, probe, left_out)


def profile_tables(
    tables: Sequence[TableSource], protocol: Protocol, plugins: Plugins | None, jobs: int, report: Callable[[str], None]
) -> tuple[list[Entry], dict[str, str]]:
    """The tables' problems, and by id the reason for each that could not be profiled."""
    entries, left_out = [], {}
    for number, read in enumerate(tables, 1):
        progress = f"[table {number}/{len(tables)}]"
        validations: dict[Identity, Validation] = {}
        for candidate in read():
            try:
                validations[candidate.identity] = Validation.look_up(candidate.make(), protocol, plugins=plugins)
            except InputError as error:
                left_out[candidate.identity.id] = str(error)
                report(f"{progress} {candidate.identity.id}: left out. {error}")
        for identity, profile in zip(validations, _profiles(list(validations.values()), jobs), strict=True):
            portrait = portrait_of(validations[identity].problem, protocol.scaling)
            entries.append(Entry.of(identity, profile, portrait))
            report(f"{progress} {identity.id}: {_work_done(validations[identity])}")
    return entries, left_out


def with_plugins(protocol: Protocol, plugins: Plugins) -> Protocol:
    for name in plugins:
        if not (isinstance(name, str) and name.isidentifier()) or is_built_in(name):
            raise InputError(f"A plugin cannot be named {name!r}: use letters, digits and _, and no built-in name.")
    added = tuple(DetectorSpec(name, describe(name, estimator)) for name, estimator in plugins.items())
    return replace(protocol, detectors=protocol.detectors + added)


def probe_problem() -> Problem:
    """The small problem whose profile every atlas keeps, to show when the detectors have changed since."""
    rng = np.random.RandomState(0)  # NumPy promises that this generator's stream will never change
    mixing = rng.normal(size=(6, 6))
    return Problem(rng.normal(size=(30, 6)) @ mixing, rng.normal(0.5, 1.5, size=(20, 6)) @ mixing.T)


def _profiles(validations: list[Validation], jobs: int) -> Iterator[Profile]:
    """One stream of tasks serves all the problems, so that no worker waits between them."""
    results = run_tasks(
        (
            task
            for validation in validations
            if validation.missing
            for task in fold_tasks(
                validation.problem, validation.folds, validation.missing, validation.protocol.scaling
            )
        ),
        jobs,
    )
    for validation in validations:
        tasks = ceil(len(validation.folds) / FOLDS_PER_TASK)
        fitted = join_verdicts(list(islice(results, tasks))) if validation.missing else {}
        yield Profile.of(validation.problem, validation.complete(fitted))
    next(results, None)  # lets joblib finish


def _work_done(validation: Validation) -> str:
    if not validation.missing:
        return "from the cache"
    return f"fitted {', '.join(validation.missing) if validation.known else 'all detectors'}"
