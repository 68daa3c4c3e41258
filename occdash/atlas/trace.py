"""Traces: the placements of one problem as one of its properties is varied."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Literal

import numpy as np

from occdash.arrays import Json
from occdash.atlas.atlas import Atlas
from occdash.atlas.placement import Position, locate
from occdash.atlas.profile import MapName, Profile
from occdash.atlas.profiling import held_out
from occdash.atlas.summary import best_detectors
from occdash.atlas.verdicts import VERDICTS, Curve, still_rising
from occdash.detectors.plugin import Plugins
from occdash.errors import InputError
from occdash.method.folds import MIN_OUTLIERS, Fold, make_folds, thin_folds
from occdash.method.protocol import Protocol
from occdash.method.validation import HeldOut
from occdash.tables.manipulations import flip_labels, keep_features, shift_means
from occdash.tables.problem import Problem

Vary = Literal["sample-size", "mean-shift", "label-flip", "features"]
QUANTITIES: dict[Vary, str] = {
    "sample-size": "normal rows",
    "mean-shift": "times the distance between the class means",
    "label-flip": "labels swapped each way",
    "features": "features",
}
NEEDS_OUTLIERS: tuple[Vary, ...] = ("mean-shift", "label-flip")
FEWEST_TARGETS = 3
_MAX_STEPS = 6


@dataclass(frozen=True)
class Step:
    """One value of the varied quantity. Where over half the detectors fail, there are no `positions`."""

    value: float
    positions: dict[MapName, Position] = field(repr=False)
    mean_auc: float | None
    best_auc: float | None
    best_detector: str | None
    dropped: tuple[str, ...]  # the detectors that fail here and ran on the unchanged problem
    tied: tuple[str, ...] = ()  # those that do exactly as well as `best_detector`
    model_auc: float | None = None  # of the trace's `model`

    @property
    def position(self) -> Position | None:
        """By G alone, as in the paper."""
        return self.positions.get("all-rows") or self.positions.get("targets-only")

    @property
    def unfolded(self) -> Position | None:
        return self.positions.get("unfolded")

    @property
    def xy(self) -> tuple[float, ...] | None:
        return self.position.xy if self.position else None

    @property
    def xyz(self) -> tuple[float, ...] | None:
        return self.position.xyz if self.position else None


@dataclass(frozen=True)
class Trace:
    """A problem's path across the map, as `trace` returns it.

    Attributes
    ----------
    vary : what was changed: "sample-size", "mean-shift", "label-flip" or "features".
    values : the sizes of the change. The usual ones run from the mildest to the strongest.
    steps : for each of `values` that is done, its `value`, `xy`, `xyz`, `unfolded`, `mean_auc`, `best_auc` and
        `model_auc`.
    model : the advised detector, whose whole model has the `model_auc`. Empty where none was measured.
    verdict : what happened along the trace. What more data would bring is for `Advice.gains` to say.

    Example
    -------
    >>> path = occdash.trace("pumps.csv", "sample-size", label="state", target="good")
    >>> path.verdict, [step.best_auc for step in path.steps]
    """

    vary: Vary
    atlas_fingerprint: str
    values: tuple[float, ...]
    steps: tuple[Step, ...] = ()
    model: str = ""

    @property
    def map(self) -> MapName:
        return "all-rows" if any("all-rows" in step.positions for step in self.steps) else "targets-only"

    @property
    def main_map(self) -> MapName:
        """The map on which people read of it. A trace that an earlier release stored is not on the unfolded one."""
        return "unfolded" if any(step.unfolded for step in self.steps) else self.map

    @property
    def still_rising(self) -> bool | None:
        """Whether the best AUC rose over the last doubling of the targets; None where this trace cannot say."""
        return still_rising(self._curve) if self.vary == "sample-size" and len(self._curve) > 1 else None

    @property
    def verdict(self) -> str | None:
        """What happened along the trace, in a few sentences. None until two steps have an AUC."""
        if len(self._curve) < 2:
            return None
        of_model = {step.value: step.model_auc for step in self.steps if step.model_auc is not None}
        sentences = [VERDICTS[self.vary](self._curve)]
        if len(of_model) > 1:
            first, last = (f"{of_model[end]:.3f} at {amount(self.vary, end)}" for end in (min(of_model), max(of_model)))
            sentences.append(f"The advised model, {self.model}, goes from {first} to {last}.")
        return " ".join(sentences)

    @property
    def _curve(self) -> Curve:
        return sorted({step.value: step.best_auc for step in self.steps if step.best_auc is not None}.items())

    def to_json(self) -> Json:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Json) -> "Trace":
        steps = []
        for step in data["steps"]:
            positions = {name: Position.from_json(position) for name, position in step["positions"].items()}
            names = {key: tuple(step.get(key, ())) for key in ("dropped", "tied")}
            steps.append(Step(**{**step, "positions": positions, **names}))
        return cls(data["vary"], data["atlas_fingerprint"], tuple(data["values"]), tuple(steps), data.get("model", ""))


def run_trace(
    problem: Problem,
    atlas: Atlas,
    vary: Vary,
    *,
    values: Sequence[float] | None = None,
    plugins: Plugins | None = None,
    jobs: int = -1,
    model: str = "",
    model_auc: Callable[[Problem, HeldOut], float | None] = lambda problem, held: None,
) -> Iterator[Trace]:
    """Yield the trace so far after each step; the last one is complete. `model_auc` measures the `model` on a step."""
    protocol = atlas.protocol
    _check(problem, vary, values, protocol)
    trace = Trace(vary, atlas.fingerprint, tuple(values or default_values(problem, vary, protocol)), model=model)
    failed_anyway = held_out(problem, protocol, plugins=plugins, jobs=jobs).failures
    for value in trace.values:
        changed, folds = _changed(problem, vary, value, protocol)
        held = held_out(changed, protocol, folds=folds, plugins=plugins, jobs=jobs)
        profile = Profile.of(changed, held)
        best = best_detectors(profile)
        positions = locate(profile, atlas).positions if profile.maps else {}
        dropped = tuple(name for name in profile.failures if name not in failed_anyway)
        step = Step(
            value,
            positions,
            profile.mean_auc,
            profile.best_auc,
            best[0] if best else None,
            dropped,
            tuple(best[1:]),
            model_auc(changed, held) if profile.outliers_used else None,
        )
        trace = replace(trace, steps=(*trace.steps, step))
        yield trace


def amount(vary: Vary, value: float) -> str:
    """A step in words, such as "20 normal rows" or "1 label swapped each way"."""
    if value != 1:
        return f"{value:,g} {QUANTITIES[vary]}"
    if vary == "mean-shift":
        return "the true distance between the class means"
    noun, space, rest = QUANTITIES[vary].partition(" ")
    return f"1 {noun.removesuffix('s')}{space}{rest}"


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
    if vary == "mean-shift" and not problem.is_number.any():
        raise InputError("A mean-shift trace moves numbers, and this table has only categories.")
    if vary == "features" and problem.features < 2:
        raise InputError("A features trace needs at least 2 features, and there is 1.")
    least = {"sample-size": FEWEST_TARGETS, "features": 1}.get(vary, 0)
    most = _largest_value(problem, vary, protocol)
    for value in values or ():
        if not np.isfinite(value):
            raise InputError(f"A step of a trace must be a finite number, not {value}.")
        if vary != "mean-shift" and (value != int(value) or not least <= value <= most):
            raise InputError(f"A step of this {vary} trace is a whole number from {least} to {most}, not {value:g}.")


def _changed(problem: Problem, vary: Vary, value: float, protocol: Protocol) -> tuple[Problem, list[Fold]]:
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
    return problem, folds
