"""Episodes: stretches of time in which rows are flagged far more often than chance explains."""

import math
from dataclasses import dataclass

import numpy as np

from occdash.arrays import Bools, Floats, Ints

_FLAGGED_WITHIN = 0.6  # the share of an episode's rows that is expected to be flagged
_PAUSE = 20  # times the usual step in time, which ends an episode


@dataclass(frozen=True)
class Episode:
    """From `start` to `end`, as the file writes them, `rows` were flagged. `reason` is that of the `worst_row`."""

    start: str
    end: str
    rows: int
    first_row: int
    last_row: int
    worst_row: int
    reason: str

    def __str__(self) -> str:
        return (
            f"{self.start} to {self.end}: {self.rows:,} rows flagged. The worst is row {self.worst_row}: {self.reason}."
        )


def find_episodes(times: Floats, flagged: Bools, false_alarm: float) -> list[Ints]:
    """The positions of each episode's flagged rows, in order of time.

    Each flagged row adds to the evidence for an episode and each other row takes from it, as in a CUSUM chart. The
    bar is set so that false alarms alone seldom reach it anywhere in the batch.
    """
    order = np.argsort(times, kind="stable")
    places, steps = np.flatnonzero(flagged[order]), np.diff(times[order])
    if not len(places):
        return []
    within = max(_FLAGGED_WITHIN, (1 + false_alarm) / 2)
    gain, loss = math.log(within / false_alarm), math.log((1 - false_alarm) / (1 - within))
    bar = math.log(len(times)) + 2.5
    pauses = np.cumsum(np.append(0, steps > _PAUSE * np.median(steps[steps > 0]) if (steps > 0).any() else steps > 0))
    costs = np.where(np.diff(pauses[places]) > 0, np.inf, loss * (np.diff(places) - 1))

    episodes, start, end, evidence, peak = list[Ints](), 0, 0, 0.0, 0.0
    for number, cost in enumerate([*costs.tolist(), math.inf]):
        if (evidence := evidence + gain) > peak:
            peak, end = evidence, number
        if (evidence := evidence - cost) <= max(peak - bar, 0):
            if peak >= bar:
                episodes.append(order[places[start : end + 1]])
            start, evidence, peak = number + 1, 0.0, 0.0
    return episodes
