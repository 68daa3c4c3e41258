"""`find`: the suspect rows of one table."""

from pathlib import Path
from typing import TextIO, Unpack

import numpy as np
import pandas as pd

from occdash.scoring.inputs import ColumnOptions, TableLike, to_table_and_choices, with_index_of
from occdash.scoring.scores import Scores
from occdash.scoring.survey import EXPLAINED_ROWS, Survey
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
    survey = Survey(*to_table_and_choices(data, **columns))
    frame = with_index_of(data, with_added(survey.table.frame, _added(survey, None)))
    return Scores("find", np.nan, frame, survey.warnings, headline=survey.headline)


def find_file(
    path: Path, out: TextIO, options: ReadOptions, top: int | None = None, **columns: Unpack[ColumnOptions]
) -> Survey:
    """Write the `top` rows as CSV, the most suspect first, with their cells as the file has them."""
    file = ReorderableFile(path, options)
    survey = Survey(*to_table_and_choices(file.table, **columns))
    added = _added(survey, top).drop(columns="p_value")
    for number, (rows, chunk) in enumerate(file.chunks(survey.order[:top])):
        write_chunk(chunk, added.iloc[rows], out, header=not number)
    return survey


def _added(survey: Survey, top: int | None) -> pd.DataFrame:
    explained = survey.order[: top or max(EXPLAINED_ROWS, survey.stands_out.sum())]
    return survey.added(survey.scores, survey.stands_out, explained)
