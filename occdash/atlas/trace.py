"""Traces: the placements of one problem as one of its properties is varied."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Literal

import numpy as np

from occdash.arrays import Json
from occdash.atlas.atlas import Atlas
from occdash.atlas.placement import Position, locate
from occdash.atlas.profile import MapName, Profile
from occdash.atlas.profiling import held_out
from occdash.data.manipulations import flip_labels, keep_features, shift_means
from occdash.data.problem import Problem
from occdash.detectors.plugin import Plugins
from occdash.errors import InputError
from occdash.method.folds import MIN_OUTLIERS, make_folds, thin_folds
from occdash.method.protocol import Protocol

Vary = Literal["sample-size", "mean-shift", "label-flip", "features"]
QUANTITIES: dict[Vary, str] = {
    "sample-size": "targets",
    "mean-shift": "times the distance between the class means",
    "label-flip": "labels swapped each way",
    "features": "features",
}
NEEDS_OUTLIERS: tuple[Vary, ...] = ("mean-shift", "label-flip")
FEWEST_TARGETS = 3
RISING = 0.01  # the gain in AUC from doubling the targets that counts as still rising
_MAX_STEPS = 6


@dataclass(frozen=True)
class Step:
    """One value of the varied quantity. Where over half the detectors fail, there are no `positions`."""

    value: float
    positions: dict[MapName, Position]
    mean_auc: float | None
    best_auc: float | None
    best_detector: str | None
    dropped: tuple[str, ...]  # the detectors that fail here and ran on the unchanged problem

    @property
    def position(self) -> Position | None:
        """On the most telling map."""
        return self.positions.get("all-rows") or self.positions.get("targets-only")

    @property
    def xy(self) -> tuple[float, ...] | None:
        return self.position.xy if self.position else None

    @property
    def xyz(self) -> tuple[float, ...] | None:
        return self.position.xyz if self.position else None


@dataclass(frozen=True)
class Trace:
    """`steps` run from the mildest change to the strongest, and are complete when there is one for each of `values`."""

    vary: Vary
    atlas_fingerprint: str
    values: tuple[float, ...]
    steps: tuple[Step, ...] = ()

    @property
    def map(self) -> MapName:
        return "all-rows" if any("all-rows" in step.positions for step in self.steps) else "targets-only"

    @property
    def still_rising(self) -> bool | None:
        """Whether the best AUC still gains from more targets at the full size; None where this trace cannot say."""
        if self.vary != "sample-size" or len(self.steps) < 2:
            return None
        full, fewer = self.steps[:2]
        if full.best_auc is None or fewer.best_auc is None:
            return None
        return bool((full.best_auc - fewer.best_auc) / np.log2(full.value / fewer.value) >= RISING)

    @property
    def verdict(self) -> str | None:
        """`still_rising` in words."""
        if self.still_rising is None:
            return None
        full, fewer = self.steps[:2]
        change = f"from {fewer.best_auc:.3f} with {fewer.value:g} targets to {full.best_auc:.3f} with {full.value:g}"
        if self.still_rising:
            return f"The best AUC is still rising, {change}: more rows are likely to help."
        return f"The best AUC has levelled off, going {change}: more rows are unlikely to help much."

    def to_json(self) -> Json:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Json) -> "Trace":
        steps = []
        for step in data["steps"]:
            positions = {name: Position.from_json(position) for name, position in step["positions"].items()}
            steps.append(Step(**{**step, "positions": positions, "dropped": tuple(step["dropped"])}))
        return cls(data["vary"], data["atlas_fingerprint"], tuple(data["values"]), tuple(steps))


def run_trace(
    problem: Problem,
    atlas: Atlas,
    vary: Vary,
    *,
    values: Sequence[float] | None = None,
    plugins: Plugins | None = None,
    jobs: int = -1,
) -> Iterator[Trace]:
    """Yield the trace so far after each step; the last one is complete."""
    protocol = atlas.protocol
    _check(problem, vary, values, protocol)
    trace = Trace(vary, atlas.fingerprint, tuple(values or default_values(problem, vary, protocol)))
    failed_anyway = held_out(problem, protocol, plugins=plugins, jobs=jobs).failures
    for value in trace.values:
        profile = _profile_step(problem, vary, value, protocol, plugins, jobs)
        best = None if profile.best_auc is None else profile.detectors[int(np.nanargmax(profile.auc))]
        positions = locate(profile, atlas).positions if profile.maps else {}
        dropped = tuple(name for name in profile.failures if name not in failed_anyway)
        step = Step(value, positions, profile.mean_auc, profile.best_auc, best, dropped)
        trace = replace(trace, steps=(*trace.steps, step))
        yield trace


def shipped_traces(atlas: Atlas) -> dict[tuple[str, Vary], Trace]:
    """The traces that came with an atlas, by problem id and manipulation."""
    stored = atlas.extras.get("traces", {}).get("traces", [])
    return {(item["problem"], item["vary"]): Trace.from_json(item) for item in stored}


def default_values(problem: Problem, vary: Vary, protocol: Protocol) -> tuple[float, ...]:
    if vary == "mean-shift":
        return (0.5, 1, 2, 3, 4)
    most = _largest_value(problem, vary, protocol)
    if vary == "label-flip":
        return tuple(sorted({round(share * most) for share in (0, 0.05, 0.1, 0.2, 0.35, 0.5)}))
    least = FEWEST_TARGETS if vary == "sample-size" else 1
    half = max(most // 2, least)
    steps = min(_MAX_STEPS - 1, int(np.log2(half / least)) + 2)
    return tuple(sorted({most, *np.geomspace(half, least, steps).round().astype(int).tolist()}, reverse=True))


def _largest_value(problem: Problem, vary: Vary, protocol: Protocol) -> int:
    if vary == "sample-size":
        return min(len(problem.targets), protocol.max_targets)
    return problem.features if vary == "features" else min(len(problem.targets), len(problem.outliers))


def _check(problem: Problem, vary: Vary, values: Sequence[float] | None, protocol: Protocol) -> None:
    if vary not in QUANTITIES:
        raise InputError(f"A trace cannot vary {vary!r}. Choose from: {', '.join(QUANTITIES)}.")
    if vary in NEEDS_OUTLIERS and len(problem.outliers) < MIN_OUTLIERS:
        raise InputError(
            f"A {vary} trace needs at least {MIN_OUTLIERS} labelled outliers, and there are {len(problem.outliers)}."
        )
    if vary == "features" and problem.features < 2:
        raise InputError("A features trace needs at least 2 features, and there is 1.")
    least = {"sample-size": FEWEST_TARGETS, "features": 1}.get(vary, 0)
    most = _largest_value(problem, vary, protocol)
    for value in values or ():
        if not np.isfinite(value):
            raise InputError(f"A step of a trace must be a finite number, not {value}.")
        if vary != "mean-shift" and (value != int(value) or not least <= value <= most):
            raise InputError(f"A step of this {vary} trace is a whole number from {least} to {most}, not {value:g}.")


def _profile_step(
    problem: Problem, vary: Vary, value: float, protocol: Protocol, plugins: Plugins | None, jobs: int
) -> Profile:
    folds = make_folds(len(problem.targets), len(problem.outliers), protocol)
    if vary == "mean-shift":
        problem = shift_means(problem, value)
    elif vary == "label-flip":
        problem = flip_labels(problem, int(value), protocol.seed)
    elif vary == "features":
        problem = keep_features(problem, int(value), protocol.seed)
    elif value < _largest_value(problem, vary, protocol):
        # Of a problem with so many targets, a fold would train on this many.
        folds = thin_folds(folds, round(value * (1 - 1 / protocol.folds)), protocol.seed)
    return Profile.of(problem, held_out(problem, protocol, folds=folds, plugins=plugins, jobs=jobs))
