"""Checking a table's suspect rows one at a time, where each answer improves the next question."""

import hashlib
import json
import os
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self, Unpack

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats, Json
from occdash.checks import REVISION
from occdash.errors import InputError
from occdash.notices import Notice
from occdash.scoring.fitting import ALL_ROUND, LEARNED, fit_model
from occdash.scoring.inputs import ColumnOptions, TableLike, to_table_and_choices, with_index_of
from occdash.scoring.model import Model
from occdash.scoring.reasons import Reason
from occdash.scoring.reranking import Reranker
from occdash.scoring.scores import Scores
from occdash.scoring.survey import Survey, numbered
from occdash.scoring.verdicts import Verdicts, with_added
from occdash.store.kinds import LABELS, REVIEW
from occdash.store.writing import replacing, replacing_text
from occdash.tables.columns.labels import check_targets, read_labels
from occdash.tables.export import write_csv
from occdash.tables.preparation import prepare
from occdash.tables.table import Table, counted, distinct_names

FORMAT = 1
OUTLIER, NORMAL, SKIPPED = "outlier", "normal", "skipped"

_DRY_SPELL = 15  # answers of "normal" on end, after which the hint to stop is given
_EXPLAINED_ROWS = 200
_LIKELY = 0.6  # the log odds of being an outlier, from which an open row is not learnt as normal
_OLDER = Notice(
    "Another version of occdash began this review. Every answer is kept, but open rows may now rank differently.",
    kind="migrated",
)
_UNCONFIRMED = Notice(
    "That version read some of this table's cells differently, so it cannot be confirmed that this is the same table.",
    kind="migrated",
)
_MOST_FOOTER_LINES = 12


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
        self._data, self.survey = data, Survey(table, choices)
        self._reranker = Reranker(self.survey)
        labelled = np.random.default_rng(0).permutation(np.flatnonzero(labels.labelled & (choices.label is not None)))
        self._given = dict(zip(labelled.tolist(), labels.is_outlier[labelled].tolist(), strict=True))
        self.warnings = self.survey.warnings
        self.steps: list[tuple[int, str]] = []

    @property
    def answers(self) -> dict[int, bool]:
        """Whether each answered row is an outlier. A later answer replaces an earlier one."""
        return self._given | {row: word == OUTLIER for row, word in self.steps if word != SKIPPED}

    def next_row(self) -> int | None:
        """The most suspect row that is neither answered nor skipped, or None if there is none."""
        answers, pool = self.answers, self._reranker.pool
        is_open = np.ones(len(self.survey.table), dtype=bool)
        is_open[[*answers, *(row for row, _ in self.steps)]] = False
        if not is_open[pool].any():
            return next((int(row) for row in self.survey.order if is_open[row] and self.survey.usable[row]), None)
        return int(pool[np.where(is_open[pool], self._reranker.pool_odds(answers), -np.inf).argmax()])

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
        if not self.survey.usable[self._checked(row)]:
            return Reason((), "it has no values to go by")
        return self.survey.reasons(np.array([row]))[int(row)]

    @property
    def hint(self) -> str | None:
        """A sentence when going on is unlikely to find more, and otherwise None."""
        latest = [word for _, word in self.steps if word != SKIPPED][-_DRY_SPELL:]
        if latest != [NORMAL] * _DRY_SPELL:
            return None
        return (
            f"The last {_DRY_SPELL} rows were all normal, so going on is unlikely to find many more. "
            "This is only a hint: an outlier that looks ordinary is never offered early."
        )

    @property
    def scores(self) -> Scores:
        """Every row, ranked by all the answers so far. Flagged are your outliers, and open rows that stand out."""
        survey, verdicts = self.survey, self.verdicts(_EXPLAINED_ROWS)
        frame = with_index_of(self._data, with_added(survey.table.frame, numbered(verdicts)))
        return Scores("review", np.nan, frame, self.warnings, survey.episodes(verdicts), repr(self), survey.rules)

    def verdicts(self, explained: int) -> Verdicts:
        return self.survey.verdicts(explained, *self._ranking()[1:])

    def labels(self) -> pd.Series:
        """A label column for the table: "outlier", "normal", or missing where there is no answer."""
        words = np.full(len(self.survey.table), None, dtype=object)
        answers = self.answers
        words[list(answers)] = [OUTLIER if outlier else NORMAL for outlier in answers.values()]
        return with_index_of(self._data, pd.DataFrame({"answer": words}, self.survey.table.frame.index))["answer"]

    def write_labels(self, path: str | os.PathLike[str]) -> None:
        """Write the table as CSV, with `labels` as a last column."""
        frame = self.survey.table.frame
        with replacing_text(path, LABELS, inputs=[self._data]) as file:
            write_csv(with_added(frame, self.labels().to_frame().set_axis(frame.index)), file)

    def model(self) -> Model:
        """A model for new rows. Open rows count as normal, apart from the gross ones and those like your outliers."""
        answers, table, choices = self.answers, self.survey.table, self.survey.choices
        odds, _, flagged = self._ranking()
        doubtful = (odds > _LIKELY) | (self.survey.gross & flagged)
        words = np.where(table.empty | doubtful, None, NORMAL)  # type: ignore[call-overload]
        words[list(answers)] = [OUTLIER if outlier else NORMAL for outlier in answers.values()]
        if not (words == NORMAL).any():
            raise InputError("A model needs normal rows, and every row was answered as an outlier.")
        label = choices.label or distinct_names([*table.columns, "answer"])[-1]
        labelled = replace(table, frame=table.frame.assign(**{table.lookup(label) or label: words}))
        prepared = prepare(labelled, replace(choices, label=label, targets=(NORMAL,)))
        return fit_model(prepared, LEARNED if len(prepared.problem.outliers) else ALL_ROUND, screened=True)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the answers as a small JSON file, for `resume`. It holds no cell of the table."""
        with replacing(path, REVIEW) as file:
            file.write(
                json.dumps(
                    {"format": FORMAT, "revision": REVISION, "table": self._fingerprint, "steps": self.steps}
                ).encode()
            )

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
            steps, rows = saved["steps"], len(review.survey.table)
            if saved["table"] != review._fingerprint:
                if "revision" in saved or not _is_read_anew(review.survey.table, int(saved["table"].split("-")[0])):
                    raise InputError(f"The review {path} is of another table, or of the same rows in another order.")
                steps, review.warnings = [step for step in steps if step[0] < rows], (*review.warnings, _UNCONFIRMED)
            words = {word: word for word in (OUTLIER, NORMAL, SKIPPED)}
            review.steps = [(review._checked(row), words[word]) for row, word in steps]
            review.warnings += (_OLDER,) * (saved.get("revision") != REVISION)
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"{path} cannot be opened: {(error.strerror or str(error)).lower()}.") from error
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(f"{path} is damaged, or is not a review that occdash saved.") from error
        return review

    def _ranking(self) -> tuple[Floats, Floats, Bools]:
        """Each row's odds, score and flag. One that stands out loses its flag only to answers on its own kind."""
        survey, answers = self.survey, self.answers
        odds = self._reranker.odds(answers)
        if not answers:
            return odds, survey.scores, survey.stands_out
        scores, passed = self._reranker.scores(odds), [row for row, is_outlier in answers.items() if not is_outlier]
        vouchers = pd.Series(survey.kinds).map(pd.Series(survey.kinds[passed]).value_counts()).to_numpy()
        excused = scores <= vouchers * survey.bar
        flagged = (survey.stands_out & ~excused) | (odds > 0)
        flagged[list(answers)] = list(answers.values())
        return odds, scores, flagged

    @cached_property
    def _fingerprint(self) -> str:
        """Of the cells, whatever their roles, and to six digits, since programs write the last ones differently."""
        table, digest = replace(self.survey.table, aside=()), hashlib.sha256()
        digest.update(
            np.where(np.isnan(table.numbers), np.nan, table.numbers.clip(-1e38, 1e38) + 0).astype("<f4").tobytes()
        )
        for position in np.flatnonzero((np.isnan(table.numbers) & ~table.missing).any(axis=0)):
            categories = table.categories(table.columns[position])
            digest.update(json.dumps(categories.keys).encode() + categories.codes.astype("<i8").tobytes())
        return f"{len(table)}-{digest.hexdigest()}"

    def _checked(self, row: int) -> int:
        if isinstance(row, bool) or not isinstance(row, int | np.integer) or not 0 <= row < len(self.survey.table):
            raise InputError(f"There is no row {row!r}. Rows are positions from 0 to {len(self.survey.table) - 1}.")
        return int(row)

    def __repr__(self) -> str:
        answers = self.answers
        found = f"{counted(sum(answers.values()), 'outlier')} in {counted(len(answers), 'answer')}"
        return f"A review of {counted(len(self.survey.table), 'row')}, with {found}. {self.hint or ''}".strip()


def _is_read_anew(table: Table, rows_then: int) -> bool:
    """Whether version 2 may have seen other cells: it knew fewer spellings of numbers, merged cells and footers."""
    is_text = np.array([dtype.kind not in "iufb" for dtype in table.frame.dtypes])
    has_spelt_numbers = not np.isnan(table.numbers[:, is_text]).all()
    is_untidy = bool(table.notes) or table.from_excel or has_spelt_numbers
    return is_untidy and 0 <= rows_then - len(table) <= _MOST_FOOTER_LINES
