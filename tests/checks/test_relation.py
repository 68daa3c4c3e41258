from occdash.checks.table.relation import Relation


def test_two_ordinary_values_that_do_not_go_together_surprise(fitted, shipments):
    rows = shipments[["weight", "fee", "tax"]]
    relation = fitted(Relation, rows)
    new = rows[:2].assign(weight=[40.0, 60.0], fee=35.0)
    assert (relation.surprises(new) > 12).tolist() == [True, False]
    assert relation.reason(new).split(" it is usually")[0] in ("fee is 35; at this weight", "weight is 40; at this fee")
    assert len(relation.check.rules()) == 1
