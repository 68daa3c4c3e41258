import numpy as np

from occdash.checks.series.drift import Drift


def test_a_trend_may_go_on_stop_or_turn_back_but_not_run_away(on_log, noise):
    drift, later = on_log(Drift, np.arange(1500) / 20 + noise)
    ahead = np.arange(500) / 20
    for pace in (1, 0, -1):
        assert drift.surprises(later.assign(x=later.x + (pace - 1) * ahead)).max() == 0
    steep = later.assign(x=later.x + 4 * ahead)
    assert drift.surprises(steep)[-1] > 12 and "its trend" in drift.reason(steep, 499)
