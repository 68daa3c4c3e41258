"""Why a row is suspect, in words that a person can act on. The page, the files and Python all get them here."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.method.scaling import Scaling
from occdash.method.threads import in_batches
from occdash.scoring.blame import Blame, Blamer
from occdash.tables.cells import cell_text
from occdash.tables.columns.encoder import Encoded, Encoder
from occdash.tables.table import Table

_BATCH_CELLS = 2**17
_RARE = 0.05
_SIMILAR = 3


@dataclass(frozen=True)
class UnusualCell:
    """`usual` says what the normal rows have there, as in “at this load it is usually 3.1 to 4.5”."""

    column: str
    value: str
    usual: str


@dataclass(frozen=True)
class Reason:
    """The odd `cells` of a row, the oddest first, and the same as a sentence."""

    cells: tuple[UnusualCell, ...]
    text: str
    of_combination: bool = False  # no one value is odd


class Explainer:
    """Knows the rows that a robust `scaling` was fitted on, whose numbers in their table are `row_numbers`."""

    def __init__(self, encoder: Encoder, scaling: Scaling, row_numbers: Ints) -> None:
        self._encoder, self._scaling, self._row_numbers = encoder, scaling, row_numbers
        self._blamer = Blamer(scaling)
        self._given = cache(self._given_columns)
        self.usual = cache(self._usual)

    def reasons(self, table: Table, encoded: Encoded, rows: Ints, own: Ints | None = None) -> list[Reason]:
        """For the `rows` (positions) of a table and its encoding. `own` is each one's place among our rows, or -1."""
        names = self._encoder.match(table)
        cells = cache(lambda column: table.cells(names[column]))

        def explain(batch: slice) -> list[Reason]:
            part = encoded.take(rows[batch])
            unfilled = self._scaling.unfilled(part.features)
            blank, starts = self._scaling.blanks(part.features), self._encoder.starts[:-1]
            blame = self._blamer.blame(
                self._scaling.filled(unfilled), blank[:, starts], part.unseen, None if own is None else own[batch]
            )
            ends = [
                self._scaling.value(self._blamer.starts[blame.columns[:, 0]], end) for end in (blame.low, blame.high)
            ]
            rare_blanks = (blank & ~self._scaling.often_blank)[:, starts]
            has_blanks, reasons = np.asarray(rare_blanks.any(axis=1)), []
            for at, row in enumerate(rows[batch].tolist()):
                found = self._odd_columns(blame, at, part.features[at], blank[at], ends[0][at], ends[1][at])
                together = (
                    {} if found else {c: self.usual(c) for c in blame.columns[at].tolist() if not blank[at, starts[c]]}
                )
                if has_blanks[at]:
                    found |= dict.fromkeys(
                        np.flatnonzero(rare_blanks[at])[:3].tolist(), "normal rows have a value there"
                    )
                odd = [UnusualCell(names[c], _shown(cells(c)[row]), usual) for c, usual in (found or together).items()]
                reasons.append(Reason(tuple(odd), _each(odd) if found else _together(odd), not found))
            return reasons

        size = _BATCH_CELLS // max(self._encoder.features, 64) + 1
        return [reason for part in in_batches(explain, len(rows), size) for reason in part]

    def similar_rows(
        self, table: Table, encoded: Encoded, reasons: Mapping[int, Reason], own: Ints | None = None
    ) -> Ints:
        """For each encoded row, the numbers of the normal rows most like it, the nearest first.

        `reasons` go by position. A row's oddest column does not count, or a wild value would only find the highest.
        """
        rows, known, starts = self._scaling(encoded.features), self._blamer.rows, self._encoder.starts
        names, blamed = list(self._encoder.match(table)), np.full(len(rows), -1)
        for at, reason in reasons.items():
            if len(names) > 1 and not reason.of_combination and reason.cells:
                blamed[at] = names.index(reason.cells[0].column)
        similar = np.empty((len(rows), min(_SIMILAR, len(known) - 1)), dtype=int)
        for column in np.unique(blamed).tolist():
            some = np.flatnonzero(blamed == column)
            ignored = slice(0) if column < 0 else slice(starts[column], starts[column + 1])
            near = self._blamer.nearest.find(rows[some], similar.shape[1], None if own is None else own[some], ignored)
            distances = [(np.delete(known[each] - rows[some], ignored, axis=1) ** 2).sum(axis=1) for each in near.T]
            similar[some] = np.take_along_axis(near, np.transpose(distances).argsort(axis=1), axis=1)
        return self._row_numbers[similar]

    def _odd_columns(
        self, blame: Blame, at: int, features: Floats, blank: Bools, low: float, high: float
    ) -> dict[int, str]:
        """What is usual in each column that is odd in the row `at`."""
        (first, *others), (first_far, *others_far) = blame.columns[at].tolist(), blame.far[at].tolist()
        role, found = self._encoder.columns[first].role, dict[int, str]()
        if blank[self._encoder.starts[first]]:
            return found
        if role == "category":
            if first_far:
                found[first] = "no normal row has that"
            elif usual := self._odd_category(first, features, blame.similar[at]):
                found[first] = usual
        elif blame.odd[at] and blame.basis[at] and role == "number":
            given = self._given(first) if blame.basis[at] == 1 else "in rows otherwise like it,"
            found[first] = f"{given} it is usually {_between(low, high)}"
        elif blame.odd[at] or first_far:
            found[first] = self.usual(first)
        for column, far in zip(others, others_far, strict=True):
            if far:
                is_category = self._encoder.columns[column].role == "category"
                found[column] = "no normal row has that" if is_category else self.usual(column)
        return found

    def _usual(self, column: int) -> str:
        """What the normal rows hold in a column, whatever their other values."""
        about, start = self._encoder.columns[column], self._encoder.starts[column]
        values = self._scaling.ordinary[:, start : start + about.width]
        if not len(values := values[~np.isnan(values[:, 0])]):
            return "it is always blank"
        if about.role == "category":
            shares = np.bincount(self._codes(column, values)) / len(values)
            return f"it is {about.names[shares.argmax()]} in {shares.max():.0%} of the normal rows"
        low, high = np.quantile(values, (0.05, 0.95), method="nearest")
        if about.role == "date":
            return "it is usually {} to {}".format(
                *np.array([low, high]).astype("datetime64[s]").astype("datetime64[D]")
            )
        return f"it is {'always' if self._scaling.standardiser.constant[start] else 'usually'} {_between(low, high)}"

    def _odd_category(self, column: int, features: Floats, similar: Ints) -> str:
        start, end = self._encoder.starts[column : column + 2]
        codes, own = (
            self._codes(column, self._scaling.ordinary[:, start:end]),
            self._codes(column, features[None, start:end]),
        )
        if (share := np.mean(codes == own)) < _RARE:
            return f"only {100 * share:.2g}% of the normal rows have that" if share else "no normal row has that"
        if (
            (nearby := codes[similar][codes[similar] >= 0]).size
            and own not in nearby
            and np.bincount(nearby).max() > 0.7 * len(nearby)
        ):
            usual = self._encoder.columns[column].names[np.bincount(nearby).argmax()]
            return f"in rows otherwise like it, it is usually {usual}"
        return ""

    def _codes(self, column: int, indicators: Floats) -> Ints:
        """Each row's value of a category, or -1 for a blank."""
        two_values = len(self._encoder.columns[column].keys) == 2
        codes = (indicators[:, 0] == 1).astype(int) if two_values else indicators.argmax(axis=1)
        return np.where(np.isnan(indicators[:, 0]), -1, codes)

    def _given_columns(self, column: int) -> str:
        best, more = self._blamer.predictors(column)
        names = [self._encoder.columns[other].name for other in best]
        return f"given {', '.join(names)} and the rest," if more else f"at this {' and '.join(names)}"


def _shown(cell: object) -> str:
    """Without the last digits of a float that arithmetic has left untidy."""
    return cell_text(float(f"{cell:.12g}") if isinstance(cell, float) else cell)


def _each(cells: Sequence[UnusualCell]) -> str:
    return ". ".join(f"{cell.column} is {cell.value or 'blank'}; {cell.usual}" for cell in cells)


def _together(cells: Sequence[UnusualCell]) -> str:
    *others, last = (f"{cell.column} {cell.value}" for cell in cells)
    if not others:
        return f"{last} is within the usual range, but few normal rows are near it"
    return f"{', '.join(others)} and {last} are an odd combination, though none is far out by itself"


def _between(low: float, high: float) -> str:
    """With as many digits as it takes to tell the two apart, and one more."""
    if high < low:
        low, high = high, low
    if not 1e-6 * max(abs(low), abs(high)) < high - low < 1e12:
        return f"{low:.6g}" if f"{low:.6g}" == f"{high:.6g}" else f"{low:.6g} to {high:.6g}"
    digits = 1 - math.floor(math.log10(high - low))
    return f"{round(float(low), digits) + 0:.12g} to {round(float(high), digits) + 0:.12g}"
