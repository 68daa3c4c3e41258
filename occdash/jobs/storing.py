"""From judged rows to what the page reads: a RowStore, and a result that says how to show it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import chain
from typing import Self

import numpy as np
import pandas as pd

from occdash.arrays import Floats, Ints, Json
from occdash.atlas.portraits import Projection
from occdash.jobs.columns import ColumnSurvey, leading_columns, odd_cells, positions_of, usual_values
from occdash.jobs.context import Work
from occdash.jobs.parts import Part, rows_like
from occdash.jobs.state import JobProgress
from occdash.scoring.episodes.episode import Episode
from occdash.scoring.verdicts import Judged, Verdicts
from occdash.store.rows import Row, RowStore
from occdash.tables.preparation import Prepared
from occdash.tables.table import Table

_MOST_EPISODES = 200


@dataclass(frozen=True, eq=False)
class JudgedPart:
    """The rows of a `part`, which are those `at` some positions in what was `judged`.

    A row is flagged at any rate from its level up.
    """

    part: Part
    judged: Judged
    at: Ints
    levels: Floats
    rows: list[Row]

    @classmethod
    def all_of(cls, parts: Iterable[Part], verdicts: Verdicts, levels: Floats) -> Iterator[Self]:
        judged, reasons = verdicts.judged, verdicts.reasons
        notes = judged.notes(reasons)
        for part in parts:
            at, rows = judged.table.row_numbers.searchsorted(part.table.row_numbers), []
            alike = judged.similar_rows(at, reasons).tolist()
            each = zip(at.tolist(), part.table.row_numbers.tolist(), part.cells, alike, strict=True)
            for position, number, cells, others in each:
                odd = odd_cells(judged.table, reasons[position]) if position in reasons else ()
                rows.append(Row(number, cells, notes[position], odd, [other for other in others if other]))
            yield cls(part, judged, at, levels[at], rows)


class _Sitter:
    """Finds any row's spot in the upload's portrait."""

    def __init__(self, prepared: Prepared) -> None:
        self._encoder, self._projection = prepared.encoder, Projection(prepared.problem)
        self.portrait = {
            "picture": self._projection.portrait.to_text(),
            "targets": prepared.target_rows[self._projection.target_rows].tolist(),
            "outliers": prepared.outlier_rows[self._projection.outlier_rows].tolist(),
        }

    def spots(self, table: Table) -> Floats:
        return self._projection(self._encoder.expand(self._encoder.encode(table).values))


def store_rows(work: Work, parts: Iterator[JudgedPart]) -> Json:
    """Fill the job's RowStore, with these arrays beside the rows.

    number, level, score
    blamed   the position of the oddest column, or -1
    time     by the clock, or else the number
    series   a place in the result's `series`
    spot     x and y in the result's `portrait`
    band     what was usual at that time (rows, the result's `banded` columns, low and high)
    values   see `ColumnSurvey.values`
    """
    first, sitter = next(parts), _Sitter(work.prepared())
    columns, about = ColumnSurvey(first.part.table), _about(work, first.judged)
    arrays, series, alike, done = [], dict[str, int](), set[int](), 0
    parts, store = chain([first], parts), RowStore(work.job.folder)
    with store.writing() as writer:
        for each in parts:
            writer.add(each.rows)
            columns.add(each.part)
            table, (codes, names) = each.part.table, pd.factorize(each.judged.series[each.at])
            arrays.append(
                {
                    "number": table.row_numbers,
                    "level": each.levels,
                    "score": each.judged.scores[each.at],
                    "blamed": np.array([row.odd[0][0] if row.odd else -1 for row in each.rows]),
                    "time": table.row_numbers if about["time"] is None else each.judged.times[each.at],
                    "series": np.array([series.setdefault(name, len(series)) for name in names], np.int32)[codes],
                    "band": each.judged.bands[:, :, each.at].T,
                    "spot": sitter.spots(table).astype(np.float16),
                }
            )
            alike.update(chain.from_iterable(row.alike for row in each.rows))
            work.report(JobProgress(f"{(done := done + len(table)):,} rows are checked"))
        writer.add_normal(rows_like(columns.table, work.chunks(), np.array(sorted(alike))))

        joined, values = {name: np.concatenate([each[name] for each in arrays]) for name in arrays[0]}, columns.values()
        if about["time"] is not None:
            values[about["time"]] = joined["time"]
        store.save_arrays(joined | {"values": values})
    return about | columns.to_json() | {"series": list(series) if about["in_time"] else [], "portrait": sitter.portrait}


def _about(work: Work, judged: Judged) -> Json:
    """Columns go by their position in the rows' own file, which may have them in another order than the upload."""
    table, encoder, structure = judged.table, judged.encoding.encoder, judged.encoding.structure
    named = structure.named(encoder)
    positions = positions_of(judged)
    clock = named["time"] and table.lookup(named["time"])
    return {
        "structure": named,
        "time": table.position(clock) if clock else None,
        "in_time": structure.is_log or bool(clock),
        "judged": positions,
        "usual": usual_values(judged),
        "banded": [positions.get(column.name) for column in encoder.columns[: judged.bands.shape[1]]],
        "cycle": judged.longest_cycle,
        "leading": leading_columns(judged, work.choices),
    }


def episodes_json(episodes: Sequence[Episode]) -> Json:
    """How many there are, and the longest, each with its number in order of time."""
    longest = sorted(enumerate(episodes, 1), key=lambda each: -each[1].rows)[:_MOST_EPISODES]
    return {
        "count": len(episodes),
        "rows": sum(episode.rows for episode in episodes),
        "longest": [(number, asdict(episode)) for number, episode in longest],
    }
