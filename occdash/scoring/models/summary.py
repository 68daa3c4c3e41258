"""A scored table in brief."""

from dataclasses import dataclass

from occdash.scoring.episodes.episode import Episode
from occdash.tables.table import counted


@dataclass(frozen=True)
class ScoreSummary:
    """Of the `rows`, those `scored` had values to go by."""

    detector: str
    false_alarm: float
    calibration_rows: int
    rows: int
    scored: int
    flagged: int
    warnings: tuple[str, ...]
    episodes: tuple[Episode, ...] = ()
    false_discovery: float | None = None
    in_time: bool = False  # whether episodes were looked for
    is_log: bool = False

    @property
    def headline(self) -> str:
        count = f"{self.detector} flagged {self.flagged:,} of {counted(self.scored, 'row')}."
        if self.false_discovery is not None:
            return (
                f"{count} About {100 * self.false_discovery:g}% of such flags are false. "
                "They depend on the whole batch: among other rows, a row may get another."
            )
        if self.is_log:
            return f"{count} On a log a rate of {100 * self.false_alarm:g}% is only an aim, so go by the episodes."
        by_chance = f"would flag about {self.false_alarm * self.scored:,.0f}"
        return f"{count} If all were normal, a false-alarm rate of {100 * self.false_alarm:g}% {by_chance}."
