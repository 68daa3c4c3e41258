import numpy as np

from occdash.checks.series.shape import Shape


def test_a_wave_of_another_length_surprises(on_log, noise):
    hours = np.arange(1500)
    shape, later = on_log(Shape, np.sin(hours / np.where(hours < 1200, 7, 1)) + noise / 20)
    surprises = shape.surprises(later)
    assert surprises[:200].max() < np.median(surprises[240:]) and "unusual course" in shape.reason(later, 400)
