"""Which of a series' flagged rows belong together."""

import math

import numpy as np

from occdash.arrays import Ints
from occdash.checks import tuning


def find_runs(places: Ints, pauses: Ints, false_alarm: float, rows: int) -> list[slice]:
    """The runs among the flagged ones of so many `rows`, given their rising `places` and the `pauses` before each."""
    joined: list[tuple[int, int]] = []
    for first, last in _dense_runs(places, pauses, false_alarm, rows):
        # One fault may fade and return, the more so the longer it has lasted.
        while joined:
            earlier_first, earlier_last = joined[-1]
            length = places[last] - places[first] + places[earlier_last] - places[earlier_first]
            lull = places[first] - places[earlier_last]
            if pauses[first] > pauses[earlier_last] or lull > max(tuning.LULL, tuning.LULL_SHARE * length):
                break
            first = joined.pop()[0]
        joined.append((first, last))
    return [slice(first, last + 1) for first, last in joined]


def _dense_runs(places: Ints, pauses: Ints, false_alarm: float, rows: int) -> list[tuple[int, int]]:
    """Each flagged row adds to the evidence for a run and each other row takes from it, as in a CUSUM chart.

    The bar is set so that scattered false alarms seldom reach it anywhere among the rows.
    """
    if not len(places):
        return []
    within = max(tuning.FLAGGED_IN_AN_EPISODE, (1 + false_alarm) / 2)
    gain = math.log(within / max(false_alarm, tuning.LEAST_EPISODE_RATE))
    loss = math.log((1 - false_alarm) / (1 - within))
    bar = math.log(rows) + tuning.EPISODE_EVIDENCE
    costs = np.where(np.diff(pauses) > 0, np.inf, loss * (np.diff(places) - 1))
    runs: list[tuple[int, int]] = []
    first = last = 0
    evidence = peak = 0.0
    for number, cost in enumerate([*costs.tolist(), math.inf]):
        evidence += gain
        if evidence > peak:
            peak = evidence
            last = number
        evidence -= cost
        if evidence <= max(peak - bar, 0):
            if peak >= bar:
                runs.append((first, last))
            first = number + 1
            evidence = peak = 0.0
    return runs
