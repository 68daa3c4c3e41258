"""Which rows each of a table's scorers learns from: one for each machine or large group, and one for all others."""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import tuning
from occdash.checks.reference import Options, Reference
from occdash.checks.rows import Rows
from occdash.scoring.encoding import ANY_SOURCE, Encoding
from occdash.scoring.scorer.blocks import Blocks
from occdash.scoring.scorer.learning import Training, prepare_training
from occdash.tables.structure import FEWEST_IN_A_LOG


@dataclass(frozen=True, eq=False)
class KnownRows:
    """All of a table's `rows` and their `times`, with the positions of the `normal` ones and of the `outliers`.

    `contamination` and `confirmed` say how far the normal ones can be trusted, as in a `Reference`.
    """

    encoding: Encoding
    rows: Rows
    times: Floats
    normal: Ints
    outliers: Ints
    contamination: float
    confirmed: Ints | tuple[int, ...] = ()

    def trainings(self, options: Options) -> dict[str, Training]:
        """By source. That of ANY_SOURCE is for the rows of every source that has none of its own."""
        structure = self.encoding.structure
        normal = self.rows.at(self.normal)
        sources = self.encoding.sources(normal)
        if len(sources) == 1:
            whole = self.of_series(self.rows, options) if structure.is_log else self.of_table(self.rows, options)
            return {ANY_SOURCE: whole}
        fewest = FEWEST_IN_A_LOG if structure.is_log else 2 * FEWEST_IN_A_LOG
        large = [source for source, places in sources.items() if len(places) >= fewest and source != ANY_SOURCE]
        members = self.encoding.sources(self.rows)
        of_one = self.of_series if structure.is_log else self.of_table
        own = {
            source: of_one(self.rows.take(members[source]), options, structure.group)
            for source in (large if len(large) <= tuning.MOST_SOURCES else [])
        }
        return own | {ANY_SOURCE: self.of_table(self.rows, options)}

    def of_table(self, rows: Rows, options: Options, source: int | None = None) -> Training:
        """For judging rows without their past, against the normal ones among `rows`."""
        normal = rows.at(self.normal)
        reference = self.reference(normal, self.rows, options, source)
        return prepare_training(reference, None if source is not None else self._blocks(normal))

    def of_series(self, rows: Rows, options: Options, source: int | None = None) -> Training:
        """For judging rows with their past, against the normal ones among the `rows` of one series."""
        history = rows.at(self.normal)
        latest = np.argsort(self.times[history.positions], kind="stable")[-tuning.CALIBRATION_ROWS :]
        history = self.encoding.as_series(history.take(latest), self.times)
        assert history.past is not None
        with_past = self.encoding.following(rows, self.times, history.past) if len(self.outliers) else rows
        return prepare_training(self.reference(history, with_past, options, source), stretches_of(history))

    def reference(self, normal: Rows, rows: Rows, options: Options, source: int | None = None) -> Reference:
        """With those of the `rows` that are known outliers, if the detector learns from any."""
        known = rows.take(np.isin(rows.positions, self.outliers) & options.detector.learns)
        outliers = known.take(known.shuffled[: tuning.MOST_OUTLIERS]).features if len(known) else None
        return Reference(
            normal, options, outliers, confirmed=self.confirmed, source=source, contamination=self.contamination
        )

    def _blocks(self, normal: Rows) -> Blocks | None:
        structure = self.encoding.structure
        if structure.group is not None:
            blocks = Blocks.by_group(normal.values[:, structure.group], len(normal), tuning.FOLDS)
        elif structure.is_in_order:
            times = self.times[normal.positions] if structure.clock else normal.positions.astype(float)
            blocks = Blocks.by_time(times, len(normal), tuning.FOLDS)
        else:
            return None
        return blocks if blocks.can_part else None


def stretches_of(history: Rows) -> Blocks:
    """The blocks in which the rows of one series are held out."""
    assert history.lines is not None
    return Blocks.by_time(history.lines.astype(float), len(history), tuning.FOLDS)
