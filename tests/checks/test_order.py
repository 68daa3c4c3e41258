import numpy as np
import pandas as pd

from occdash.checks.table.order import Order


def test_a_shipment_before_its_order_surprises(fitted, shipments):
    order = fitted(Order, shipments)
    early = shipments[:1].assign(shipped=shipments.ordered[0] - pd.Timedelta(days=3))
    assert order.surprises(shipments).max() == 0 and order.surprises(early)[0] > 8
    assert "shipped is not before ordered, in all 1,000 learnt rows" in order.check.rules()


def test_columns_in_different_units_have_no_order(fitted):
    rng = np.random.default_rng(0)
    low = rng.uniform(0, 100, 500)
    high = low + rng.exponential(5, 500)
    assert fitted(Order, pd.DataFrame({"low": low, "high": high})).check.tests == 1
    assert fitted(Order, pd.DataFrame({"memory_mb": low, "core_c": high})).check.tests == 0
