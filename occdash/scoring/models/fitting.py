"""From a table's known rows to a model."""

import numpy as np

from occdash.arrays import Ints
from occdash.checks import tuning
from occdash.checks.reference import Options
from occdash.detectors.base import Detector, DetectorFailure
from occdash.detectors.plugin import Plugin, Plugins
from occdash.detectors.registry import create
from occdash.errors import InputError
from occdash.method.folds import MIN_OUTLIERS
from occdash.method.protocol import WIDE, DetectorSpec, Protocol
from occdash.notices import Notice, as_notice
from occdash.scoring.encoding import ANY_SOURCE, Encoding
from occdash.scoring.models.drift import LongestRuns
from occdash.scoring.models.fitted import Fitted
from occdash.scoring.models.model import Model
from occdash.scoring.scorer.blocks import Blocks
from occdash.scoring.scorer.learning import Training, cross_fit
from occdash.scoring.scorer.reasons import explain
from occdash.scoring.scorer.references import KnownRows
from occdash.scoring.scorer.scorer import Scorer
from occdash.tables.pitfalls import named_rows
from occdash.tables.preparation import Prepared

ALL_ROUND = "blend"
LEARNED = "learned"
OVERRULING_OUTLIERS = 10  # with fewer, another detector's lead over `learned` is never taken for real


def default_detector(prepared: Prepared) -> str:
    """What to use when nothing has been measured against it."""
    return LEARNED if len(prepared.problem.outliers) >= MIN_OUTLIERS else ALL_ROUND


def as_measured(detector: str, protocol: Protocol) -> tuple[DetectorSpec, bool]:
    """A detector's parameters, and whether to standardise: as when `protocol` measured it, or else the defaults."""
    measured = next((spec for spec in protocol.detectors if spec.name == detector), None)
    return (measured, protocol.standardise) if measured else (DetectorSpec(detector), True)


def fit_model(
    prepared: Prepared, detector: str | None = None, protocol: Protocol = WIDE, plugins: Plugins | None = None
) -> Model:
    spec, standardise = as_measured(detector or default_detector(prepared), protocol)
    pattern = Plugin(plugins[spec.name]) if plugins and spec.name in plugins else create(spec.name, **spec.params)
    return fit_pattern(prepared, spec, pattern, standardise)


def fit_pattern(prepared: Prepared, spec: DetectorSpec, pattern: Detector, standardise: bool) -> Model:
    """`pattern` is the unfitted detector that `spec` names."""
    Blocks.of(prepared, tuning.FOLDS)  # This refuses a time or a group that was given, and cannot part the rows.
    options = Options(pattern, "robust" if standardise else "none")
    warnings = (*prepared.warnings, *prepared.cell_warnings)
    if prepared.structure.is_log:  # There, the same values at another time are no copy.
        warnings = tuple(warning for warning in warnings if as_notice(warning).kind != "duplicates")
    return fit_known(known_rows(prepared), spec, options, warnings)


def known_rows(prepared: Prepared) -> KnownRows:
    """The rows as their labels have them. A few of the normal ones may still be gross faults."""
    encoding = Encoding.of(prepared)
    return KnownRows(
        encoding,
        encoding.rows(prepared.table, prepared.encoded),
        encoding.times(prepared.table),
        normal=prepared.positions(prepared.target_rows),
        outliers=prepared.positions(prepared.outlier_rows),
        contamination=tuning.CONTAMINATION,
    )


def fit_known(known: KnownRows, spec: DetectorSpec, options: Options, warnings: tuple[str, ...]) -> Model:
    """`warnings` are about the table."""
    table = known.rows.table
    assert table is not None
    try:
        trainings = known.trainings(options)
        scorers = {source: cross_fit(training) for source, training in trainings.items()}
    except DetectorFailure as failure:
        raise InputError(f"{spec.name} cannot be fitted on these rows. {failure}") from failure
    warnings += _fault_warnings(trainings, scorers, table.row_numbers)
    runs = LongestRuns.of(known.rows.at(known.normal))
    return Model(Fitted(spec, table.detected, known.encoding, scorers, runs, warnings))


def _fault_warnings(trainings: dict[str, Training], scorers: dict[str, Scorer], numbers: Ints) -> tuple[str, ...]:
    """Where sources have scorers of their own, what is odd only among all of them together is no fault."""
    faults = {source: each.faults for source, each in trainings.items() if source != ANY_SOURCE or len(trainings) == 1}
    positions = np.sort(np.concatenate([rows.positions for rows in faults.values()]))
    if not len(positions):
        return ()
    examples: list[str] = []
    for source, rows in faults.items():
        first = rows.take(slice(tuning.MOST_NAMED - len(examples)))
        reasons = zip(numbers[first.positions], explain(scorers[source].checks, first), strict=True)
        examples += [f"In row {number:,}, {reason.text}." for number, reason in reasons]
    text = f"Not learnt as normal, for being far from the rest: {named_rows(numbers[positions])}."
    return (Notice(" ".join([text, *examples]), kind="faults"),)
