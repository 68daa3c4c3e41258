"""One series of a log: what it has learnt of its numbers, and how they ran."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.checks import tuning
from occdash.checks.series.autoregression import Echoes, echo_offsets
from occdash.checks.series.lasting import faults_in_relations
from occdash.checks.series.pattern import Course, Pattern
from occdash.checks.series.timeline import Timeline
from occdash.checks.statistics.hashing import row_hashes
from occdash.checks.statistics.quantiles import SQUARABLE, filled
from occdash.method.threads import on_threads


class Rhythm:
    """The `patterns` of some `columns` of numbers, from their `values` in a history. The `moving` ones follow the time.

    `find` looks `both_ways` in the very series that it learns from. A model looks only back.
    """

    def __init__(self, values: Floats, columns: Ints, timeline: Timeline, both_ways: bool = False) -> None:
        self.columns = columns
        self.step = timeline.step
        self.both_ways = both_ways
        self._offsets = echo_offsets(timeline)
        echoes = self._echoes(timeline)
        faulty = faults_in_relations(values) if both_ways else [None] * len(columns)
        self.patterns = on_threads(
            lambda place: Pattern(values[:, place].copy(), timeline, echoes, faulty[place]), range(len(columns))
        )
        self.moving: Bools = np.array([pattern.moves for pattern in self.patterns], dtype=bool)

    @property
    def memory(self) -> int:
        """How many earlier lines a line's verdict may depend on, through windows that build on each other."""
        return 4 * tuning.MEMORY + 3 * int(max(self._offsets, default=0) / self.step)

    def faulty(self, lines: int) -> Bools:
        """The lines that lie in a lasting fault of any column. The longest faults give way if too few lines remain."""
        faulty = np.zeros(lines, dtype=bool)
        for own in sorted((pattern.faulty for pattern in self.patterns), key=np.count_nonzero):
            if np.mean(faulty | own) <= tuning.MOST_FAULTY:
                faulty |= own
        return faulty

    def follow(self, values: Floats, timeline: Timeline) -> "Past":
        echoes = self._echoes(timeline)
        courses = np.empty((len(Course._fields), len(self.columns), len(values)))

        def follow_one(place: int) -> None:
            courses[:, place] = self.patterns[place].course(values[:, place].copy(), timeline, echoes)

        on_threads(follow_one, range(len(self.columns)))
        return Past(values, timeline, self, Course(*courses.transpose(0, 2, 1)))

    def _echoes(self, timeline: Timeline) -> Echoes:
        sides = (-1, 1) if self.both_ways else (-1,)
        return [[timeline.lines_at(side * offset) for side in sides] for offset in self._offsets]


@dataclass(frozen=True, eq=False)
class Past:
    """The `values` and the `course` have a line for each moment of the `timeline`, and the rhythm's columns."""

    values: Floats
    timeline: Timeline
    rhythm: Rhythm
    course: Course

    @classmethod
    def of_history(cls, values: Floats, columns: Ints, is_number: Bools, timeline: Timeline, both_ways: bool) -> "Past":
        """From the `values` of some `columns`. It follows the first of those that hold numbers and vary."""
        varies = (np.fmax.reduce(values) > np.fmin.reduce(values)) & (filled(values) >= tuning.FEWEST_FOR_A_TAIL)
        places = np.flatnonzero(is_number[columns] & varies)[: tuning.MOST_COLUMNS]
        values = values[:, places]
        return Rhythm(values, columns[places], timeline, both_ways).follow(values, timeline)

    def around(self, lines: Ints) -> tuple[Self, Ints]:
        """The stretch that it takes to judge these lines, and their places in it."""
        start = max(int(lines.min(initial=len(self.values))) - tuning.MEMORY, 0)
        stretch = slice(start, int(lines.max(initial=0)) + 1)
        course = Course(*(each[stretch] for each in self.course))
        part = replace(self, values=self.values[stretch], timeline=self.timeline.take(stretch), course=course)
        return part, lines - start

    def adjusted(self, lines: Ints | slice = slice(None)) -> Floats:
        """The values, with each moving column as its departure."""
        values = self.values[lines].clip(-SQUARABLE, SQUARABLE)
        return np.where(self.rhythm.moving, self.course.departures[lines], values)

    def features(self, lines: Ints) -> Floats:
        """As `adjusted`. A detector must not take a reading between two steps of a coarse sensor for a stranger."""
        values = self.adjusted(lines)
        for place, pattern in enumerate(self.rhythm.patterns):
            if not pattern.moves:
                values[:, place] = pattern.rounding.as_in_history(values[:, place])
        return values

    def baseline(self, place: int, lines: Ints, departure: float = 0) -> Floats:
        """The values that one of the rhythm's columns would have had at such a `departure`."""
        units = self.course.departure_units[lines, place]
        return self._moved(place, lines, (departure - self.course.departures[lines, place]) * units)

    def expectation(self, place: int, lines: Ints, miss: float = 0) -> Floats:
        """And at such a `miss`."""
        return self._moved(
            place, lines, (miss - self.course.misses[lines, place]) * self.course.miss_units[lines, place]
        )

    def hashes(self) -> Ints:
        """A number for each line that stands for its last few readings and its time."""
        hashes = row_hashes(np.column_stack([self.values, self.timeline.times])) >> 1
        return self.timeline.sums(hashes, tuning.LATELY)  # type: ignore[arg-type, return-value]

    def _moved(self, place: int, lines: Ints, change: Floats) -> Floats:
        pattern = self.rhythm.patterns[place]
        return pattern.unscaled(pattern.scaled(self.values[lines, place]) + change)
