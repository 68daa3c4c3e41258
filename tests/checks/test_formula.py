from occdash.checks.table.formula import Formula


def test_a_sum_is_found_and_holds_to_its_last_digit(fitted, shipments):
    formula = fitted(Formula, shipments)
    wrong = shipments[:1].assign(net=40.0, tax=8.0, gross=48.1)
    assert formula.check.rules() == ["gross = net + tax, in all 1,000 learnt rows"]
    assert formula.surprises(shipments).max() == 0 and formula.surprises(wrong)[0] > 10
    assert formula.reason(wrong) == "gross is 48.1, but net + tax is 48, as in all 1,000 learnt rows"


def test_columns_that_are_merely_close_make_no_formula(fitted, shipments):
    assert fitted(Formula, shipments[["weight", "fee", "net"]]).check.tests == 0
