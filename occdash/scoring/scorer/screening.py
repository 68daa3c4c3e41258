"""Finding the gross faults among rows that are to be learnt from. Together, they would hide each other."""

import numpy as np

from occdash.arrays import Bools, Floats
from occdash.checks import tuning
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.statistics.tails import Tails
from occdash.checks.table.dense_core import in_named_subgroups
from occdash.checks.table.neighbours import scaling_of
from occdash.detectors.rows import squared_gaps
from occdash.scoring.scorer.measuring import by_batches, fit_checks


def gross_from(rows: int) -> float:
    """The surprise that hardly any table of so many rows has a normal row above."""
    return float(np.log(rows) + tuning.GROSS)


def screen(reference: Reference) -> Bools:
    """The gross faults among the reference's shuffled rows. This gives no score: it only chooses what is learnt."""
    rows = reference.normal
    if not reference.contamination:
        return np.zeros(len(rows), dtype=bool)
    checks = fit_checks(reference, lambda kind: kind.screens)

    def worst_in(batch: Rows) -> Floats:
        tests = np.hstack([np.zeros((len(batch), 1)), *(check.net_surprises(batch) for check in checks)])
        return np.array([tests.max(axis=1), tests.argmax(axis=1)])

    surprises, tests = np.hstack(by_batches(worst_in, rows))
    remoteness = _remoteness(rows, reference.contamination)
    tests[remoteness > surprises] = 0
    surprises = np.maximum(surprises, remoteness)

    # Where several rows fail one test grossly, it is a kind of fault, and its milder cases go with them.
    bar = gross_from(len(rows))
    failed, times = np.unique(tests[surprises > bar], return_counts=True)
    is_of_a_kind = np.isin(tests, failed[times >= tuning.FEWEST_OF_A_KIND])
    gross = surprises > bar - tuning.MILDER_CASE * is_of_a_kind
    gross &= ~in_named_subgroups(rows, gross) & ~np.isin(rows.positions, reference.confirmed)
    return np.asarray(gross & (gross.mean() < tuning.MOST_SCREENED * reference.contamination))


def _remoteness(rows: Rows, contamination: float) -> Floats:
    """The surprise of how far each row must reach to have more neighbours than a cluster of faults holds."""
    scaling = scaling_of(rows.take(slice(tuning.LANDMARK_ROWS)))
    landmarks = scaling.training
    neighbours = max(int(tuning.REACH_MARGIN * contamination * len(landmarks)), tuning.FEWEST_OF_A_KIND)
    neighbours = min(neighbours, len(landmarks) - 1)

    def reach(batch: Rows) -> Floats:
        distances = squared_gaps(scaling(batch.features), landmarks)
        return np.sqrt(np.partition(distances, neighbours, axis=1)[:, neighbours, None])

    reaches = np.vstack(by_batches(reach, rows, max(landmarks.shape)))
    least_spread = tuning.LEAST_REACH_SPREAD * float(np.median(reaches))
    return Tails(reaches, contamination, tuning.LEAST_DISTANCE_SHAPE, least_spread).surprises(reaches)[:, 0]
