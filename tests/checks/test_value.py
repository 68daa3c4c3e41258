import numpy as np
import pandas as pd

from occdash.checks.table.value import Value


def test_a_far_value_is_told_with_the_usual_range(fitted, shipments):
    value = fitted(Value, shipments)
    heavy = shipments[:1].assign(weight=500.0)
    assert value.surprises(heavy)[0] > 20 > value.surprises(shipments).max()
    assert value.reason(heavy).startswith("weight is 500; it is usually 3")


def test_a_value_is_set_against_its_own_group_and_the_reason_names_it(fitted):
    noise = np.random.default_rng(0).normal(size=600)
    animals = pd.DataFrame({"kind": np.repeat(["cat", "dog"], 300), "kg": np.repeat([4, 30], 300) * (1 + noise / 20)})
    value = fitted(Value, animals)
    new = pd.DataFrame({"kind": ["cat", "dog"], "kg": 30.0})
    assert (value.surprises(new) > 15).tolist() == [True, False]
    assert value.reason(new).startswith("kg is 30; where kind is cat it is usually 3.")
