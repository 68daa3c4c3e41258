"""`find`: the suspect rows of one table."""

from pathlib import Path
from typing import TextIO, Unpack

import numpy as np

from occdash.scoring.episodes.episode import Episode
from occdash.scoring.finding.survey import EXPLAINED_ROWS, Survey, numbered
from occdash.scoring.finding.table import SurveyedTable
from occdash.scoring.inputs import ColumnOptions, TableLike, to_table_and_choices, with_index_of
from occdash.scoring.scores import Scores
from occdash.scoring.verdicts import with_added
from occdash.tables.export import write_chunk
from occdash.tables.reordering import ReorderableFile
from occdash.tables.table import ReadOptions


def find(data: TableLike, **columns: Unpack[ColumnOptions]) -> Scores:
    """Score each row of one table against the others. It needs no label, and no rows that are known to be normal.

    The rows that stand out are `flagged`. They, and the 2,000 most suspect, get a reason. There are no p-values.

    Parameters
    ----------
    data : a file's path, a DataFrame or an array (rows, columns).
    **columns : the roles of its columns, as in `fit`. A `label` is left out, and its values are ignored.

    Example
    -------
    >>> occdash.find("export.csv").frame.nlargest(10, "score")
    """
    survey = Survey(SurveyedTable(*to_table_and_choices(data, **columns)))
    verdicts = survey.verdicts()
    frame = with_index_of(data, with_added(survey.surveyed.table.frame, numbered(verdicts)))
    return Scores("find", np.nan, frame, survey.warnings, survey.episodes(verdicts), survey.headline, survey.rules)


def find_file(
    path: Path, out: TextIO, options: ReadOptions, top: int | None = None, **columns: Unpack[ColumnOptions]
) -> tuple[Survey, tuple[Episode, ...]]:
    """Write the `top` rows as CSV, the most suspect first, with their cells as the file has them."""
    file = ReorderableFile(path, options)
    survey = Survey(SurveyedTable(*to_table_and_choices(file.table, **columns)))
    verdicts = survey.verdicts(top or EXPLAINED_ROWS)
    added = numbered(verdicts).drop(columns="p_value")
    for number, (rows, chunk) in enumerate(file.chunks(survey.order[:top])):
        write_chunk(chunk, added.iloc[rows], out, header=not number)
    return survey, survey.episodes(verdicts)
