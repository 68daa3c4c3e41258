"""`fit` and `score`: a model of the normal rows, and which new rows are suspect."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TextIO, Unpack

from occdash.detectors.plugin import Plugins
from occdash.method.protocol import WIDE
from occdash.scoring.inputs import ColumnOptions, TableLike, to_prepared, with_index_of
from occdash.scoring.models.fitting import OVERRULING_OUTLIERS, default_detector, fit_model
from occdash.scoring.models.flagging import DEFAULT_FALSE_ALARM, check_false_alarm
from occdash.scoring.models.model import Model
from occdash.scoring.models.summary import ScoreSummary
from occdash.scoring.scores import Scores
from occdash.store.kinds import SCORES
from occdash.store.writing import Location, text_output
from occdash.tables.preparation import Prepared
from occdash.tables.reading import chunks_of
from occdash.tables.table import ReadOptions

if TYPE_CHECKING:
    from occdash.atlas.atlas import Atlas


def fit(
    data: TableLike | Prepared,
    *,
    detector: str | None = None,
    atlas: "str | Path | Atlas" = "wide",
    plugins: Plugins | None = None,
    jobs: int = -1,
    **columns: Unpack[ColumnOptions],
) -> Model:
    """Learn what is normal from a table, and from its known outliers if it has any.

    Parameters
    ----------
    data : a file's path, a DataFrame, an array (rows, columns), or what `read_table` returned.
    detector : a detector's name, or several joined by +. By default, the one that `place` advises.
    atlas : "wide", "paper" or a folder. With ten or more known outliers, its detectors compete with `learned`.
    plugins : your own scikit-learn or PyOD estimators, by name.
    jobs : the number of processes for that contest; -1 is one for each core.
    **columns : `label` (a column, or an array of labels) and `target` (its value in the normal rows); `keep` and
        `drop` (columns to put back or leave out); `time`, `group` and `log` (how rows hang together, if that is not
        found by itself); and
        `missing="drop"` to leave out rows with a blank.

    Example
    -------
    >>> model = occdash.fit("pump.csv", label="state", target="ok")
    >>> model.score("next-week.csv").flagged
    """
    prepared = to_prepared(data, **columns)
    protocol = WIDE if atlas == "wide" else _load(atlas).protocol
    return fit_model(prepared, detector or advised_detector(prepared, atlas, plugins, jobs), protocol, plugins)


def advised_detector(
    prepared: Prepared, atlas: "str | Path | Atlas" = "wide", plugins: Plugins | None = None, jobs: int = -1
) -> str:
    if len(prepared.problem.outliers) < OVERRULING_OUTLIERS:
        return default_detector(prepared)
    from occdash.advice.advising import advise

    return advise(prepared, _load(atlas), plugins=plugins, jobs=jobs).detector


def _load(atlas: "str | Path | Atlas") -> "Atlas":
    # These imports and the atlas take longer to load than most models take to fit.
    from occdash.atlas.files import load_atlas

    return load_atlas(atlas)


def score(
    data: TableLike,
    new: TableLike | None = None,
    *,
    detector: str | None = None,
    false_alarm: float = DEFAULT_FALSE_ALARM,
    false_discovery: float | None = None,
    options: ReadOptions | None = None,
    atlas: "str | Path | Atlas" = "wide",
    plugins: Plugins | None = None,
    jobs: int = -1,
    **columns: Unpack[ColumnOptions],
) -> Scores:
    """Fit a model on `data`, and score the rows of `new`: `fit` and `Model.score` in one step.

    Parameters
    ----------
    data, detector, atlas, plugins, jobs, **columns : as in `fit`.
    new : the rows to score; by default, those of `data` whose label is empty. A DataFrame's index is kept.
    false_alarm, false_discovery, options : as in `Model.score`.

    Example
    -------
    >>> scores = occdash.score("pump.csv", "next-week.csv", label="state", target="ok")
    >>> scores.frame[scores.flagged]
    """
    check_false_alarm(false_alarm)
    prepared = to_prepared(data, **columns)
    model = fit(prepared, detector=detector, atlas=atlas, plugins=plugins, jobs=jobs)
    rows = prepared.unlabelled if new is None else new
    scores = model.score(rows, false_alarm, false_discovery=false_discovery, options=options)
    return replace(scores, frame=with_index_of(data, scores.frame)) if new is None else scores


def score_file(
    data: TableLike | Prepared,
    new: str | os.PathLike[str] | None,
    out: TextIO | Location,
    *,
    options: ReadOptions | None = None,
    detector: str | None = None,
    false_alarm: float = DEFAULT_FALSE_ALARM,
    false_discovery: float | None = None,
    atlas: "str | Path | Atlas" = "wide",
    plugins: Plugins | None = None,
    jobs: int = -1,
    report: Callable[[str], None] = lambda line: None,
    on_progress: Callable[[int], None] = lambda rows: None,
    **columns: Unpack[ColumnOptions],
) -> ScoreSummary:
    """As `score`, for a file of any length, which is scored a chunk at a time.

    Parameters
    ----------
    out : the path or the text stream that gets the scored rows as CSV.
    report : called with each warning.
    on_progress : called with the number of rows done so far.

    Example
    -------
    >>> print(occdash.score_file("normal.csv", "huge.csv", "scored.csv").headline)
    """
    check_false_alarm(false_alarm)
    prepared = to_prepared(data, **columns)
    for warning in (known := (*prepared.warnings, *prepared.cell_warnings)):
        report(f"Warning: {warning}")
    model = fit(prepared, detector=detector, atlas=atlas, plugins=plugins, jobs=jobs)
    with text_output(out, SCORES, inputs=[data, new]) as stream:
        summary = model.write(
            lambda: chunks_of(prepared.unlabelled) if new is None else model.read(new, options),
            stream,
            false_alarm,
            false_discovery,
            on_progress,
        )
    warnings = tuple(dict.fromkeys([*known, *model.warnings, *summary.warnings]))
    for warning in warnings[len(set(known)) :]:
        report(f"Warning: {warning}")
    return replace(summary, warnings=warnings)
