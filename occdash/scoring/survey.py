"""One table without labels, judged against itself."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats, Ints
from occdash.checks.all_round import Recipe
from occdash.checks.base import SAMPLE, Reference
from occdash.checks.core import CLUMP, Core
from occdash.checks.rows import Rows
from occdash.detectors.blend import Blend
from occdash.errors import InputError
from occdash.limits import Limits
from occdash.notices import Notice
from occdash.scoring.blocks import Blocks
from occdash.scoring.calibration import FOLDS, calibrate
from occdash.scoring.episodes import Episode, EpisodeLog
from occdash.scoring.intake import Intake, in_time, rhythm_of
from occdash.scoring.reasons import Reason
from occdash.scoring.scorer import Scorer
from occdash.scoring.screening import gross_from, screen
from occdash.scoring.verdicts import Judged, Verdicts
from occdash.tables.choices import Choices
from occdash.tables.columns.labels import read_labels
from occdash.tables.columns.wild_values import table_fillers
from occdash.tables.pitfalls import filler_warnings
from occdash.tables.preparation import encode_table, left_out_warnings
from occdash.tables.structure import FEWEST_IN_A_LOG, Structure, find_structure
from occdash.tables.table import Table, counted
from occdash.tables.unread import UnreadCells

EXPLAINED_ROWS = 2000
SCORE_MEANING = (
    "The score is 0 for a typical row of this table, and higher for an odder one. It is a ranking: without rows that "
    "are known to be normal, there is no false-alarm rate."
)

_FILLER_SHARE = 0.1  # a rarer wild value is what we are looking for, however often it is repeated
_NAMED_FILLERS = 5
_ALIKE, _MOST_SHARED = 3, 8
_HISTORY = 1 / 3  # of a log, against which the rest is judged


class Survey:
    """Each row's score against the table's other rows, or against the beginning of a log.

    A label column is no feature, and its values are ignored. Rows are positions from 0 throughout.
    """

    def __init__(self, table: Table, choices: Choices) -> None:
        limits = Limits.from_environment()
        self.table, self.choices = table, choices
        self.columns, encoder, encoded = encode_table(table, choices, ~table.empty, limits)
        with_values = encoder.usable(encoded.values, choices.missing)
        if (count := int(with_values.sum())) < limits.min_targets:
            raise InputError(f"At least {limits.min_targets} rows with values are needed, and there are {count}.")
        rows = Intake(encoder, Structure(), [], choices.missing).rows(table, encoded)
        self.sample: Ints = np.random.default_rng(0).permutation(np.flatnonzero(with_values))[: rows.affordable(SAMPLE)]
        sample = encoded.values[self.sample]
        fillers = table_fillers(sample, encoder.is_number, encoder.has_words, _FILLER_SHARE)
        self._repeated = sorted({*table_fillers(sample, encoder.is_number, encoder.has_words, 0)} - {*fillers})
        structure = find_structure(
            table, choices, self.columns, encoder, encoded, _one_class(table, choices, with_values)
        )
        intake = Intake(encoder, structure, fillers, choices.missing)
        self.usable: Bools = intake.usable(encoded)

        rows, times, parts = intake.without_fillers(rows), intake.times(table), []
        self.scores, left = np.full(len(table), np.nan), self.usable.copy()
        self.gross: Bools = np.zeros(len(table), dtype=bool)
        for places in intake.sources(rows).values() if structure.is_log else ():
            if len(places := places[left[places]]) >= FEWEST_IN_A_LOG:
                parts.append(self._judge_log(rows.take(places), times[places], intake))
                left[places] = False
        if left.any():
            parts.append(self._judge_table(rows if self.usable.all() else rows.take(self.usable), left[self.usable]))
        self.judged = Judged(intake, rows, times, parts, self.scores, np.full(len(table), np.nan))

    @property
    def bar(self) -> float:
        """The score above which a row stands out. A faultless table seldom has one."""
        return max(6.5, 0.8 * float(np.log(self.usable.sum())))

    @cached_property
    def stands_out(self) -> Bools:
        return np.asarray(self.scores > self.bar)

    @cached_property
    def kinds(self) -> Floats:
        """The same number for rows that stand out by the same test, and NaN for those that do not stand out."""
        kinds = np.full(len(self.scores), np.nan)
        for scorer, rows in self.judged.parts:
            out = rows.take(self.stands_out[rows.positions])
            kinds[out.positions] = scorer.worst_tests(out)
        return kinds

    @cached_property
    def order(self) -> Ints:
        """The most suspect row first, and rows without a score last."""
        return np.argsort(-self.scores, kind="stable")

    @property
    def rules(self) -> tuple[str, ...]:
        return tuple(self.judged.parts[0][0].rules()) if len(self.judged.parts) == 1 else ()

    @property
    def headline(self) -> str:
        count = int(self.stands_out.sum())
        verb = "stands" if count == 1 else "stand"
        return f"{count:,} of {counted(int(self.usable.sum()), 'row')} {verb} out from the rest. {SCORE_MEANING}"

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        intake, numbers = self.judged.intake, [column.name for column in self.columns if column.role == "number"]
        warnings = [
            *self.table.notes,
            *left_out_warnings(self.columns, intake.structure.clock),
            *intake.structure.notices(intake.encoder, self.choices),
        ]
        warnings += UnreadCells().add(self.table, numbers, intake.structure.clock).notices()
        if intake.fillers:
            values = intake.encoder.encode(self.table).values
            warnings += filler_warnings(intake.fillers, values, intake.encoder, self.table.row_numbers)
        for column, value in self._repeated[:_NAMED_FILLERS]:
            name, rows = self.judged.rows.name(column), int(np.sum(self.judged.rows.values[:, column] == value))
            text = f"“{name}” is {value:.10g} in {counted(rows, 'row')}, far from all its other values."
            warnings.append(Notice(f"{text} If it only stands for a blank, say so.", "missing_markers", columns=[name]))
        if unscored := int((~self.usable).sum()) - len(self.table.aside):
            warnings.append(
                Notice(f"{counted(unscored, 'row')} not scored, for lack of values.", hint="see score_note")
            )
        if np.ptp(self.scores[self.usable]) == 0:
            warnings.append("No row is odder than another, so their order means nothing.")
        return tuple(warnings)

    def reasons(self, rows: Ints) -> dict[int, Reason]:
        plain = Reason((), "nothing in it stands out")
        found = self.judged.reasons(rows)
        return {row: plain if why.of_combination and not self.stands_out[row] else why for row, why in found.items()}

    def verdicts(
        self, most: int = EXPLAINED_ROWS, scores: Floats | None = None, flagged: Bools | None = None
    ) -> Verdicts:
        """With a reason for the flagged rows and the `most` suspect. A review brings its own `scores` and flags."""
        judged = self.judged if scores is None else replace(self.judged, scores=scores)
        flagged, order = (
            self.stands_out if flagged is None else flagged,
            self.order if scores is None else np.argsort(-scores, kind="stable"),
        )
        return Verdicts(judged, flagged, self.reasons(np.union1d(order[:most], np.flatnonzero(flagged))))

    def episodes(self, verdicts: Verdicts) -> tuple[Episode, ...]:
        log = EpisodeLog(self.judged.intake.structure)
        log.add(verdicts, np.exp(-verdicts.judged.scores))
        return log.episodes(float(np.exp(-self.bar)), float(np.exp(-self.bar - 3)))

    def _judge_table(self, rows: Rows, wanted: Bools) -> tuple[Scorer, Rows]:
        rows = replace(rows, counted=True)
        sample = rows.take(rows.positions.searchsorted(self.sample))
        reference = Reference(sample.take(~screen(sample, CLUMP)), rows)
        scorer, part = Scorer(reference, Core(reference)), rows if wanted.all() else rows.take(wanted)
        measured = scorer.measure(rows)
        scorer.calibrate(measured[reference.sample.places_in(rows)])
        scores = scorer.scores(measured)[wanted]
        self.gross[part.positions] = scores > gross_from(len(rows))
        # Rows with one kind of fault share its excess, so that many of them do not bury a lone fault of another kind.
        out = np.flatnonzero(scores > self.bar)
        _, kind, alike = np.unique(scorer.worst_tests(part.take(out)), return_inverse=True, return_counts=True)
        chance = max(self.bar, np.log(len(rows)))  # a normal row may score that much, and must not pass them
        shared = chance + (scores[out] - chance) / (alike[kind] / _ALIKE).clip(1, _MOST_SHARED)
        scores[out] = np.minimum(scores[out], shared)
        self.scores[part.positions] = scores
        return scorer, part

    def _judge_log(self, rows: Rows, times: Floats, intake: Intake) -> tuple[Scorer, Rows]:
        first = np.argsort(times, kind="stable")[: max(int(_HISTORY * len(rows)), FEWEST_IN_A_LOG)]
        rows = in_time(rows, times, rhythm_of(rows.take(first), times[first], intake.structure))
        history = rows.take(slice(len(first)))
        stretches = Blocks.by_time(np.arange(len(first), dtype=float), len(first), FOLDS)
        baseline, _ = calibrate(history, Recipe(Blend(), "robust", history.features[:0]), stretches)
        self.scores[rows.positions] = baseline.scores(rows)
        self.gross[rows.positions] = self.scores[rows.positions] > gross_from(len(rows))
        return baseline.scorer, rows


def _one_class(table: Table, choices: Choices, rows: Bools) -> Bools:
    """Those of the `rows` in the largest class, if it is most of them. Rows that come class by class are no log."""
    largest = read_labels(table, choices).classes[:1]
    members = rows & read_labels(table, replace(choices, targets=tuple(count.name for count in largest))).is_target
    return members if 2 * members.sum() > rows.sum() else rows


def numbered(verdicts: Verdicts) -> pd.DataFrame:
    """The columns that go after the table's own, with each row's number."""
    return verdicts.added.assign(row=verdicts.judged.table.row_numbers)
