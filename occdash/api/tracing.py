"""`trace`: how a table moves across the map as one of its properties changes."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Unpack

from occdash.advice.samples import model_auc
from occdash.api.scoring import advised_detector
from occdash.arrays import Json
from occdash.atlas.atlas import Atlas
from occdash.atlas.files import DEFAULT_ATLAS, load_atlas
from occdash.atlas.profile import MAP_TITLES
from occdash.atlas.trace import QUANTITIES, Trace, Vary, run_trace
from occdash.detectors.plugin import Plugins
from occdash.method.folds import MIN_OUTLIERS
from occdash.scoring.inputs import ColumnOptions, TableLike, to_prepared
from occdash.scoring.models.fitting import LEARNED
from occdash.tables.preparation import Prepared
from occdash.tables.problem import Problem


def trace(
    data: TableLike | Prepared | Problem,
    vary: Vary,
    *,
    values: Sequence[float] | None = None,
    atlas: str | Path | Atlas = DEFAULT_ATLAS,
    plugins: Plugins | None = None,
    jobs: int = -1,
    report: Callable[[str], None] = lambda line: None,
    on_step: Callable[[Trace], None] = lambda so_far: None,
    **columns: Unpack[ColumnOptions],
) -> Trace:
    """Change a table step by step, place each step on the fixed atlas, and measure the advised model on it.

    Parameters
    ----------
    data : a file's path, a DataFrame or an array (rows, features).
    vary : "sample-size" for fewer normal rows, "features" for fewer features, "label-flip" for wrong labels, or
        "mean-shift" for outliers that are nearer or farther. The last two need outliers.
    values : the steps, in place of the usual ones.
    atlas : "wide", "paper", the folder of an atlas, or an `Atlas`.
    plugins : the atlas's added detectors, by name.
    jobs : the number of worker processes; -1 is one for each core.
    report : called with each warning, and with a line for each step.
    on_step : called with the trace so far after each step.
    **columns : `label`, `target` and the other roles of the table's columns, as in `fit`.

    Example
    -------
    >>> print(occdash.trace("pumps.csv", "sample-size", label="state", target="good").verdict)
    """
    loaded = load_atlas(atlas)
    for warning in loaded.warnings:
        report(f"Warning: {warning}")
    if isinstance(data, Problem):
        problem = data
        model = LEARNED
    else:
        prepared = to_prepared(data, loaded.protocol.missing, **columns)
        problem = prepared.problem
        for warning in prepared.warnings:
            report(f"Warning: {warning}")
        model = advised_detector(prepared, loaded, plugins, jobs)
    steps = run_trace(
        problem,
        loaded,
        vary,
        values=values,
        plugins=plugins,
        jobs=jobs,
        model=model if len(problem.outliers) >= MIN_OUTLIERS else "",
        model_auc=partial(model_auc, model),
    )
    for so_far in steps:
        report(f"Step {len(so_far.steps)} of {len(so_far.values)} is done.")
        on_step(so_far)
    return so_far


def trace_as_json(result: Trace) -> Json:
    """What `occdash trace --json` prints."""
    keys = ("value", "xy", "xyz", "mean_auc", "best_auc", "best_detector", "dropped", "tied", "model_auc")
    steps = [
        {key: getattr(step, key) for key in keys} | {"unfolded": step.unfolded and step.unfolded.summary()}
        for step in result.steps
    ]
    return {
        "vary": result.vary,
        "map": result.map,
        "model": result.model or None,
        "steps": steps,
        "still_rising": result.still_rising,
        "verdict": result.verdict,
    }


def trace_as_text(result: Trace) -> str:
    positions = [step.positions.get(result.main_map) for step in result.steps]
    nearest = [position.neighbours[0].id if position else "-" for position in positions]
    width = max(map(len, ["nearest problem", *nearest]))
    model = f"{result.model or 'model':>9}"
    lines = [
        f"{result.vary} on {MAP_TITLES[result.main_map]}. Each value is in {QUANTITIES[result.vary]}.\n",
        f"{'value':>7} {'mean AUC':>9} {'best AUC':>9} {model}  {'nearest problem':{width}}  best detector",
    ]
    for step, problem in zip(result.steps, nearest, strict=True):
        mean, best, own = map(_figure, [step.mean_auc, step.best_auc, step.model_auc])
        dropped = f"  (dropped out: {', '.join(step.dropped)})" if step.dropped else ""
        winner = f"{step.best_detector or '-'}" + (f", tied with {len(step.tied)} more" if step.tied else "")
        lines.append(f"{step.value:7g} {mean:>9} {best:>9} {own:>{len(model)}}  {problem:{width}}  {winner}{dropped}")
    lines += ["", result.verdict] if result.verdict else []
    if result.vary == "sample-size":
        lines.append(
            "A table's own curve is too noisy to extend. `occdash place` forecasts what more rows would bring."
        )
    return "\n".join(lines)


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"
