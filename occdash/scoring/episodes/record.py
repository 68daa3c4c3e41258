"""What is remembered of one series as its rows go by. A row that is not flagged is soon forgotten."""

import numpy as np
import pandas as pd

from occdash.arrays import Floats, Ints
from occdash.checks import tuning
from occdash.tables.zones import usual_interval


class SeriesRecord:
    """Takes frames of rows that follow each other in time, with these columns.

    time, stamp : the time as a number, and as the file writes it.
    number : the row's number in its file.
    score, p_value : NaN for a row that is not scored.
    reason, blamed, of_stretch : a flagged row's reason, the columns that it names, and its kind. Else they are None.
    """

    def __init__(self) -> None:
        self.scored = 0
        self._latest: pd.DataFrame | None = None
        self._flags: list[pd.DataFrame] = []
        self._onsets: list[pd.DataFrame] = []
        self._first_times = np.empty(0)
        self._longest_steps: pd.DataFrame | None = None
        self._step_since_flag = 0.0

    def add(self, new: pd.DataFrame) -> None:
        places = self.scored + new["score"].notna().cumsum()
        self.scored = int(places.iloc[-1])
        self._first_times = np.append(self._first_times, new["time"])[: tuning.SAMPLE_ROWS].copy()
        rows = pd.concat([self._latest, new.assign(place=places)], ignore_index=True)
        known = len(rows) - len(new)
        self._latest = rows.tail(tuning.LONG_EPISODE).copy()

        steps = rows["time"].diff().fillna(0).to_numpy(copy=True)
        steps[:known] = 0
        longest = np.argsort(-steps, kind="stable")[: tuning.FEWEST_OF_A_KIND + 1]
        before = rows[["time", "stamp"]].iloc[longest - 1].assign(step=steps[longest])
        self._longest_steps = pd.concat([self._longest_steps, before]).nlargest(tuning.FEWEST_OF_A_KIND + 1, "step")

        flagged = known + np.flatnonzero(new["reason"].notna())
        steps[0] = max(steps[0], self._step_since_flag)
        *between, self._step_since_flag = np.maximum.reduceat(np.append(steps, 0), np.append(0, flagged + 1))
        self._flags.append(rows.iloc[flagged].assign(step=between))
        onsets = _onsets(rows["score"].to_numpy(), flagged)
        self._onsets.append(rows[["time", "stamp", "number", "place"]].iloc[onsets])

    def flags(self) -> pd.DataFrame:
        """The flagged rows, each with its `place` among the scored ones and the number of `pauses` before it."""
        flags = pd.concat(self._flags, ignore_index=True)
        return flags.assign(pauses=(flags["step"] > self._pause).cumsum())

    def onsets(self) -> pd.DataFrame:
        """For each of those, the row at which the scores began to rise towards it."""
        return pd.concat(self._onsets, ignore_index=True)

    def gaps(self) -> pd.DataFrame:
        """The `time` and `stamp` before each unusual pause, and its `step`. Nights and weekends come too often."""
        assert self._longest_steps is not None
        pauses = self._longest_steps[self._longest_steps["step"] > self._pause]
        steps = pauses["step"].to_numpy()
        alike = np.count_nonzero(steps >= steps[:, None] / 2, axis=1)
        return pauses[alike <= tuning.FEWEST_OF_A_KIND]

    @property
    def _pause(self) -> float:
        return tuning.PAUSE * usual_interval(self._first_times)


def _onsets(scores: Floats, flagged: Ints) -> Ints:
    """A slight shift is flagged only after a while. It began where the sum of the raised scores since is highest."""
    raised = np.maximum(tuning.RAISED_SCORE, tuning.SHARE_OF_BLAME * scores[flagged])
    onsets = flagged
    rise = np.zeros(len(flagged))
    highest = np.full(len(flagged), tuning.GROSS)
    for back in range(1, tuning.LONG_EPISODE + 1):
        earlier = (flagged - back).clip(min=0)
        rise += np.nan_to_num(scores[earlier] - raised) * (flagged >= back)
        onsets = np.where(rise > highest, earlier, onsets)
        highest = np.maximum(highest, rise)
    return onsets
