"""Checking a table's suspect rows one at a time, where each answer improves the next question."""

import json
import os
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self, Unpack

import numpy as np
import pandas as pd

from occdash import checks
from occdash.arrays import Ints, Json
from occdash.checks import tuning
from occdash.errors import InputError
from occdash.notices import Notice
from occdash.scoring.finding.fingerprints import fingerprint, is_table_of
from occdash.scoring.finding.questions import Questions
from occdash.scoring.finding.survey import Knowledge, Survey, numbered
from occdash.scoring.finding.table import SurveyedTable
from occdash.scoring.inputs import ColumnOptions, TableLike, to_table_and_choices, with_index_of
from occdash.scoring.models.fitting import fit_known
from occdash.scoring.models.model import Model
from occdash.scoring.scorer.reasons import Reason
from occdash.scoring.scores import Scores
from occdash.scoring.verdicts import with_added
from occdash.store.kinds import LABELS, REVIEW
from occdash.store.writing import replacing, replacing_text
from occdash.tables.columns.labels import check_targets, read_labels
from occdash.tables.export import write_csv
from occdash.tables.table import counted

FORMAT = 1
OUTLIER = "outlier"
NORMAL = "normal"
SKIPPED = "skipped"

_EXPLAINED_ROWS = 200
_OLDER = Notice(
    "Another version of occdash began this review. Every answer is kept, but open rows may now rank differently.",
    kind="migrated",
)


class Review:
    """Offers a table's most suspect row, takes your answer, and ranks the rest again. Rows are positions from 0.

    Parameters
    ----------
    data : a file's path, a DataFrame or an array.
    **columns : the roles of its columns, as in `occdash.fit`. Rows that have a `label` count as answered.

    Example
    -------
    >>> review = occdash.Review("export.csv")
    >>> row = review.next_row()
    >>> print(review.reason(row).text)
    >>> review.answer(row, outlier=True)
    >>> review.model().save("export.model")
    """

    def __init__(self, data: TableLike, **columns: Unpack[ColumnOptions]) -> None:
        table, choices = to_table_and_choices(data, **columns)
        labels = read_labels(table, choices)
        if not choices.targets or len(labels.classes) > 1:  # at the start, there may be no normal row with a label
            check_targets(labels, choices)
        self._data = data
        self.table = table
        self.surveyed = SurveyedTable(table, choices)
        self.first_survey = Survey(self.surveyed)  # before any label or answer
        labelled = self.surveyed.rows.shuffled
        labelled = labelled[labels.labelled[labelled] & (choices.label is not None)]
        self._given: dict[int, bool] = dict(zip(labelled.tolist(), labels.is_outlier[labelled].tolist(), strict=True))
        self._latest: tuple[dict[int, bool], Survey] | None = None
        self.warnings = self.first_survey.warnings
        self.steps: list[tuple[int, str]] = []

    @property
    def answers(self) -> dict[int, bool]:
        """Whether each answered row is an outlier. A later answer replaces an earlier one."""
        return self._given | self._said

    def next_row(self) -> int | None:
        """The most suspect row that is neither answered nor skipped, or None if there is none."""
        pool = self._questions.pool
        is_open = self.surveyed.usable.copy()
        is_open[[*self._given, *(row for row, _ in self.steps)]] = False
        if not is_open[pool].any():
            return next((int(row) for row in self.first_survey.order if is_open[row]), None)
        return int(pool[np.where(is_open[pool], self._questions.odds(self.answers), -np.inf).argmax()])

    def answer(self, row: int, outlier: bool) -> None:
        """Say whether a row is an outlier. It may be any row, and one that was answered before."""
        if not isinstance(outlier, bool | np.bool_ | int | np.integer) or outlier not in (0, 1):
            raise InputError(f"An answer is outlier=True or outlier=False, not {outlier!r}.")
        self.steps.append((self._checked(row), OUTLIER if outlier else NORMAL))

    def skip(self, row: int) -> None:
        """Do not offer this row again. Nothing is learnt from it."""
        self.steps.append((self._checked(row), SKIPPED))

    def undo(self) -> int:
        """Take back the last answer or skip, and return its row."""
        if not self.steps:
            raise InputError("There is no answer to undo.")
        return self.steps.pop()[0]

    def reason(self, row: int) -> Reason:
        """What is odd about a row."""
        if not self.surveyed.usable[self._checked(row)]:
            return Reason((), "it has no values to go by")
        return self.first_survey.reasons(np.array([row]))[int(row)]

    @property
    def hint(self) -> str | None:
        """A sentence when going on is unlikely to find more, and otherwise None."""
        latest = [word for _, word in self.steps if word != SKIPPED][-tuning.DRY_SPELL :]
        if latest != [NORMAL] * tuning.DRY_SPELL:
            return None
        return (
            f"The last {tuning.DRY_SPELL} rows were all normal, so going on is unlikely to find many more. "
            "This is only a hint: an outlier that looks ordinary is never offered early."
        )

    @property
    def scores(self) -> Scores:
        """Every row, ranked by all the answers so far. Flagged are your outliers, and open rows that stand out."""
        survey = self.survey()
        verdicts = survey.verdicts(_EXPLAINED_ROWS)
        frame = with_index_of(self._data, with_added(self.table.frame, numbered(verdicts)))
        return Scores("review", np.nan, frame, self.warnings, survey.episodes(verdicts), repr(self), survey.rules)

    def survey(self) -> Survey:
        """The table as `find` judges it, with all that the labels and the answers so far make known."""
        if not self.answers:
            return self.first_survey
        if self._latest is None or self._latest[0] != self._said:
            self._latest = self._said, Survey(self.surveyed, self._knowledge())
        return self._latest[1]

    def labels(self) -> pd.Series:
        """A label column for the table: "outlier", "normal", or missing where there is no answer."""
        words = np.full(len(self.table), None, dtype=object)
        answers = self.answers
        words[list(answers)] = [OUTLIER if outlier else NORMAL for outlier in answers.values()]
        return with_index_of(self._data, pd.DataFrame({"answer": words}, self.table.frame.index))["answer"]

    def write_labels(self, path: str | os.PathLike[str]) -> None:
        """Write the table as CSV, with `labels` as a last column."""
        frame = self.table.frame
        with replacing_text(path, LABELS, inputs=[self._data]) as file:
            write_csv(with_added(frame, self.labels().to_frame().set_axis(frame.index)), file)

    def model(self) -> Model:
        """A model for new rows. It is the scorer behind `scores`, fitted on the rows that are not flagged there."""
        survey = self.survey()
        is_normal = self.surveyed.usable & ~survey.flagged
        is_normal[survey.knowledge.doubtful] = False
        if is_normal.sum() < tuning.FEWEST_FOR_A_TAIL:
            raise InputError("A model needs normal rows, and nearly every row is an outlier or is suspect.")
        known = survey.known_rows(np.flatnonzero(is_normal), contamination=0)
        # The rows were judged in any order, and the model must agree with that.
        encoding = replace(known.encoding, structure=replace(known.encoding.structure, is_serial=False))
        known = replace(known, encoding=encoding, rows=replace(known.rows, are_counted=False))
        return fit_known(known, survey.detector, survey.options, self.surveyed.warnings)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the answers as a small JSON file, for `resume`. It holds no cell of the table."""
        saved = {"format": FORMAT, "revision": checks.REVISION, "table": fingerprint(self.table), "steps": self.steps}
        with replacing(path, REVIEW) as file:
            file.write(json.dumps(saved).encode())

    @classmethod
    def resume(cls, path: str | os.PathLike[str], data: TableLike, **columns: Unpack[ColumnOptions]) -> Self:
        """Go on with the review that was saved in `path`. `data` must be the same table."""
        review = cls(data, **columns)
        try:
            saved: Json = json.loads(Path(path).read_bytes())
            if saved["format"] > FORMAT:
                raise InputError(
                    f"The review {path} has format {saved['format']}, from a newer occdash. Please upgrade."
                )
            if not is_table_of(saved["table"], review.table, data):
                raise InputError(f"The review {path} is of another table, or of the same rows in another order.")
            # An earlier release may have taken the lines below a table for rows, and asked about them.
            rows_then = int(saved["table"].partition("-")[0])
            steps = [(row, word) for row, word in saved["steps"] if not len(review.table) <= row < rows_then]
            words = {word: word for word in (OUTLIER, NORMAL, SKIPPED)}
            review.steps = [(review._checked(row), words[word]) for row, word in steps]
            if saved.get("revision") != checks.REVISION:
                review.warnings += (_OLDER,)
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"{path} cannot be opened: {(error.strerror or str(error)).lower()}.") from error
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(f"{path} is damaged, or is not a review that occdash saved.") from error
        return review

    @property
    def _said(self) -> dict[int, bool]:
        """The answers, without the table's own labels."""
        return {row: word == OUTLIER for row, word in self.steps if word != SKIPPED}

    @cached_property
    def _questions(self) -> Questions:
        return Questions(self.first_survey)

    def _knowledge(self) -> Knowledge:
        """A label of "normal" is trusted as in `fit`, and so not against a row that stands out. An answer is final."""
        answers = self.answers
        outliers = np.array([row for row, is_outlier in answers.items() if is_outlier], dtype=int)
        passed = np.array([row for row, is_outlier in self._said.items() if not is_outlier], dtype=int)
        normal = np.setdiff1d(np.union1d(passed, self._excused(passed, outliers)), outliers)
        likely = self._questions.pool[self._questions.odds(answers) > tuning.DOUBTFUL]
        return Knowledge(outliers, normal, np.setdiff1d(likely, [*answers, *normal]))

    def _excused(self, passed: Ints, outliers: Ints) -> Ints:
        """The rows that stand out by a test for which others were `passed` as normal. Grosser ones take more such."""
        survey = self.first_survey
        kinds = survey.kinds
        votes = pd.Series(kinds.index.isin(passed).astype(int) - kinds.index.isin(outliers), kinds.index)
        is_excused = survey.scores[kinds.index] <= survey.bar * votes.groupby(kinds).transform("sum").to_numpy()
        return np.asarray(kinds.index[is_excused])

    def _checked(self, row: int) -> int:
        if isinstance(row, bool) or not isinstance(row, int | np.integer) or not 0 <= row < len(self.table):
            raise InputError(f"There is no row {row!r}. Rows are positions from 0 to {len(self.table) - 1}.")
        return int(row)

    def __repr__(self) -> str:
        answers = self.answers
        found = f"{counted(sum(answers.values()), 'outlier')} in {counted(len(answers), 'answer')}"
        return f"A review of {counted(len(self.table), 'row')}, with {found}. {self.hint or ''}".strip()
