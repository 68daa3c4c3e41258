import numpy as np
import pytest

from occdash.checks.series.noise import Noise


@pytest.mark.parametrize(("times", "word"), [(3, "noisier"), (0.2, "quieter")])
def test_a_change_in_the_size_of_the_steps_surprises(times, word, on_log, noise):
    noise[1200:] *= times
    check, later = on_log(Noise, noise)
    surprises = check.surprises(later)
    assert surprises[:200].max() < 4.6 < np.median(surprises[330:]) and word in check.reason(later, 400)
