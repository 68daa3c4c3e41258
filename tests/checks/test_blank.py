import numpy as np

from occdash.checks.table.blank import Blank


def test_a_blank_surprises_only_where_blanks_are_rare(fitted, shipments):
    blank = fitted(Blank, shipments.assign(tax=shipments.tax.mask(shipments.index % 3 == 0)))
    assert blank.surprises(shipments[:1].assign(tax=np.nan))[0] < 2
    assert blank.surprises(shipments[:1].assign(fee=np.nan))[0] > 10
    assert blank.reason(shipments[:1].assign(fee=np.nan)) == "fee is blank; it has a value in all 1,000 learnt rows"


def test_text_among_numbers_is_quoted(fitted, shipments):
    reason = fitted(Blank, shipments).reason(shipments[:1].assign(fee="ask"))
    assert reason == "fee is ask, which cannot be read as a number"
