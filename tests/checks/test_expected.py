import numpy as np

from occdash.checks.series.expected import Departure, Miss

HOURS = np.arange(1500)


def test_a_spike_within_the_range_misses_and_spoils_no_later_row(on_log, noise):
    values = 10 * np.sin(HOURS / 9) + noise / 10
    values[1201] -= 3 * np.sign(values[1201])
    miss, later = on_log(Miss, values)
    assert np.flatnonzero(miss.surprises(later) > 12).tolist() == [201]
    assert "after such readings as the last" in miss.reason(later, 201)


def test_an_ordinary_value_at_the_wrong_time_departs_for_as_long_as_it_lasts(on_log, noise):
    values = 50 - 30 * np.cos(HOURS / 12 * np.pi) + noise
    values[1209:1215] = 20
    departure, later = on_log(Departure, values)
    assert np.flatnonzero(departure.surprises(later) > 12).tolist() == list(range(209, 215))
    assert departure.reason(later, 212).startswith("x is 20; at 12:00 it is usually 7")


def test_a_number_that_does_not_move_has_no_departure(on_log, noise):
    assert on_log(Departure, noise)[0].check.tests == 0
