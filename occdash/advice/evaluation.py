"""Judging the advice on an atlas. Whatever is learnt from the atlas is learnt without the family that judges it."""

from collections.abc import Callable, Sequence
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
from occdash.advice.trials import ENSEMBLE, MIN_TRIAL_OUTLIERS, Trial
from occdash.arrays import Floats
from occdash.atlas.atlas import Atlas, Entry
from occdash.atlas.profiling import held_out
from occdash.atlas.sources import problems_of
from occdash.atlas.summary import family_weights
from occdash.errors import InputError
from occdash.scoring.models import fitting

MIN_FAMILIES = 3
PROFILE_RULE = "no outliers: the best on the nearest problems"

_BASELINES = ("nn", "iforest")
_NEIGHBOURS = 30


def evaluate_advice(
    atlas: Atlas, data_dir: Path | None = None, on_progress: Callable[[int, int], None] | None = None
) -> Evidence:
    """Held-out scores come from the cache that the atlas's build left, and are computed again where it lacks them."""
    entries = [entry for entry in atlas.entries if entry.profile.mean_auc is not None]
    _check(atlas, entries)
    trials: list[Trial] = []
    for problem in problems_of(entries, data_dir):
        trials.append(Trial.of(problem, held_out(problem, atlas.protocol), atlas.protocol.folds, seed=len(trials)))
        if on_progress:
            on_progress(len(trials), len(entries))
    return weigh_evidence(atlas, entries, trials)


def weigh_evidence(atlas: Atlas, entries: Sequence[Entry], trials: Sequence[Trial]) -> Evidence:
    weights, families = family_weights(entries), np.array([entry.family for entry in entries])
    singles, all_round = np.array([trial.singles for trial in trials]), np.array([t.all_round for t in trials])
    results: list[tuple[Entry, dict[str, float]]] = []
    for entry, trial in zip(entries, trials, strict=True):
        if np.isnan(trial.learned).any():
            continue
        record = (weights * (families != entry.family)) @ singles
        found = {"a random detector": trial.singles.mean()}
        found |= {f"always {name}": trial.singles[atlas.detectors.index(name)] for name in _BASELINES}
        found["the best single detector on other families"] = trial.singles[record.argmax()]
        if set(ENSEMBLE) <= set(atlas.detectors):
            found[f"the ensemble {'+'.join(ENSEMBLE)}"] = trial.ensemble
        choice = _from_neighbours(atlas, entries, np.column_stack([singles, all_round]), entry)
        found |= {PROFILE_RULE: np.append(trial.singles, trial.all_round)[choice], ALL_ROUND: trial.all_round}
        found |= dict(zip(map(labelled_strategy, LABEL_COUNTS), trial.learned, strict=True))
        found |= {f"the best detector on {LABEL_COUNTS[at]} outliers": trial.picked[at] for at in (1, -1)}
        results.append((entry, found | {"hindsight": trial.singles.max()}))

    groups = {
        "all": results,
        "anomaly": [result for result in results if result[0].real_anomalies],
        "class": [result for result in results if result[0].origin == "classes"],
        "machine monitoring": [result for result in results if result[0].domain == "machine monitoring"],
    }
    return Evidence(
        atlas.fingerprint,
        AllRound.of(fitting.ALL_ROUND, atlas.name, all_round, singles.max(axis=1), weights),
        {group: _compare(found) for group, found in groups.items() if len({e.family for e, _ in found}) > 1},
    )


def _from_neighbours(atlas: Atlas, entries: Sequence[Entry], aucs: Floats, entry: Entry) -> int:
    """The column of `aucs` (problems, choices) that is best on the nearest problems of the targets-only map."""
    nearest = atlas.map("targets-only").neighbours(entry.profile, _NEIGHBOURS, without_family=entry.family)
    ids = {neighbour.id for neighbour in nearest}
    near = [at for at, other in enumerate(entries) if other.id in ids]
    return int((family_weights([entries[at] for at in near]) @ aucs[near]).argmax())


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
