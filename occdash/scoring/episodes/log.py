"""From a table's verdicts to its episodes and its gaps."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from occdash.arrays import Floats
from occdash.checks import phrases, tuning
from occdash.notices import Notice
from occdash.scoring.episodes.episode import Episode
from occdash.scoring.episodes.record import SeriesRecord
from occdash.scoring.episodes.runs import find_runs
from occdash.scoring.verdicts import Verdicts
from occdash.tables.cells import cell_text
from occdash.tables.structure import Structure


class EpisodeLog:
    """Takes verdicts a chunk at a time. A log's chunks come in order of time, so only its flagged rows are kept."""

    def __init__(self, structure: Structure) -> None:
        self._structure = structure
        self._unsorted: list[pd.DataFrame] = []
        self._series: dict[str, SeriesRecord] = defaultdict(SeriesRecord)

    @property
    def in_time(self) -> bool:
        return self._structure.is_log or self._structure.clock is not None

    def add(self, verdicts: Verdicts, p_values: Floats) -> None:
        judged = verdicts.judged
        numbers = judged.table.row_numbers
        clock = self._structure.clock and judged.table.lookup(self._structure.clock.column)
        if not (self._structure.is_log or clock):
            return
        flagged = np.flatnonzero(verdicts.flagged & ~np.isnan(judged.scores))
        reasons = [verdicts.reasons[row] for row in flagged.tolist()]
        of_flagged = pd.DataFrame(
            [(reason.text, tuple(cell.column for cell in reason.cells), reason.of_stretch) for reason in reasons],
            index=flagged,
            columns=["reason", "blamed", "of_stretch"],
            dtype=object,
        )
        columns = {
            "series": judged.series,
            "time": np.where(np.isnan(judged.times), numbers, judged.times),
            "stamp": judged.table.frame[clock].array if clock else "",
            "number": numbers,
            "score": judged.scores,
            "p_value": p_values,
        }
        self._unsorted.append(pd.DataFrame(columns).join(of_flagged))
        if self._structure.is_log:
            self._records()

    def episodes(self, rate: float, beyond: float) -> tuple[Episode, ...]:
        """At a false-alarm `rate` up to that of the verdicts. `beyond` is a p-value that no normal row came near."""
        found = [each for name in self._records() for each in self._episodes_of(name, rate, beyond)]
        return tuple(episode for _, episode in sorted(found, key=lambda each: each[0]))

    def gap_notices(self) -> list[Notice]:
        """For the longest stretches in which a log has no row, unless it often pauses for so long."""
        if not (self._structure.is_log and self._structure.clock):
            return []
        length = phrases.duration if self._structure.clock.are_dates else phrases.number
        gaps = [
            (gap.step, f"{length(gap.step)} after {cell_text(gap.stamp)}" + f" in {name}" * bool(name))
            for name, record in self._records().items()
            for gap in record.gaps().itertuples()
        ]
        told = [text for _, text in sorted(gaps, reverse=True)[: tuning.MOST_NAMED]]
        more = f" It has {len(gaps) - len(told):,} more such gaps." * (len(gaps) > len(told))
        return [Notice(f"The log has no row for {', nor for '.join(told)}.{more}", kind="gap")] if gaps else []

    def _records(self) -> dict[str, SeriesRecord]:
        """That of each series, with all the rows so far."""
        if self._unsorted:
            for name, rows in pd.concat(self._unsorted).sort_values("time", kind="stable").groupby("series"):
                self._series[str(name)].add(rows.drop(columns="series").reset_index(drop=True))
            self._unsorted.clear()
        return self._series

    def _episodes_of(self, series: str, rate: float, beyond: float) -> Iterator[tuple[float, Episode]]:
        """Each with the time at which it began."""
        record = self._series[series]

        def runs(flags: pd.DataFrame) -> Iterator[pd.DataFrame]:
            """A log's false alarms come in runs too, so there a run must be long, or have some strong flags."""
            for run in find_runs(flags["place"].to_numpy(), flags["pauses"].to_numpy(), rate, record.scored):
                is_strong = np.count_nonzero(flags["p_value"].iloc[run] <= beyond) >= tuning.FEWEST_OF_A_KIND
                if is_strong or run.stop - run.start >= tuning.LONG_EPISODE or not self._structure.is_log:
                    yield flags.iloc[run]

        flags = record.flags()
        onsets = record.onsets()
        taken = 0
        for run in map(_trimmed, runs(flags[flags["p_value"] <= rate])):
            onset = onsets.loc[run.index[0]]
            first = onset if self._structure.is_log and onset["place"] > taken else run.iloc[0]
            episode = _episode(first, run, series, record.scored)
            yield first["time"], episode
            taken = run["place"].iloc[-1]
            # A fault in other columns that begins meanwhile is an episode of its own.
            others = [tuple(name for name in names if name not in episode.columns) for names in run["blamed"]]
            for inner in runs(run.assign(blamed=others)[list(map(bool, others))]):
                if min(len(inner), inner["place"].iloc[0] - run["place"].iloc[0]) >= tuning.LATELY:
                    yield inner["time"].iloc[0], _episode(inner.iloc[0], inner, series, record.scored)


def _trimmed(run: pd.DataFrame) -> pd.DataFrame:
    """Where most of a run's rows are odd in themselves, they say when it began and ended."""
    by_itself = np.flatnonzero(~run["of_stretch"].to_numpy(bool))
    return run.iloc[by_itself[0] : by_itself[-1] + 1] if 2 * len(by_itself) > len(run) else run


def _episode(first: pd.Series, run: pd.DataFrame, series: str, scored: int) -> Episode:
    """That of a `run` of flagged rows, which began at the row `first`, in a series of so many `scored` rows."""
    last = run.iloc[-1]
    worst = run.iloc[run["score"].argmax()]
    blamed = Counter(name for names in run["blamed"] for name in names).most_common(tuning.MOST_NAMED + 1)
    start, end = (cell_text(row["stamp"]) or f"row {row['number']}" for row in (first, last))
    return Episode(
        start=start,
        end=end,
        rows=len(run),
        first_row=int(first["number"]),
        last_row=int(last["number"]),
        worst_row=int(worst["number"]),
        reason=worst["reason"],
        series=series,
        columns=tuple(name for name, count in blamed if count >= tuning.SHARE_OF_BLAME * blamed[0][1]),
        lasting=bool(len(run) >= tuning.LONG_EPISODE and scored - last["place"] < tuning.LATELY),
    )
