"""Judging the advice on an atlas. Whatever is learnt from the atlas is learnt without the family that judges it."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from scipy.special import stdtrit

from occdash.advice.evidence import (
    ALL_ROUND,
    LABEL_COUNTS,
    AllRound,
    Comparison,
    Evidence,
    Interval,
    Strategy,
    labelled_strategy,
)
from occdash.advice.trials import MIN_TRIAL_OUTLIERS, Members, Trial
from occdash.arrays import Floats
from occdash.atlas.atlas import Atlas, Entry
from occdash.atlas.profiling import held_out
from occdash.atlas.sources import problem_of
from occdash.atlas.summary import best_aucs, family_weights, ranking_aucs
from occdash.data.catalogue.listing import sources
from occdash.data.catalogue.loading import load
from occdash.data.problem import Problem
from occdash.detectors.registry import is_built_in
from occdash.errors import InputError

MAX_MEMBERS = 4
MIN_FAMILIES = 3
PROFILE_RULE = "no outliers: the best on the nearest problems"

_BASELINES = ("nn", "iforest")
_WORTH_A_MEMBER = 0.001
_NEIGHBOURS = 30


def evaluate_advice(
    atlas: Atlas, data_dir: Path | None = None, on_progress: Callable[[int, int], None] | None = None
) -> Evidence:
    """Held-out scores come from the cache that the atlas's build left, and are computed again where it lacks them."""
    entries = [entry for entry in atlas.entries if entry.profile.mean_auc is not None]
    _check(atlas, entries)
    trials = []
    for problem in _problems(entries, data_dir):
        trials.append(Trial.of(held_out(problem, atlas.protocol)))
        if on_progress:
            on_progress(len(trials), len(entries))
    return weigh_evidence(atlas, entries, trials)


def _problems(entries: Sequence[Entry], data_dir: Path | None) -> Iterator[Problem]:
    """A catalogue's table is read once for all its problems, which stand together in an atlas."""
    table = lru_cache(maxsize=1)(lambda slug: load(sources()[slug], data_dir))
    for entry in entries:
        in_catalogue = entry.source and not entry.recipe
        yield table(entry.source).problem(entry.target) if in_catalogue else problem_of(entry, data_dir)


def weigh_evidence(atlas: Atlas, entries: Sequence[Entry], trials: Sequence[Trial]) -> Evidence:
    aucs, weights = ranking_aucs([entry.profile for entry in entries]), family_weights(entries)
    families = np.array([entry.family for entry in entries])
    # An ensemble fails with any of its members, so only detectors that always run may join one.
    always = [at for at, name in enumerate(atlas.detectors) if all(name not in e.profile.failures for e in entries)]
    pool = [at for at in always if is_built_in(atlas.detectors[at])]
    chosen = {family: choose_all_round(trials, weights * (families != family), pool) for family in set(families)}

    results: list[tuple[Entry, dict[str, float]]] = []
    for seed, (entry, trial) in enumerate(zip(entries, trials, strict=True)):
        if trial.outlier_count >= MIN_TRIAL_OUTLIERS:
            record = (weights * (families != entry.family)) @ aucs
            fixed = {
                "the best single detector on other families": (int(record.argmax()),),
                PROFILE_RULE: _from_neighbours(atlas, entries, trials, entry, chosen[entry.family]),
                ALL_ROUND: chosen[entry.family],
            }
            singles, of_fixed, of_labelled = trial.judge(list(fixed.values()), record, seed)
            found = {"a random detector": singles.mean()}
            found |= {f"always {name}": singles[atlas.detectors.index(name)] for name in _BASELINES}
            found |= dict(zip(fixed, of_fixed, strict=True))
            found |= dict(zip(map(labelled_strategy, LABEL_COUNTS), of_labelled, strict=True))
            results.append((entry, found | {"hindsight": singles.max()}))

    groups = {
        "all": results,
        "anomaly": [result for result in results if result[0].kind == "anomaly"],
        "machine monitoring": [result for result in results if result[0].domain == "machine monitoring"],
    }
    name = "+".join(atlas.detectors[at] for at in choose_all_round(trials, weights, pool))
    unseen = np.array([trial.auc(chosen[family]) for trial, family in zip(trials, families, strict=True)])
    return Evidence(
        atlas.fingerprint,
        AllRound.of(name, atlas.name, unseen, best_aucs([entry.profile for entry in entries]), weights),
        {group: _compare(found) for group, found in groups.items() if len({e.family for e, _ in found}) > 1},
    )


def choose_all_round(trials: Sequence[Trial], weights: Floats, pool: Sequence[int]) -> Members:
    """Start from the best detector, and add the member that helps most for as long as one helps."""
    members: Members = ()
    reached = 0.0
    while len(members) < min(MAX_MEMBERS, len(pool)):
        candidates = [tuple(sorted((*members, at))) for at in pool if at not in members]
        means = np.array([[trial.auc(candidate) for trial in trials] for candidate in candidates]) @ weights
        if (best := means.max() / weights.sum()) < reached + _WORTH_A_MEMBER:
            break
        members, reached = candidates[means.argmax()], best
    return members


def _from_neighbours(
    atlas: Atlas, entries: Sequence[Entry], trials: Sequence[Trial], entry: Entry, all_round: Members
) -> Members:
    """What did best on the nearest problems of the targets-only map: a detector, or the all-round choice."""
    nearest = atlas.map("targets-only").neighbours(entry.profile, _NEIGHBOURS, without_family=entry.family)
    ids = {neighbour.id for neighbour in nearest}
    near = [trial for other, trial in zip(entries, trials, strict=True) if other.id in ids]
    weights = family_weights([other for other in entries if other.id in ids])
    candidates = [all_round, *((at,) for at in range(len(atlas.detectors)))]
    return max(candidates, key=lambda members: float(weights @ [trial.auc(members) for trial in near]))


def _compare(results: Sequence[tuple[Entry, dict[str, float]]]) -> Comparison:
    _, family = np.unique([entry.family for entry, _ in results], return_inverse=True)
    by_family = {
        name: np.bincount(family, [found[name] for _, found in results]) / np.bincount(family) for name in results[0][1]
    }
    others = [np.zeros(1), *(by_family[f"always {name}"] for name in _BASELINES), by_family[ALL_ROUND]]
    strategies = {name: Strategy(*(_interval(aucs - other) for other in others)) for name, aucs in by_family.items()}
    return Comparison(len(results), int(family.max()) + 1, strategies)


def _interval(values: Floats) -> Interval:
    margin = stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) / np.sqrt(len(values))
    return Interval(*(round(float(values.mean() + step), 4) for step in (0, -margin, margin)))


def _check(atlas: Atlas, entries: Sequence[Entry]) -> None:
    if not (atlas.protocol.standardise and set(_BASELINES) <= set(atlas.detectors)):
        raise InputError("The advice is evaluated on an atlas with the detectors and the scaling of wide.")
    if len({entry.family for entry in entries if entry.profile.outliers_used >= MIN_TRIAL_OUTLIERS}) < MIN_FAMILIES:
        raise InputError(
            f"Evaluating the advice needs problems of {MIN_FAMILIES} families with {MIN_TRIAL_OUTLIERS} outliers each."
        )
