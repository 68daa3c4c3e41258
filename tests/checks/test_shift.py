from occdash.checks.series.shift import Shift


def test_an_average_that_has_moved_surprises_though_each_value_is_ordinary(on_log, noise):
    noise[1200:] += 2
    shift, later = on_log(Shift, noise)
    surprises = shift.surprises(later)
    assert (surprises[:200] > 4.6).mean() <= 0.02 and surprises[240:].min() > 4.6
    assert shift.reason(later, 400).startswith("x has averaged")
