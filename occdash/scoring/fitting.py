"""From a prepared table to a model."""

from occdash.detectors.base import Detector, DetectorFailure
from occdash.detectors.plugin import Plugin, Plugins
from occdash.detectors.registry import create
from occdash.errors import InputError
from occdash.method.folds import MIN_OUTLIERS
from occdash.method.protocol import WIDE, DetectorSpec, Protocol
from occdash.method.scaling import ScalingRule
from occdash.scoring.blocks import Blocks, correlation_warnings
from occdash.scoring.calibration import FOLDS, calibrate
from occdash.scoring.drift import Habits
from occdash.scoring.model import Model
from occdash.tables.preparation import Prepared

ALL_ROUND, LEARNED = "blend", "learned"
OVERRULING_OUTLIERS = 10  # with fewer, another detector's lead over `learned` is never taken for real


def default_detector(prepared: Prepared) -> str:
    """What to use when nothing has been measured against it."""
    return LEARNED if len(prepared.problem.outliers) >= MIN_OUTLIERS else ALL_ROUND


def recipe(detector: str, protocol: Protocol) -> tuple[DetectorSpec, bool]:
    """A detector's parameters, and whether to standardise: as when `protocol` measured it, or else the defaults."""
    measured = next((spec for spec in protocol.detectors if spec.name == detector), None)
    return (measured, protocol.standardise) if measured else (DetectorSpec(detector), True)


def fit_model(
    prepared: Prepared, detector: str | None = None, protocol: Protocol = WIDE, plugins: Plugins | None = None
) -> Model:
    spec, standardise = recipe(detector or default_detector(prepared), protocol)
    pattern = Plugin(plugins[spec.name]) if plugins and spec.name in plugins else create(spec.name, **spec.params)
    return fit_pattern(prepared, spec, pattern, standardise)


def fit_pattern(prepared: Prepared, spec: DetectorSpec, pattern: Detector, standardise: bool) -> Model:
    rule: ScalingRule = "robust" if standardise else "none"
    try:
        fitted, rows, calibration = calibrate(pattern, prepared.problem, Blocks.of(prepared, FOLDS), rule)
    except DetectorFailure as failure:
        raise InputError(f"{spec.name} cannot be fitted on these rows. {failure}") from failure
    return Model(
        spec=spec,
        encoder=prepared.encoder,
        reading=prepared.table.detected,
        clock=prepared.clock,
        missing=prepared.choices.missing,
        fitted=fitted,
        row_numbers=prepared.target_rows[rows],
        calibration=calibration,
        habits=Habits.of(prepared.problem.targets, fitted),
        table_warnings=(*prepared.warnings, *prepared.cell_warnings),
        rate_warnings=tuple(correlation_warnings(prepared)),
    )
