"""One step of a `Review` of 100,000 generated rows of 20 columns: an answer, and the next row."""

from statistics import median
from time import perf_counter

import numpy as np

import occdash
from benchmarks.measure import Measurement


def run() -> list[Measurement]:
    review, steps = occdash.Review(np.random.default_rng(0).normal(size=(100_000, 20))), []
    row = review.next_row()
    for number in range(400):
        start = perf_counter()
        review.answer(row, outlier=number % 2 == 0)
        row = review.next_row()
        steps.append(1000 * (perf_counter() - start))
    return [
        Measurement("the median of the first 30 steps", median(steps[:30]), "ms"),
        Measurement("the slowest of 400", max(steps), "ms"),
    ]
