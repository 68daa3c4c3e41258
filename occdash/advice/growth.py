"""Measuring what the advised model gains from more data, on samples of an atlas's problems.

Each draw takes nested samples of one problem, every size four times the last, and fits the model on each pair of sizes.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from zlib import crc32

import numpy as np

from occdash import checks
from occdash.advice.gains import FEWEST_FAMILIES, Draw, Growth
from occdash.advice.results import FACTOR
from occdash.advice.samples import as_known_rows
from occdash.arrays import Floats, Ints
from occdash.atlas.atlas import Atlas, Entry
from occdash.atlas.sources import problems_of
from occdash.checks.reference import Options
from occdash.checks.table.all_round import AllRound
from occdash.detectors import registry
from occdash.detectors.auc import auc
from occdash.detectors.learned import Learned
from occdash.scoring.scorer.combining import Combination
from occdash.scoring.scorer.measuring import FittedChecks
from occdash.store.cache import cache_key, read_cached, write_cached
from occdash.tables.problem import Problem

# A family's draws start from these sizes, so that together they fill the gaps between the steps of four.
_FIRST_ROWS = (10, 20, 32)
_FIRST_OUTLIERS = (3, 5, 10)
_MOST_ROWS = 8192
_MOST_OUTLIERS = 1280
_MOST_CELLS = 400_000  # of a sample's normal rows, which bounds the time that a wide table takes
_FEWEST_FRESH = 30  # rows of each class, which no sample holds and on which the gain is measured
_MOST_FRESH = 250


def measure_growth(
    atlas: Atlas, data_dir: Path | None = None, on_progress: Callable[[int, int], None] | None = None
) -> Growth | None:
    """Three draws from each family with enough rows. Each is cached as it ends, so a run that was stopped resumes.

    None for an atlas with too few such families to forecast from.
    """
    plans = list(_plans(atlas.entries))
    if len({entry.family for entry, *_ in plans}) < FEWEST_FAMILIES:
        return None
    setting = ("growth", checks.REVISION, registry.REVISION, atlas.fingerprint, _FEWEST_FRESH, _MOST_FRESH)
    keys = [cache_key(*setting, entry.id, rows, outliers) for entry, rows, outliers in plans]
    found = read_cached(keys)
    missing = [(key, plan) for key, plan in zip(keys, plans, strict=True) if key not in found]
    problems = problems_of([entry for _, (entry, *_) in missing], data_dir)
    for (key, (entry, rows, outliers)), problem in zip(missing, problems, strict=True):
        fresh, seen = grown_aucs(problem, rows, outliers, seed=crc32(f"{entry.id} {outliers}".encode()))
        found[key] = {"fresh": fresh, "seen": seen}
        write_cached({key: found[key]})
        if on_progress:
            on_progress(len(found), len(keys))
    draws = (
        Draw(entry.family, rows, outliers, found[key]["fresh"].round(3).tolist(), found[key]["seen"].round(3).tolist())
        for key, (entry, rows, outliers) in zip(keys, plans, strict=True)
    )
    return Growth(tuple(draws))


def _plans(entries: Sequence[Entry]) -> Iterator[tuple[Entry, list[int], list[int]]]:
    """Each draw's problem, its numbers of normal rows, and its numbers of outliers from 0."""
    by_family: dict[str, list[Entry]] = {}
    for entry in entries:
        spare_rows = entry.profile.targets - _FEWEST_FRESH
        spare_outliers = entry.profile.outliers - _FEWEST_FRESH
        if spare_rows >= _FIRST_ROWS[0] and spare_outliers >= _FIRST_OUTLIERS[0]:
            by_family.setdefault(entry.family, []).append(entry)
    for family, members in by_family.items():
        rng = np.random.default_rng(crc32(family.encode()))
        chosen = sorted(islice(cycle(rng.permutation(len(members))), len(_FIRST_ROWS)))
        starts = zip(rng.permutation(_FIRST_ROWS), rng.permutation(_FIRST_OUTLIERS), strict=True)
        for place, (first_rows, first_outliers) in zip(chosen, starts, strict=True):
            profile = members[place].profile
            rows = _sizes(first_rows, min(profile.targets - _FEWEST_FRESH, _MOST_ROWS, _MOST_CELLS // profile.features))
            outliers = _sizes(first_outliers, min(profile.outliers - _FEWEST_FRESH, _MOST_OUTLIERS))
            if rows and outliers:
                yield members[place], rows, [0, *outliers]


def _sizes(first: int, most: int) -> list[int]:
    return [int(first), *_sizes(FACTOR * first, most)] if first <= most else []


def grown_aucs(problem: Problem, rows: Sequence[int], outliers: Sequence[int], seed: int) -> tuple[Floats, Floats]:
    """The model's AUC (rows, outliers) on fresh rows, and as the owner of each sample would see it.

    The owner has only so many rows to measure it on, so that AUC is from as many others that the model has not seen.
    """
    rng = np.random.default_rng(seed)
    normal = rng.permutation(len(problem.targets))[: rows[-1] + _MOST_FRESH]
    faulty = rng.permutation(len(problem.outliers))[: outliers[-1] + _MOST_FRESH]
    known = as_known_rows(replace(problem, targets=problem.targets[normal], outliers=problem.outliers[faulty]))
    fresh, seen = np.full((2, len(rows), len(outliers)), 0.5)
    for row, row_count in enumerate(rows):
        fresh_normal, seen_normal = _tested(known.normal, rows, row_count)
        judged = known.rows.at(np.concatenate([fresh_normal, seen_normal, known.outliers]))
        sample = replace(known, normal=known.normal[:row_count], outliers=known.outliers[:0])
        reference = sample.of_table(known.rows, Options(Learned())).reference
        # Known outliers change the all-round check alone, so the other checks are fitted once.
        measures = np.zeros((len(known.rows), len(checks.CHECKS)))
        measures[judged.positions] = FittedChecks(reference).measure(judged)
        for column, count in enumerate(outliers):
            fresh_outliers, seen_outliers = _tested(known.outliers, outliers, count)
            used = known.rows.at(np.concatenate([fresh_normal, seen_normal, fresh_outliers, seen_outliers]))
            if count:
                taught = replace(sample, outliers=known.outliers[:count])
                all_round = AllRound(taught.reference(reference.normal, known.rows, reference.options))
                measures[used.positions, checks.CHECKS.index(AllRound)] = all_round.measure(used)
            scores = np.zeros(len(known.rows))
            combination = Combination(measures[seen_normal], is_log=False, knows_outliers=count > 0)
            scores[used.positions] = -combination.scores(measures[used.positions])
            fresh[row, column] = auc(scores[fresh_normal], scores[fresh_outliers])
            if count:
                seen[row, column] = auc(scores[seen_normal], scores[seen_outliers])
    return fresh, seen


def _tested(positions: Ints, sizes: Sequence[int], count: int) -> tuple[Ints, Ints]:
    """Of one class: the fresh rows, and as many as a sample of `count` from those that follow it."""
    return positions[sizes[-1] :], positions[count:][: min(count, _MOST_FRESH)]
