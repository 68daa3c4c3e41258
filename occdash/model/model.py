"""Scoring new rows: a p-value for each, and a flag at the user's false-alarm rate."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self, TextIO

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats
from occdash.data.cells import Cells, cell_text
from occdash.data.encoder import Encoded
from occdash.data.export import write_csv
from occdash.data.preparation import Prepared, read_times
from occdash.data.reading import Chunk, chunks_of
from occdash.data.table import ReadOptions, Table, counted
from occdash.detectors.base import DetectorFailure
from occdash.detectors.registry import create
from occdash.errors import InputError
from occdash.method.protocol import WIDE, DetectorSpec, Protocol
from occdash.model.blocks import Blocks, correlation_warnings
from occdash.model.calibration import FOLDS, Calibration
from occdash.model.summary import MAX_SUSPECTS, Histogram, ScoreSummary, Suspect, Timeline, UnusualCell
from occdash.model.unusual import Norms

DEFAULT_FALSE_ALARM = 0.05
ADDED_COLUMNS = ("p_value", "outlier", "score_note")

_NO_SINGLE_COLUMN = "how its values go together"


@dataclass(frozen=True, eq=False)
class ChunkVerdicts:
    """A chunk's p-values and scores, NaN where a row has a missing value. `frame` is its rows with ADDED_COLUMNS."""

    encoded: Encoded
    p_values: Floats
    scores: Floats
    flagged: Bools
    frame: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Model:
    """A detector that is fitted and calibrated on a table's targets, with that table's preparation."""

    detector: str
    calibration: Calibration
    norms: Norms
    time: str | None
    data_warnings: tuple[str, ...]

    @classmethod
    def fit(cls, prepared: Prepared, spec: DetectorSpec, standardise: bool) -> Self:
        targets, pattern = prepared.problem.targets, create(spec.name, **spec.params)
        try:
            calibration = Calibration.fit(pattern, targets, Blocks.of(prepared, FOLDS), standardise)
        except DetectorFailure as failure:
            raise InputError(f"{spec.name} cannot be fitted on these targets. {failure}") from failure
        norms = Norms.of(targets, prepared.encoder)
        return cls(spec.name, calibration, norms, prepared.choices.time, tuple(correlation_warnings(prepared)))

    def warnings(self, false_alarm: float) -> tuple[str, ...]:
        check_false_alarm(false_alarm)
        rows = self.calibration.rows
        if 1 / (rows + 1) <= false_alarm:
            return self.data_warnings
        too_few = (
            f"There are too few targets for a false-alarm rate of {false_alarm:g}, so no row can be flagged. That rate "
            f"needs {math.ceil(1 / false_alarm) - 1:,} held-out targets, and the {rows:,} here allow 1 in {rows + 1:,}."
        )
        return (too_few, *self.data_warnings)

    def score(self, chunk: Chunk, false_alarm: float = DEFAULT_FALSE_ALARM) -> ChunkVerdicts:
        check_false_alarm(false_alarm)
        encoded = self.norms.encoder.encode(chunk.table)
        complete = encoded.complete
        p_values, scores = np.full((2, len(complete)), np.nan)
        unseen = encoded.unseen[complete].sum(axis=1)
        p_values[complete], scores[complete] = self.calibration.judge(encoded.features[complete], unseen)
        flagged = p_values <= false_alarm
        flags = pd.arrays.IntegerArray(flagged.astype(np.int64), mask=~complete)
        added = dict(zip(ADDED_COLUMNS, (p_values, flags, self._notes(encoded, flagged)), strict=True))
        rows = chunk.as_written.rename(columns={name: f"{name} (original)" for name in ADDED_COLUMNS})
        frame = pd.concat([rows, pd.DataFrame(added, index=rows.index)], axis=1)
        return ChunkVerdicts(encoded, p_values, scores, flagged, frame)

    def suspects(self, table: Table, scored: ChunkVerdicts) -> list[Suspect]:
        """The chunk's most suspect rows."""
        rows = np.lexsort((-scored.scores, scored.p_values))[: min(MAX_SUSPECTS, scored.encoded.complete.sum())]
        names, encoded = self.norms.encoder.match(table), scored.encoded

        def cell(row: int, column: int) -> UnusualCell:
            usual = self.norms.usual(column, encoded.features[row], encoded.unseen[row, column])
            return UnusualCell(names[column], cell_text(table.frame[names[column]].iloc[row]), usual)

        return [
            Suspect(
                row=int(table.row_numbers[row]),
                p_value=float(scored.p_values[row]),
                score=round(float(scored.scores[row]), 4),
                flagged=bool(scored.flagged[row]),
                unusual=tuple(cell(row, column) for column in columns),
            )
            for row, columns in zip(rows, self.norms.most_unusual(encoded.take(rows)), strict=True)
        ]

    def _notes(self, encoded: Encoded, flagged: Bools) -> Cells:
        encoder = self.norms.encoder
        names = np.array([column.name for column in encoder.columns], dtype=object)
        notes = np.full(len(flagged), "", dtype=object)
        unusual = self.norms.most_unusual(encoded.take(flagged), at_least=0)
        notes[flagged] = [f"most unusual: {', '.join(names[columns]) or _NO_SINGLE_COLUMN}" for columns in unusual]
        gaps = ~np.isfinite(encoded.features[~encoded.complete][:, encoder.starts[:-1]])
        notes[~encoded.complete] = [f"not scored: no usable value in {', '.join(names[row][:3])}" for row in gaps]
        return notes


def check_false_alarm(false_alarm: float) -> None:
    if not 0 < false_alarm < 1:
        raise InputError(f"The false-alarm rate must lie between 0 and 1, such as 0.05 for 5%. It is {false_alarm:g}.")


def recipe(detector: str, protocol: Protocol) -> tuple[DetectorSpec, bool]:
    """A detector's parameters, and whether to standardise: as when `protocol` measured it, or else the defaults."""
    measured = next((spec for spec in protocol.detectors if spec.name == detector), None)
    return (measured, protocol.standardise) if measured else (DetectorSpec(detector), True)


def fit_model(prepared: Prepared, detector: str, protocol: Protocol = WIDE) -> Model:
    return Model.fit(prepared, *recipe(detector, protocol))


def score_frame(model: Model, table: Table, false_alarm: float = DEFAULT_FALSE_ALARM) -> pd.DataFrame:
    """The rows of a table in memory, with ADDED_COLUMNS."""
    if not len(table):
        raise _no_rows()
    return pd.concat([model.score(chunk, false_alarm).frame for chunk in chunks_of(table)])


def write_scores(model: Model, chunks: Iterable[Chunk], false_alarm: float, stream: TextIO) -> ScoreSummary:
    """Write the scored rows as CSV, a chunk at a time."""
    warnings = list(model.warnings(false_alarm))
    rows, suspects, parts, time_parts = 0, list[Suspect](), [], []
    for chunk in chunks:
        scored = model.score(chunk, false_alarm)
        write_csv(scored.frame, stream, header=not rows)
        rows += len(chunk.table)
        complete, decimal = scored.encoded.complete, chunk.table.decimal
        parts.append((scored.scores[complete], scored.flagged[complete]))
        suspects = sorted([*suspects, *model.suspects(chunk.table, scored)], key=_suspicion)[:MAX_SUSPECTS]
        if model.time and (column := chunk.table.lookup(model.time)):
            time_parts.append(chunk.table.frame.loc[complete, [column]])
    if not rows:
        raise _no_rows()

    scores, flagged = (np.concatenate(part) for part in zip(*parts, strict=True))
    if len(scores) < rows:
        warnings.append(f"{counted(rows - len(scores), 'row')} not scored, for a missing value: see score_note.")
    timeline = None
    if time_parts and len(scores):
        moments = Table(pd.concat(time_parts), detected=ReadOptions(decimal=decimal))
        try:
            timeline = Timeline.of(moments.columns[0], *read_times(moments, moments.columns[0]), scores, flagged)
        except InputError as error:
            warnings.append(f"The scores cannot be shown over time. {error}")
    return ScoreSummary(
        detector=model.detector,
        false_alarm=false_alarm,
        calibration_rows=model.calibration.rows,
        rows=rows,
        scored=len(scores),
        flagged=int(flagged.sum()),
        histogram=Histogram.of(scores, flagged),
        timeline=timeline,
        suspects=tuple(suspects),
        warnings=tuple(warnings),
    )


def _suspicion(suspect: Suspect) -> tuple[float, float]:
    return suspect.p_value, -suspect.score


def _no_rows() -> InputError:
    return InputError("There are no rows to score. Give a second table, or leave the label of some rows empty.")
