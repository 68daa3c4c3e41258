"""Finding the gross faults among rows that are to be learnt from. Together, they would hide each other."""

import numpy as np

from occdash.arrays import Bools, Floats
from occdash.checks.base import Reference
from occdash.checks.core import in_subgroups
from occdash.checks.likeness import robust_scaling
from occdash.checks.rows import Rows
from occdash.checks.tails import Tails
from occdash.detectors.rows import squared_gaps
from occdash.method.threads import in_batches
from occdash.scoring.scorer import FEWEST_IN_A_BATCH, fit_checks

_LANDMARKS = 600


def gross_from(rows: int) -> float:
    """The score that one table in some hundred has a normal row above."""
    return float(np.log(rows) + 4)


def screen(rows: Rows, clump: float) -> Bools:
    """The gross ones among rows in random order, of which up to the share `clump` may lie together."""
    checks = fit_checks(Reference(rows, rows, clump), lambda kind: kind.sets_aside)
    size, bar = max(2**18 // max(rows.encoder.features, 64), FEWEST_IN_A_BATCH), gross_from(len(rows))

    def worst(batch: slice) -> Floats:
        net = [check.net_surprises(rows.take(batch)) for check in checks]
        tests = np.hstack([remoteness[batch, None], *net])
        return np.array([tests.max(axis=1), tests.argmax(axis=1)])

    remoteness = _remoteness(rows, clump, size)
    surprises, tests = np.hstack(in_batches(worst, len(rows), size))
    # Where several rows fail one test grossly, it is a kind of fault, and its milder cases go with them.
    failed, times = np.unique(tests[surprises > bar], return_counts=True)
    gross = surprises > np.where(np.isin(tests, failed[times >= 3]), bar - 6, bar)
    gross &= ~in_subgroups(rows, gross)
    return np.asarray(gross if gross.mean() < 3 * clump else np.zeros_like(gross))


def _remoteness(rows: Rows, clump: float, size: int) -> Floats:
    """The surprise of how far a row must reach to have more neighbours than a clump holds."""
    scaling = robust_scaling(rows.take(slice(_LANDMARKS)))
    neighbours = min(max(int(1.15 * clump * len(scaling.training)), 3), len(scaling.training) - 1)

    def reach(batch: slice) -> Floats:
        distances = squared_gaps(scaling(rows.take(batch).features), scaling.training)
        return np.sqrt(np.partition(distances, neighbours, axis=1)[:, neighbours, None])

    reaches = np.vstack(in_batches(reach, len(rows), size))
    return Tails(reaches, clump, least_bend=0.3, finest=0.1 * float(np.median(reaches))).surprises(reaches)[:, 0]
