"""The one thing that turns rows into verdicts, for the commands, the page and Python alike."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd

from occdash.arrays import Floats, Ints
from occdash.detectors.learned import Learned
from occdash.method.protocol import DetectorSpec
from occdash.scoring.batch import Batch
from occdash.scoring.calibration import Calibration
from occdash.scoring.drift import Habits
from occdash.scoring.flagging import DEFAULT_FALSE_ALARM, check_false_alarm, discovery_threshold
from occdash.scoring.inputs import TableLike, to_table, with_index_of
from occdash.scoring.reasons import Explainer, Reason
from occdash.scoring.scores import Scores, as_paragraphs
from occdash.scoring.signs import FittedDetector
from occdash.scoring.summary import ScoreSummary
from occdash.scoring.verdicts import ChunkVerdicts, unscored_notes, with_added
from occdash.tables.columns.encoder import Encoded, Encoder
from occdash.tables.columns.time_column import Clock
from occdash.tables.export import write_chunk
from occdash.tables.reading import Chunk, chunks_of, read_chunks
from occdash.tables.table import ReadOptions, Table, counted

Chunks = Callable[[], Iterable[Chunk]]  # starts a pass over the new rows


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A detector, fitted and calibrated on a table's normal rows, with all that it takes to read more like them.

    `occdash.fit` and `occdash.load_model` make one. `detector` is its name, `columns` are those that it uses, and
    `warnings` are about the table that it was fitted on.

    Example
    -------
    >>> model = occdash.fit("normal.csv")
    >>> model.save("pump.model")
    >>> occdash.load_model("pump.model").score("new.csv", false_alarm=0.01).flagged
    """

    spec: DetectorSpec
    encoder: Encoder
    reading: ReadOptions
    clock: Clock | None
    missing: str | None
    fitted: FittedDetector
    row_numbers: Ints
    calibration: Calibration
    habits: Habits
    table_warnings: tuple[str, ...]
    rate_warnings: tuple[str, ...]  # why the false-alarm rate may not hold

    @property
    def detector(self) -> str:
        return self.spec.name

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.encoder.columns)

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self.table_warnings, *self.rate_warnings)

    @property
    def lowest_false_alarm(self) -> float:
        """No p-value is lower than this."""
        return 1 / (self.calibration.rows + 1)

    @cached_property
    def explainer(self) -> Explainer:
        return Explainer(self.encoder, self.fitted.robust, self.row_numbers)

    def score(
        self,
        new: TableLike,
        false_alarm: float = DEFAULT_FALSE_ALARM,
        *,
        false_discovery: float | None = None,
        options: ReadOptions | None = None,
    ) -> Scores:
        """Give each new row a p-value, a flag, a reason if it is flagged, and a score.

        Parameters
        ----------
        new : a file's path, a DataFrame or an array. Columns match by name, and others pass through.
        false_alarm : the share of normal rows that may be flagged.
        false_discovery : in its place, the share of the flags that may be false. Flags then depend on the whole batch.
        options : how to read a file, where that should not be detected.
        """
        table, batch, frames = to_table(new, options, like=self.reading), Batch(self), []
        threshold = self._threshold(lambda: chunks_of(table, self.encoder.features), false_alarm, false_discovery)
        for chunk in chunks_of(table, self.encoder.features):
            batch.add(verdicts := self.judge(chunk, threshold))
            frames.append(verdicts.added)
        summary = batch.summary(threshold, false_discovery)
        frame = with_index_of(new, with_added(table.frame, pd.concat(frames)))
        warnings = tuple(dict.fromkeys([*self.table_warnings, *summary.warnings]))
        return Scores(self.detector, threshold, frame, warnings, summary.episodes, summary.headline)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as one file, for `load_model`. The file contains training rows."""
        from occdash.scoring.file import save_model  # which makes models, and so imports this

        save_model(self, Path(path))

    def read(self, path: str | os.PathLike[str], options: ReadOptions | None = None) -> Iterator[Chunk]:
        """A file of any length. Where it is ambiguous, it is read as the training table was."""
        return read_chunks(path, options or ReadOptions(), like=self.reading, width=self.encoder.features)

    def write(
        self,
        chunks: Chunks,
        write: TextIO | Callable[[ChunkVerdicts], None],
        false_alarm: float = DEFAULT_FALSE_ALARM,
        false_discovery: float | None = None,
        on_progress: Callable[[int], None] = lambda rows: None,
    ) -> ScoreSummary:
        """Score rows a chunk at a time, and write them to a stream as CSV or hand them to a function."""
        threshold, batch = self._threshold(chunks, false_alarm, false_discovery), Batch(self)
        for chunk in chunks():
            verdicts = self.judge(chunk, threshold)
            if callable(write):
                write(verdicts)
            else:
                write_chunk(chunk, verdicts.added, write, header=not batch.rows)
            batch.add(verdicts)
            on_progress(batch.rows)
        return batch.summary(threshold, false_discovery)

    def judge(self, chunk: Chunk, false_alarm: float) -> ChunkVerdicts:
        encoded = self.encoder.encode(chunk.table)
        p_values, scores = self.measure(encoded)
        flagged = p_values <= false_alarm
        reasons = self.reasons(chunk.table, encoded, np.flatnonzero(flagged))
        notes = unscored_notes(chunk.table, encoded, self.encoder, np.isnan(scores))
        notes[flagged] = [reason.text for reason in reasons.values()]
        return ChunkVerdicts(chunk, encoded, p_values, scores, flagged, notes, reasons)

    def measure(self, encoded: Encoded) -> tuple[Floats, Floats]:
        """Each row's p-value and score."""
        usable, (p_values, scores) = encoded.usable(self.missing), np.full((2, len(encoded)), np.nan)
        scores[usable] = self.calibration.scale(self.fitted.signs(encoded if usable.all() else encoded.take(usable)))
        p_values[usable] = self.calibration.p_values(scores[usable])
        return p_values, scores

    def reasons(self, table: Table, encoded: Encoded, rows: Ints) -> dict[int, Reason]:
        """By position, for the positions `rows`."""
        if not len(rows):
            return {}
        reasons, detector = self.explainer.reasons(table, encoded, rows), self.fitted.detector
        if isinstance(detector, Learned) and detector.knows_outliers:
            alike = detector.resembles_outliers(self.fitted.scaling(encoded.features[rows]))
            kinds = ("It is of a new kind, unlike the known outliers", "It resembles the known outliers")
            reasons = [
                replace(r, text=f"{r.text}. {kinds[known]}") for r, known in zip(reasons, alike.tolist(), strict=True)
            ]
        return dict(zip(rows.tolist(), reasons, strict=True))

    def _threshold(self, chunks: Chunks, false_alarm: float, false_discovery: float | None) -> float:
        if false_discovery is None:
            check_false_alarm(false_alarm)
            return false_alarm
        check_false_alarm(false_discovery, "false-discovery")
        p_values = [self.measure(self.encoder.encode(chunk.table))[0] for chunk in chunks()]
        return discovery_threshold(np.concatenate([np.empty(0), *p_values]), false_discovery)

    def __repr__(self) -> str:
        outliers = len(self.fitted.problem.outliers)
        known = f" and {counted(outliers, 'known outlier')}" if outliers else ""
        return (
            f"The model {self.detector} uses {counted(len(self.columns), 'column')}. It learnt from "
            f"{len(self.row_numbers):,} normal rows{known}, and can "
            f"flag at false-alarm rates down to 1 in {self.calibration.rows + 1:,}."
        )

    def _repr_html_(self) -> str:
        return as_paragraphs("\n".join([repr(self), *(f"Warning: {text}" for text in self.warnings)]))
