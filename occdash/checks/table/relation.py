"""Does a number miss what the rest of its row predicts?"""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import phrases, tuning
from occdash.checks.check import Check, Finding
from occdash.checks.ranges import Domain
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.statistics.quantiles import LARGEST, TINY, last_digit, quantiles
from occdash.checks.statistics.regression import residuals
from occdash.checks.statistics.tails import Tails
from occdash.checks.table.formula import Equation, find_equations
from occdash.checks.table.predictions import Predictions


class Relation(Check):
    """Two tests for each number that others predict, on its residual: too high, and too low."""

    name = "relation"
    screens = True

    def __init__(self, reference: Reference) -> None:
        self._reference = reference
        self._predictions = predictions = reference.shared(Predictions)
        design = predictions.design(predictions.sample)
        errors = _spread(residuals(design, predictions.weights))
        with np.errstate(invalid="ignore", divide="ignore"):
            self._unexplained = errors / _spread(design[:, : predictions.targets])
        self._targets = self._worth_a_test(design, errors, reference.shared(find_equations))
        self._weights = predictions.weights[:, self._targets]

        misses = residuals(design, self._weights)
        self._usual = quantiles(misses, tuning.USUAL)
        both_sides = np.hstack([misses, -misses])
        rounding = np.tile(self._rounding(), 2)
        least_shape = tuning.LEAST_SHAPE if reference.normal.past is None else tuning.LEAST_LOG_RESIDUAL_SHAPE
        self._tails = Tails(both_sides, reference.contamination, least_shape, rounding)
        self.tests = self.effective_tests = 2 * len(self._targets)

    def surprises(self, rows: Rows) -> Floats:
        misses = residuals(rows.shared(self._predictions.design), self._weights)
        return self._tails.surprises(np.hstack([misses, -misses]))

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        place = test % len(self._targets)
        target = int(self._targets[place])
        terms = np.nan_to_num(rows.shared(self._predictions.design)[row])
        terms[target] = 0
        ends = self._usual[:, place] - terms @ self._weights[:-1, place] - self._weights[-1, place]
        if self._predictions.is_logarithm(target):
            ends = np.exp(ends.clip(max=np.log(LARGEST)))
        column = int(self._predictions.columns[target])
        others = self._predictions.predictors(target)
        expected = self._reference.shared(Domain).expected_range(rows, row, column, *ends)
        is_named = len(others) <= tuning.MOST_NAMED
        names = phrases.enumeration(list(map(rows.name, others))) if is_named else "the rest of the row"
        if expected is None:
            return Finding.of_cell(rows, row, column, f"that does not go with {names}", others)
        usual = f"{'at this' if is_named else 'given'} {names} it is usually {expected}"
        return Finding.of_cell(rows, row, column, usual, others)

    def rules(self) -> list[str]:
        """The tight relations among a few columns, without those that only add columns to another."""
        name = self._predictions.sample.name
        rules: dict[frozenset[int], str] = {}
        for target in self._targets[self._unexplained[self._targets] < tuning.TIGHT_RELATION].tolist():
            column = int(self._predictions.columns[target])
            others = self._predictions.predictors(target)
            if len(others) <= tuning.MOST_NAMED:
                text = f"{name(column)} closely follows {phrases.enumeration(list(map(name, others)))}"
                rules[frozenset([column, *others])] = text
        return [text for columns, text in rules.items() if not any(fewer < columns for fewer in rules)]

    def _worth_a_test(self, design: Floats, errors: Floats, equations: list[Equation]) -> Ints:
        """The targets that other numbers predict well. What categories or a formula settle is for other checks."""
        predictions = self._predictions
        uses = predictions.weights[:-1] != 0
        worthy = (uses[: predictions.targets].sum(axis=0) > 1) & (self._unexplained < tuning.TELLING_RELATION)
        if predictions.sample.past is None:  # Numbers that move with the time are left to the scorer of their series.
            worthy &= ~uses[np.isin(predictions.columns, predictions.sample.moving)].any(axis=0)
        for equation in equations:
            worthy &= ~np.all([uses[predictions.columns == column].any(axis=0) for column in equation.columns], axis=0)
        # Of a number's two fits, the better has the smaller errors in the number's own units.
        plain = predictions.positive
        logarithmic = np.arange(len(predictions.numbers), predictions.targets)
        is_better = errors[logarithmic] * np.exp(np.nanmean(design[:, logarithmic], axis=0)) < errors[plain]
        has_both = worthy[plain] & worthy[logarithmic]
        worthy[np.where(is_better, plain, logarithmic)[has_both]] = False
        return np.flatnonzero(worthy)

    def _rounding(self) -> Floats:
        """How far each target may miss for having been rounded. In a logarithm, small values miss by most."""
        predictions = self._predictions
        values = predictions.sample.values[:, predictions.columns[self._targets]]
        rounding = np.array([last_digit(column) / 2 for column in values.T])
        lower_quartile = np.abs(quantiles(values, (0.25,))[0]) + TINY
        return np.asarray(rounding / np.where(self._targets < len(predictions.numbers), 1, lower_quartile))


def _spread(values: Floats) -> Floats:
    low, high = quantiles(values, tuning.BULK)
    spread: Floats = high - low
    return spread
