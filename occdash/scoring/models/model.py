"""A model of normal rows, which judges new ones for the commands, the page and Python alike."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd

from occdash.checks.series.past import Past
from occdash.scoring.inputs import TableLike, to_table, with_index_of
from occdash.scoring.models.batch import Batch
from occdash.scoring.models.file import read_model, write_model
from occdash.scoring.models.fitted import Fitted
from occdash.scoring.models.flagging import DEFAULT_FALSE_ALARM, check_false_alarm, discovery_threshold
from occdash.scoring.models.summary import ScoreSummary
from occdash.scoring.scores import Scores, as_paragraphs
from occdash.scoring.verdicts import Judged, Verdicts, with_added
from occdash.tables.export import write_chunk
from occdash.tables.reading import Chunk, read_chunks
from occdash.tables.table import ReadOptions, counted

Chunks = Callable[[], Iterable[Chunk]]  # starts a pass over the new rows


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """What is normal in a table, with all that it takes to read and judge more rows like it.

    `occdash.fit` and `occdash.load_model` make one. `detector` is the name of its all-round check, `columns` are those
    that it needs, `rules` are what it found to hold, and `warnings` are about the table that it was fitted on.

    Example
    -------
    >>> model = occdash.fit("normal.csv")
    >>> model.save("pump.model")
    >>> occdash.load_model("pump.model").score("new.csv", false_alarm=0.01).flagged
    """

    fitted: Fitted

    @property
    def detector(self) -> str:
        return self.fitted.spec.name

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.fitted.encoding.encoder.columns)

    @property
    def rules(self) -> tuple[str, ...]:
        return self.fitted.rules

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self.fitted.table_warnings, *self.fitted.rate_warnings)

    @property
    def lowest_false_alarm(self) -> float:
        """The lowest rate that the normal rows can measure. Below it, only gross rows are flagged."""
        return 1 / (self.fitted.held_rows + 1)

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
        table = to_table(new, options, like=self.fitted.reading)
        batch = Batch(self.fitted)
        judged = self.fitted.judge(table)
        threshold = _threshold(lambda: [judged], false_alarm, false_discovery)
        batch.add(verdicts := flag(judged, threshold))
        summary = batch.summary(threshold, false_discovery)
        frame = with_index_of(new, with_added(table.frame, verdicts.added))
        warnings = tuple(dict.fromkeys([*self.fitted.table_warnings, *summary.warnings]))
        return Scores(self.detector, threshold, frame, warnings, summary.episodes, summary.headline, self.rules)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as one file, for `load_model`. The file contains training rows."""
        write_model(self.fitted, Path(path))

    def read(self, path: str | os.PathLike[str], options: ReadOptions | None = None) -> Iterator[Chunk]:
        """A file of any length. Where it is ambiguous, it is read as the training table was."""
        return read_chunks(path, options or ReadOptions(), like=self.fitted.reading)

    def write(
        self,
        chunks: Chunks,
        write: TextIO | Callable[[Chunk, pd.DataFrame], None],
        false_alarm: float = DEFAULT_FALSE_ALARM,
        false_discovery: float | None = None,
        on_progress: Callable[[int], None] = lambda rows: None,
    ) -> ScoreSummary:
        """Score rows a chunk at a time, and write them as CSV, or hand a function each chunk and its verdicts."""
        threshold = _threshold(lambda: (judged for _, judged in self.judge(chunks)), false_alarm, false_discovery)
        batch = Batch(self.fitted)
        done = 0
        for together, judged in self.judge(chunks):
            batch.add(verdicts := flag(judged, threshold))
            for chunk in together:
                added = verdicts.added.loc[chunk.table.frame.index]
                if callable(write):
                    write(chunk, added)
                else:
                    write_chunk(chunk, added, write, header=not done)
                on_progress(done := done + len(added))
        return batch.summary(threshold, false_discovery)

    def judge(self, chunks: Chunks) -> Iterator[tuple[list[Chunk], Judged]]:
        """One chunk at a time, or all together where they are a log that is not in order of time."""
        if self.fitted.in_order(chunk.table for chunk in chunks()):
            pasts: dict[str, Past] = {}
            yield from (([chunk], self.fitted.judge(chunk.table, pasts)) for chunk in chunks())
        else:
            together = list(chunks())
            frame = pd.concat(chunk.table.frame for chunk in together)
            yield together, self.fitted.judge(replace(together[-1].table, frame=frame))

    def __repr__(self) -> str:
        outliers = self.fitted.reference.known_outliers
        known = f" and {counted(outliers, 'known outlier')}" if outliers else ""
        return (
            f"The model {self.detector} uses {counted(len(self.columns), 'column')}. It learnt from "
            f"{len(self.fitted.reference.normal):,} normal rows{known}, which measure "
            f"false-alarm rates down to 1 in {self.fitted.held_rows + 1:,}."
        )

    def _repr_html_(self) -> str:
        notes = [*(f"Rule: {rule}." for rule in self.rules), *(f"Warning: {text}" for text in self.warnings)]
        return as_paragraphs("\n".join([repr(self), *notes]))


def load_model(path: str | os.PathLike[str]) -> Model:
    """Open a file that `Model.save` or `occdash fit` wrote. That runs no code from the file.

    Parameters
    ----------
    path : the model's file.

    Example
    -------
    >>> scores = occdash.load_model("pump.model").score("next-week.csv")
    """
    return Model(read_model(Path(path)))


def flag(judged: Judged, false_alarm: float) -> Verdicts:
    flagged = judged.p_values <= false_alarm
    return Verdicts(judged, flagged, judged.reasons(np.flatnonzero(flagged)))


def _threshold(judged: Callable[[], Iterable[Judged]], false_alarm: float, false_discovery: float | None) -> float:
    if false_discovery is None:
        check_false_alarm(false_alarm)
        return false_alarm
    check_false_alarm(false_discovery, "false-discovery")
    return discovery_threshold(np.concatenate([np.empty(0), *(each.p_values for each in judged())]), false_discovery)
