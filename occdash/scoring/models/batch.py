"""A batch of new rows as a whole: its counts, its warnings and its episodes."""

import numpy as np

from occdash.errors import InputError
from occdash.notices import Notice
from occdash.scoring.episodes.log import EpisodeLog
from occdash.scoring.models.drift import ColumnWatch
from occdash.scoring.models.fitted import Fitted
from occdash.scoring.models.flagging import beyond_chance, too_few_for_discovery, too_few_for_rate
from occdash.scoring.models.summary import ScoreSummary
from occdash.scoring.verdicts import Verdicts
from occdash.tables.cells import category_key
from occdash.tables.table import counted, listed
from occdash.tables.unread import UnreadCells


class Batch:
    """Takes the verdicts a chunk at a time, and keeps nothing of a row that is not flagged."""

    def __init__(self, fitted: Fitted) -> None:
        self._fitted = fitted
        self.rows = 0
        self._watch = ColumnWatch(fitted.reference.sample, fitted.runs)
        self._episodes = EpisodeLog(fitted.encoding.structure)
        self._unread = UnreadCells()
        self._scored = 0
        self._blamed: list[tuple[float, str]] = []  # each flagged row's p-value, and its oddest column
        self._strangers: dict[str, None] = {}
        self._notes: dict[str, None] = {}

    def add(self, verdicts: Verdicts) -> None:
        judged = verdicts.judged
        encoder = self._fitted.encoding.encoder
        self._watch.add(judged.rows.values[~np.isnan(judged.scores)])
        self._episodes.add(verdicts, judged.p_values)
        names = zip(encoder.match(judged.table), encoder.columns, strict=True)
        numbers = (name for name, column in names if column.role == "number")
        self._unread.add(judged.table, numbers, self._fitted.encoding.structure.clock)
        self._scored += int(np.count_nonzero(~np.isnan(judged.p_values)))
        self._blamed += [(judged.p_values[row], reason.cells[0].column) for row, reason in verdicts.reasons.items()]
        if len(self._fitted.scorers) > 1 and self._fitted.encoding.structure.is_log:
            new = (name for name in dict.fromkeys(judged.series) if category_key(name) not in self._fitted.scorers)
            self._strangers |= dict.fromkeys(new)
        self._notes |= dict.fromkeys(judged.table.notes)
        self.rows += len(judged.rows)

    def summary(self, false_alarm: float, false_discovery: float | None = None) -> ScoreSummary:
        """At the rate at which the verdicts were made, or at any lower one."""
        if not self.rows:
            raise InputError("There are no rows to score. Give a second table, or leave the label of some rows empty.")
        scored = self._scored
        flagged = sum(1 for p_value, _ in self._blamed if p_value <= false_alarm)
        warnings = self._warnings(scored, flagged, false_alarm, false_discovery)
        episodes = self._episodes.episodes(false_alarm, 1 / (self._fitted.held_rows + 1))
        name = self._fitted.spec.name
        held = self._fitted.held_rows
        return ScoreSummary(
            name,
            false_alarm,
            held,
            self.rows,
            scored,
            flagged,
            warnings,
            episodes,
            false_discovery,
            self._episodes.in_time,
            self._fitted.encoding.structure.is_log,
        )

    def _warnings(self, scored: int, flagged: int, rate: float, false_discovery: float | None) -> tuple[str, ...]:
        normal_rows = self._fitted.held_rows
        if false_discovery is None:
            warnings = too_few_for_rate(normal_rows, rate)
        else:
            warnings = [] if flagged else too_few_for_discovery(normal_rows, scored, false_discovery)
        warnings += [*self._fitted.rate_warnings, *self._notes, *self._unread.notices(), *self._episodes.gap_notices()]
        if self._strangers:
            warnings.append(
                f"The model has no history of {listed(list(self._strangers))}, so each such row is judged by itself, "
                "against all the series together."
            )
        if scored < self.rows:
            unscored = counted(self.rows - scored, "row")
            warnings.append(Notice(f"{unscored} not scored, for lack of values.", hint="see score_note"))
        if beyond_chance(flagged, scored, normal_rows, rate):
            expected = "was aimed at" if self._fitted.encoding.structure.is_log else "chance explains"
            warnings.append(
                f"{flagged / scored:.0%} of the rows are flagged, far more than the {100 * rate:.2g}% that {expected}. "
                f"{self._cause(rate)} If the process has changed for good, fit the model again."
            )
        return (*warnings, *self._watch.warnings())

    def _cause(self, rate: float) -> str:
        names, counts = np.unique([name for p_value, name in self._blamed if p_value <= rate], return_counts=True)
        blamed = [str(names[at]) for at in np.argsort(-counts, kind="stable")[:3] if counts[at] >= counts.sum() / 5]
        if moved := self._watch.moved():
            return f"The columns that moved most: {', '.join(moved[:5])}."
        return f"They are most often odd in {listed(blamed)}." if blamed else "No one column explains it."
