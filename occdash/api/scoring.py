"""`score`: which new rows are suspect."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO, Unpack

import numpy as np
import pandas as pd

from occdash.advice.advising import advise
from occdash.api.inputs import ColumnOptions, to_prepared, to_table
from occdash.arrays import Bools, Floats
from occdash.atlas.atlas import Atlas
from occdash.atlas.files import DEFAULT_ATLAS, load_atlas
from occdash.data.preparation import Prepared
from occdash.data.reading import chunks_of, read_chunks
from occdash.data.table import ReadOptions
from occdash.detectors.plugin import Plugins
from occdash.model.model import DEFAULT_FALSE_ALARM, Model, check_false_alarm, fit_model, score_frame, write_scores
from occdash.model.summary import ScoreSummary


@dataclass(frozen=True, eq=False)
class Scores:
    """`frame` holds the new rows with `p_value`, `outlier` and `score_note` added, the first two empty if unscored."""

    detector: str
    false_alarm: float
    frame: pd.DataFrame
    warnings: tuple[str, ...]

    @property
    def p_values(self) -> Floats:
        return np.asarray(self.frame["p_value"], dtype=float)

    @property
    def flagged(self) -> Bools:
        return self.p_values <= self.false_alarm


def fit(
    data: Any,
    *,
    detector: str | None = None,
    atlas: str | Path | Atlas = DEFAULT_ATLAS,
    plugins: Plugins | None = None,
    jobs: int = -1,
    **columns: Unpack[ColumnOptions],
) -> Model:
    """Fit the advised `detector`, or the given one, on the targets of `data`."""
    return _model(to_prepared(data, **columns), detector, DEFAULT_FALSE_ALARM, atlas, plugins, jobs)


def score(
    data: Any,
    new: Any = None,
    *,
    detector: str | None = None,
    false_alarm: float = DEFAULT_FALSE_ALARM,
    atlas: str | Path | Atlas = DEFAULT_ATLAS,
    plugins: Plugins | None = None,
    jobs: int = -1,
    **columns: Unpack[ColumnOptions],
) -> Scores:
    """Fit the advised `detector`, or the given one, on the targets of `data`, and score the rows of `new`.

    Without `new`, the rows of `data` whose label is empty are scored. Normal rows are flagged at about the rate
    `false_alarm`. A DataFrame's index is kept.
    """
    prepared = to_prepared(data, **columns)
    table = prepared.unlabelled if new is None else to_table(new)
    model = _model(prepared, detector, false_alarm, atlas, plugins, jobs)
    frame = score_frame(model, table, false_alarm)
    if isinstance(given := data if new is None else new, pd.DataFrame):
        frame = frame.set_axis(given.index[table.row_numbers - 1])
    return Scores(model.detector, false_alarm, frame, (*prepared.warnings, *model.warnings(false_alarm)))


def score_file(
    data: Any,
    new: str | os.PathLike[str] | None,
    out: TextIO,
    *,
    options: ReadOptions | None = None,
    detector: str | None = None,
    false_alarm: float = DEFAULT_FALSE_ALARM,
    atlas: str | Path | Atlas = DEFAULT_ATLAS,
    plugins: Plugins | None = None,
    jobs: int = -1,
    report: Callable[[str], None] = lambda line: None,
    **columns: Unpack[ColumnOptions],
) -> ScoreSummary:
    """As `score`, for a file of any length: it is read with `options`, and written to `out` as CSV in chunks."""
    prepared = to_prepared(data, **columns)
    for warning in prepared.warnings:
        report(f"Warning: {warning}")
    model = _model(prepared, detector, false_alarm, atlas, plugins, jobs)
    chunks = chunks_of(prepared.unlabelled) if new is None else read_chunks(new, options or ReadOptions())
    summary = write_scores(model, chunks, false_alarm, out)
    for warning in summary.warnings:
        report(f"Warning: {warning}")
    return summary


def _model(
    prepared: Prepared,
    detector: str | None,
    false_alarm: float,
    atlas: str | Path | Atlas,
    plugins: Plugins | None,
    jobs: int,
) -> Model:
    check_false_alarm(false_alarm)
    loaded = load_atlas(atlas)
    return fit_model(
        prepared, detector or advise(prepared, loaded, plugins=plugins, jobs=jobs).detector, loaded.protocol
    )
