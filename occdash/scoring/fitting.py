"""From a prepared table to a model."""

from dataclasses import replace

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks.all_round import Recipe
from occdash.checks.rows import Rows
from occdash.detectors.base import Detector, DetectorFailure
from occdash.detectors.plugin import Plugin, Plugins
from occdash.detectors.registry import create
from occdash.errors import InputError
from occdash.method.folds import MIN_OUTLIERS
from occdash.method.protocol import WIDE, DetectorSpec, Protocol
from occdash.notices import Notice
from occdash.scoring.blocks import Blocks
from occdash.scoring.calibration import FOLDS, MAX_CALIBRATION_ROWS, Baseline, calibrate
from occdash.scoring.drift import LongestRuns
from occdash.scoring.fitted import Fitted
from occdash.scoring.intake import ANY_SOURCE, Intake, in_time, rhythm_of
from occdash.scoring.model import Model
from occdash.scoring.reasons import explain
from occdash.tables.pitfalls import named_rows
from occdash.tables.preparation import Prepared
from occdash.tables.structure import FEWEST_IN_A_LOG

ALL_ROUND, LEARNED = "blend", "learned"
OVERRULING_OUTLIERS = 10  # with fewer, another detector's lead over `learned` is never taken for real

_MOST_OUTLIERS = 1000
_MOST_SOURCES = 100
_NAMED_FAULTS = 3


def default_detector(prepared: Prepared) -> str:
    """What to use when nothing has been measured against it."""
    return LEARNED if len(prepared.problem.outliers) >= MIN_OUTLIERS else ALL_ROUND


def as_measured(detector: str, protocol: Protocol) -> tuple[DetectorSpec, bool]:
    """A detector's parameters, and whether to standardise: as when `protocol` measured it, or else the defaults."""
    measured = next((spec for spec in protocol.detectors if spec.name == detector), None)
    return (measured, protocol.standardise) if measured else (DetectorSpec(detector), True)


def fit_model(
    prepared: Prepared,
    detector: str | None = None,
    protocol: Protocol = WIDE,
    plugins: Plugins | None = None,
    screened: bool = False,
) -> Model:
    """Gross faults are first set aside from the normal rows, unless those are `screened` already."""
    spec, standardise = as_measured(detector or default_detector(prepared), protocol)
    pattern = Plugin(plugins[spec.name]) if plugins and spec.name in plugins else create(spec.name, **spec.params)
    return fit_pattern(prepared, spec, pattern, standardise, screened)


def fit_pattern(
    prepared: Prepared, spec: DetectorSpec, pattern: Detector, standardise: bool, screened: bool = False
) -> Model:
    intake = Intake.of(prepared)
    rows, times = intake.rows(prepared.table, prepared.encoded), intake.times(prepared.table)
    normal, outliers = (prepared.positions(numbers) for numbers in (prepared.target_rows, prepared.outlier_rows))
    outliers = np.random.default_rng(0).permutation(outliers)[: _MOST_OUTLIERS if pattern.learns else 0]
    recipe = Recipe(pattern, "robust" if standardise else "none", rows.take(outliers).features)
    normal_rows = rows if len(normal) == len(rows) else rows.take(normal)
    try:
        fits = fit_baselines(intake, rows, times, normal_rows, outliers, recipe, Blocks.of(prepared, FOLDS), screened)
    except DetectorFailure as failure:
        raise InputError(f"{spec.name} cannot be fitted on these rows. {failure}") from failure
    warnings = (*prepared.warnings, *prepared.cell_warnings, *_fault_warnings(fits, prepared.table.row_numbers))
    baselines = {source: baseline for source, (baseline, _) in fits.items()}
    return Model(Fitted(spec, prepared.table.detected, intake, baselines, LongestRuns.of(normal_rows), warnings))


def fit_baselines(
    intake: Intake,
    rows: Rows,
    times: Floats,
    normal: Rows,
    outliers: Ints,
    recipe: Recipe,
    blocks: Blocks | None,
    screened: bool = False,
) -> dict[str, tuple[Baseline, Rows]]:
    """Each with its gross faults. A source with enough `normal` rows gets its own, and one more serves all others."""
    structure, sources = intake.structure, intake.sources(normal)
    fewest = FEWEST_IN_A_LOG if structure.is_log else 2 * FEWEST_IN_A_LOG
    own = {source: places for source, places in sources.items() if len(places) >= fewest or len(sources) == 1}
    own = {ANY_SOURCE: np.arange(len(normal))} if len(sources) == 1 else own if len(own) <= _MOST_SOURCES else {}

    def fit(source: str) -> tuple[Baseline, Rows]:
        history = normal if len(own[source]) == len(normal) else normal.take(own[source])
        if not structure.is_log:
            return calibrate(
                history, recipe, blocks if len(sources) == 1 and structure.group is None else None, screened
            )
        rhythm = rhythm_of(history, times[history.positions], structure)
        history = history.take(np.argsort(times[history.positions], kind="stable")[-MAX_CALIBRATION_ROWS:])
        known = recipe.outliers[:0]
        if len(outliers):
            everything = rows if len(sources) == 1 else rows.take(intake.sources(rows)[source])
            everything = in_time(everything, times[everything.positions], rhythm)
            known = everything.take(np.isin(everything.positions, outliers)).features
        stretches = Blocks.by_time(np.arange(len(history), dtype=float), len(history), FOLDS)
        return calibrate(
            in_time(history, times[history.positions], rhythm), replace(recipe, outliers=known), stretches, screened
        )

    if len(sources) > 1:
        own.pop(ANY_SOURCE, None)
    fits = {source: fit(source) for source in own}
    if ANY_SOURCE not in fits:
        assert structure.group is not None
        by_group = Blocks.by_group(normal.values[:, structure.group], len(normal), FOLDS)
        baseline, faults = calibrate(normal, recipe, by_group, screened)
        fits[ANY_SOURCE] = baseline, faults.take(slice(0 if own else None))
    return fits


def _fault_warnings(fits: dict[str, tuple[Baseline, Rows]], row_numbers: Ints) -> list[Notice]:
    positions = np.sort(np.concatenate([faults.positions for _, faults in fits.values()]))
    if not len(positions):
        return []
    examples = [
        f"In row {row_numbers[position]:,}, {reason.text}."
        for baseline, faults in fits.values()
        for position, reason in zip(
            faults.positions, explain(baseline.scorer, faults.take(slice(_NAMED_FAULTS))), strict=False
        )
    ]
    text = f"Not learnt as normal, for being far from the rest: {named_rows(row_numbers[positions])}."
    return [Notice(" ".join([text, *examples[:_NAMED_FAULTS]]), kind="faults")]
