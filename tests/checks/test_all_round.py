import numpy as np
import pandas as pd

from occdash.checks.table.all_round import AllRound


def test_the_middle_of_a_ring_is_far_from_its_rows(fitted):
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, 500)
    ring = pd.DataFrame({"x": np.cos(angles), "y": np.sin(angles)})
    check = fitted(AllRound, ring[:400])
    centre = check.check.measure(check.rows(pd.DataFrame({"x": [0.0], "y": [0.0]})))
    assert centre[0] > check.check.measure(check.rows(ring[400:])).max()


def test_its_scale_gives_one_row_in_a_hundred_the_surprise_of_that():
    held, fresh = np.random.default_rng(0).lognormal(0, 0.4, (2, 20_000))
    assert 0.005 < np.mean(AllRound.scale(held)(fresh) > np.log(100)) < 0.015
