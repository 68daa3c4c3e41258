import numpy as np
import pandas as pd

from occdash.checks.table.extreme import Extreme


def test_only_a_value_far_beyond_a_long_tail_surprises(fitted):
    amounts = pd.DataFrame({"amount": np.random.default_rng(0).lognormal(3, 1, 2000)})
    typical, highest, beyond = fitted(Extreme, amounts).surprises(
        pd.DataFrame({"amount": [20, amounts.amount.max(), 100 * amounts.amount.max()]})
    )
    assert typical == 0 and highest < 10 and beyond > 13
