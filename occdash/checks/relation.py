"""Does a number miss what the rest of its row predicts?"""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import phrases
from occdash.checks.base import USUAL, Check, Finding, Reference
from occdash.checks.formula import find_formulas, last_digit
from occdash.checks.memo import Memo
from occdash.checks.regression import Regression, residuals
from occdash.checks.rows import Rows
from occdash.checks.tails import Tails, quantiles

_TELLING = 0.7  # the most that is left of a number's spread, for its relation to be worth a test
_TIGHT = 0.1  # and for it to be listed as a rule
_NAMED = 3  # columns; a relation to more is one to the rest of the row


class Relation(Check):
    """Two tests for each number that others predict: too high, and too low."""

    handicap = 0.2

    def __init__(self, reference: Reference) -> None:
        self._fit = fit = reference.shared(Regression)
        design, count = fit.design(fit.sample), len(fit.numbers)
        left = _size(residuals(design, fit.weights))
        with np.errstate(invalid="ignore", divide="ignore"):
            self._left = left / _size(design[:, : fit.targets])
        # What only words predict, and what a formula settles, are other checks' questions.
        worthy = (np.count_nonzero(fit.weights[: fit.targets], axis=0) > 1) & (self._left < _TELLING)
        for formula in reference.shared(find_formulas):
            worthy &= ~np.all([(fit.weights[:-1][fit.columns == c] != 0).any(axis=0) for c in formula.columns], axis=0)
        # Of a number's two fits, the better has the smaller errors in its own units.
        by_log = left[count:] * np.exp(np.nanmean(design[:, count : fit.targets], axis=0)) < left[fit.positive]
        both = worthy[count:] & worthy[fit.positive]
        worthy[fit.positive[both & by_log]] = worthy[count:][both & ~by_log] = False
        self.targets: Ints = np.flatnonzero(worthy)
        self._weights = fit.weights[:, self.targets]

        # A fitted row pulls the fit its way, so new rows miss it by more.
        errors = residuals(design, self._weights) * (1 + np.count_nonzero(self._weights, axis=0) / len(design))
        self._usual, values = quantiles(errors, USUAL), fit.sample.values[:, fit.columns[self.targets]]
        finest = np.array([last_digit(column) / 2 for column in values.T])
        finest /= np.where(self.targets < count, 1, np.abs(quantiles(values, (0.25,))[0]) + 1e-300)
        self._tails = Tails(np.hstack([errors, -errors]), reference.clump, 0.2, np.tile(finest, 2))
        self.tests = self.chances = 2 * len(self.targets)
        self._others = Memo(self._other_columns)

    def surprises(self, rows: Rows) -> Floats:
        errors = residuals(rows.shared(self._fit.design), self._weights)
        return self._tails.surprises(np.hstack([errors, -errors]))

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        fit, at = self._fit, test % len(self.targets)
        target = int(self.targets[at])
        terms = np.nan_to_num(rows.shared(fit.design)[row])
        terms[target] = 0
        ends = self._usual[:, at] - terms @ self._weights[:-1, at] - self._weights[-1, at]
        low, high = np.exp(ends.clip(max=700)) if target >= len(fit.numbers) else ends
        column, (others, names) = int(fit.columns[target]), self._others(target)
        usual = f"{'given' if len(others) > _NAMED else 'at this'} {names} it is usually {phrases.span(low, high)}"
        return Finding(column, f"{rows.name(column)} is {rows.cell(row, column)}; {usual}", usual, others)

    def rules(self) -> list[str]:
        fit, tight = self._fit, [target for target in self.targets.tolist() if self._left[target] < _TIGHT]
        by_columns = {frozenset([fit.columns[target], *self._others(target)[0]]): target for target in tight}
        return [
            f"{fit.sample.name(fit.columns[target])} closely follows {self._others(target)[1]}"
            for columns, target in by_columns.items()
            if len(columns) <= _NAMED + 1 and not any(fewer < columns for fewer in by_columns)
        ]

    def _other_columns(self, target: int) -> tuple[tuple[int, ...], str]:
        others = tuple(dict.fromkeys(self._fit.columns[self._fit.terms(target)].tolist()))
        return others, "the rest of the row" if len(others) > _NAMED else phrases.series(
            list(map(self._fit.sample.name, others))
        )


def _size(values: Floats) -> Floats:
    low, high = quantiles(values, (0.1, 0.9))
    size: Floats = high - low
    return size
