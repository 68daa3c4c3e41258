from occdash.checks.series.stuck import Stuck


def test_a_value_that_stands_still_surprises(on_log, noise):
    noise[1200:1230] = 0.123
    stuck, later = on_log(Stuck, noise)
    surprises = stuck.surprises(later)
    assert surprises[:200].max() == surprises[230:].max() == 0 and surprises[215:230].min() > 12
    assert stuck.reason(later, 220).startswith("x has been stuck at 0.123 since 2026-02-24; it never stood still")


def test_but_not_for_being_rounded(on_log, noise):
    stuck, later = on_log(Stuck, 5 + noise / 20)
    assert stuck.surprises(later.round({"x": 0})).max() == 0
