"""One table judged against itself: the scorer, cross-fitted on the table's own rows."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats, Ints
from occdash.checks import tuning
from occdash.checks.reference import Options
from occdash.checks.rows import Rows
from occdash.detectors.blend import Blend
from occdash.detectors.learned import Learned
from occdash.detectors.registry import create
from occdash.method.protocol import DetectorSpec
from occdash.notices import Notice
from occdash.scoring.episodes.episode import Episode
from occdash.scoring.episodes.log import EpisodeLog
from occdash.scoring.finding.table import SurveyedTable
from occdash.scoring.scorer.learning import cross_fit, prepare_training
from occdash.scoring.scorer.reasons import Reason
from occdash.scoring.scorer.references import KnownRows, stretches_of
from occdash.scoring.scorer.scorer import Scorer
from occdash.scoring.verdicts import Judged, Verdicts
from occdash.tables.table import counted

EXPLAINED_ROWS = 2000
SCORE_MEANING = (
    "The score is 0 for a typical row of this table, and higher for an odder one. It is a ranking: without rows that "
    "are known to be normal, there is no false-alarm rate."
)


def _no_rows() -> Ints:
    return np.empty(0, dtype=int)


@dataclass(frozen=True, eq=False)
class Knowledge:
    """The positions of the rows that are known to be `outliers` or `normal`, and of those too `doubtful` to learn."""

    outliers: Ints = field(default_factory=_no_rows)
    normal: Ints = field(default_factory=_no_rows)
    doubtful: Ints = field(default_factory=_no_rows)


class Survey:
    """Each row's score against the rest of its table. Rows go by their positions from 0.

    A log is judged as a table like any other, but for the range of the numbers that move with the time. Each of its
    series is then also set against what was expected of it, and a row keeps the higher of its two scores.
    """

    def __init__(self, surveyed: SurveyedTable, knowledge: Knowledge | None = None) -> None:
        self.surveyed = surveyed
        self.knowledge = knowledge or Knowledge()
        self.scores: Floats = np.full(len(surveyed.table), np.nan)
        self._is_candidate = surveyed.usable.copy()
        self._is_candidate[np.append(self.knowledge.outliers, self.knowledge.doubtful)] = False

        whole = surveyed.rows.at(np.flatnonzero(surveyed.usable))
        series = surveyed.series
        moving = tuple(sorted({column for each in series for column in each.moving}))
        timed = replace(whole, moving=moving)
        self.scorer = self._table_scorer(timed)
        scorers = [(self.scorer, timed), *((self._series_scorer(each), each) for each in series)]
        if moving and len(untimed := np.setdiff1d(whole.positions, np.hstack([each.positions for each in series]))):
            scorers.append((self._table_scorer(whole), whole.at(untimed)))
        scored_by = np.zeros(len(self.scores), dtype=int)
        for number, (scorer, rows) in enumerate(scorers):
            scores = scorer.scores(rows)
            is_higher = ~(scores <= self.scores[rows.positions])
            self.scores[rows.positions[is_higher]] = scores[is_higher]
            scored_by[rows.positions[is_higher]] = number
        parts = [
            (scorer, rows.at(np.flatnonzero(scored_by == number))) for number, (scorer, rows) in enumerate(scorers)
        ]
        no_p_values = np.full(len(self.scores), np.nan)
        self.judged = Judged(surveyed.encoding, surveyed.rows, surveyed.times, parts, self.scores, no_p_values, series)

    @property
    def detector(self) -> DetectorSpec:
        if self.surveyed.usable[self.knowledge.outliers].any():
            return DetectorSpec(Learned.name)
        return DetectorSpec(Blend.name, {"k": tuning.CORE_NEIGHBOURS, "closest": tuning.CORE_NEIGHBOURS})

    @property
    def options(self) -> Options:
        return Options(create(self.detector.name, **self.detector.params), trims=True)

    @property
    def bar(self) -> float:
        """The score above which a row stands out. A faultless table seldom has one."""
        return max(tuning.STANDS_OUT, tuning.STANDS_OUT_GROWTH * float(np.log(len(self.surveyed.shuffled))))

    @cached_property
    def stands_out(self) -> Bools:
        return np.asarray(self.scores > self.bar)

    @cached_property
    def flagged(self) -> Bools:
        """The rows that stand out, but for what is known of them."""
        flagged = self.stands_out.copy()
        flagged[self.knowledge.normal] = False
        flagged[self.knowledge.outliers] = True
        return flagged

    @cached_property
    def kinds(self) -> pd.Series:
        """By position, for the rows that stand out: the same label for those that fail the same test worst."""
        kinds: dict[int, str] = {}
        for number, (scorer, rows) in enumerate(self.judged.parts):
            out = rows.take(self.stands_out[rows.positions])
            tests = scorer.checks.worst_tests(out)
            kinds |= {position: f"{number} {test}" for position, test in zip(out.positions, tests, strict=True)}
        return pd.Series(list(kinds.values()), np.array(list(kinds), dtype=int), dtype=object)

    @cached_property
    def order(self) -> Ints:
        """The most suspect row first, and rows without a score last."""
        return np.argsort(-self.scores, kind="stable")

    @property
    def rules(self) -> tuple[str, ...]:
        return tuple(self.scorer.checks.rules())

    @property
    def headline(self) -> str:
        count = int(self.stands_out.sum())
        verb = "stands" if count == 1 else "stand"
        return f"{count:,} of {counted(len(self.surveyed.shuffled), 'row')} {verb} out from the rest. {SCORE_MEANING}"

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        usable = self.surveyed.usable
        warnings = list(self.surveyed.warnings)
        if unscored := int((~usable).sum()) - len(self.surveyed.table.aside):
            text = f"{counted(unscored, 'row')} not scored, for lack of values."
            warnings.append(Notice(text, hint="see score_note"))
        warnings += self._episode_log(Verdicts(self.judged, np.zeros_like(usable), {})).gap_notices()
        if np.ptp(self.scores[usable]) == 0:
            warnings.append("No row is odder than another, so their order means nothing.")
        return tuple(warnings)

    def reasons(self, rows: Ints) -> dict[int, Reason]:
        plain = Reason((), "nothing in it stands out")
        found = self.judged.reasons(rows)
        return {row: plain if why.of_combination and not self.stands_out[row] else why for row, why in found.items()}

    def verdicts(self, explained: int = EXPLAINED_ROWS) -> Verdicts:
        """With a reason for the flagged rows, and for so many of the most suspect."""
        rows = np.union1d(self.order[:explained], np.flatnonzero(self.flagged))
        return Verdicts(self.judged, self.flagged, self.reasons(rows))

    def episodes(self, verdicts: Verdicts) -> tuple[Episode, ...]:
        rate = float(np.exp(-self.bar))
        return self._episode_log(verdicts).episodes(rate, rate * float(np.exp(-tuning.STRONG_FLAG)))

    def known_rows(self, normal: Ints, contamination: float) -> KnownRows:
        """The table with these `normal` rows, and with what else is known."""
        surveyed = self.surveyed
        outliers = self.knowledge.outliers[surveyed.usable[self.knowledge.outliers]]
        return KnownRows(
            surveyed.encoding, surveyed.rows, surveyed.times, normal, outliers, contamination, self.knowledge.normal
        )

    def _episode_log(self, verdicts: Verdicts) -> EpisodeLog:
        log = EpisodeLog(self.surveyed.encoding.structure)
        log.add(verdicts, np.exp(-self.scores))
        return log

    def _table_scorer(self, whole: Rows) -> Scorer:
        """It learns what is usual from a sample, which holds the rows that are known to be normal, and counts all."""
        shuffled = self.surveyed.shuffled
        candidates = shuffled[self._is_candidate[shuffled]]
        if len(candidates) < tuning.FEWEST_FOR_A_TAIL:
            candidates = shuffled
        confirmed = candidates[np.isin(candidates, self.knowledge.normal)]
        sample = np.union1d(candidates[: 2 * whole.affordable(tuning.SAMPLE_ROWS)], confirmed[: tuning.MOST_OUTLIERS])
        known = self.known_rows(sample, tuning.UNLABELLED_CONTAMINATION)
        reference = known.reference(whole.at(sample), whole, self.options)
        return cross_fit(prepare_training(replace(reference, table=whole)), self.bar)

    def _series_scorer(self, series: Rows) -> Scorer:
        """It learns from the whole series, but for the faults that last, and counts all its rows."""
        assert series.past is not None
        is_healthy = ~series.past.rhythm.faulty(len(series)) | np.isin(series.positions, self.knowledge.normal)
        is_learnt = is_healthy & self._is_candidate[series.positions]
        history = series.take(is_learnt if is_learnt.sum() >= tuning.FEWEST_FOR_A_RULE else is_healthy)
        history = history.take(np.sort(history.shuffled[: 2 * history.affordable(tuning.SAMPLE_ROWS)]))
        known = self.known_rows(history.positions, tuning.CONTAMINATION)
        reference = known.reference(history, series, Options(Learned()), self.surveyed.encoding.structure.group)
        return cross_fit(prepare_training(replace(reference, table=series), stretches_of(history)), self.bar)


def numbered(verdicts: Verdicts) -> pd.DataFrame:
    """The columns that go after the table's own, with each row's number."""
    return verdicts.added.assign(row=verdicts.judged.table.row_numbers)
