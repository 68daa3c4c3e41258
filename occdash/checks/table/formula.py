"""Does a sum or a product, which nearly all rows keep to the last digit, fail in this one?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from occdash.arrays import Floats
from occdash.checks import phrases, tuning
from occdash.checks.check import Check, Finding, rule_surprise
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.statistics.quantiles import TINY, last_digit
from occdash.checks.table.predictions import Predictions

_ARITHMETIC_ERROR = 1e-13  # of the largest value
_HALF_A_DIGIT = 0.51  # and a little more, since a half may have been rounded either way


@dataclass(frozen=True)
class Equation:
    """How the first of the `columns` follows from the others.

    Without a `factor` it is their sum, with these `signs`. With one it is that factor times their product, with the
    signs as powers. `rounding` is how far each column may be off for having been rounded.
    """

    columns: tuple[int, ...]
    signs: tuple[int, ...]
    factor: float | None
    rounding: tuple[float, ...] = ()

    def expected(self, values: Floats) -> Floats:
        """From the rows' `values` in the equation's columns."""
        signs = np.array(self.signs)
        with np.errstate(all="ignore"):
            if self.factor is None:
                return np.asarray(values[:, 1:] @ signs)
            return np.asarray(self.factor * (values[:, 1:] ** signs).prod(axis=1))

    def misses(self, values: Floats) -> Floats:
        """In units of what rounding explains, so above 1 where the equation is broken. NaN for a blank."""
        expected = self.expected(values)
        with np.errstate(all="ignore"):
            slopes = np.ones(len(self.signs)) if self.factor is None else np.abs(expected[:, None] / values[:, 1:])
            slack = self.rounding[0] + np.nan_to_num(slopes) @ self.rounding[1:]
            slack = slack + _ARITHMETIC_ERROR * np.abs(values).max(axis=1)
            misses: Floats = np.abs(values[:, 0] - expected) / (slack + TINY)
        return misses

    def written(self, rows: Rows) -> str:
        """The right-hand side."""
        operators = {1: "+", -1: "-"} if self.factor is None else {1: "x", -1: "/"}
        terms = sorted(zip(self.signs, self.columns[1:], strict=True), key=lambda term: -term[0])
        parts = [f"{operators[sign]} {rows.name(column)}" for sign, column in terms]
        return " ".join([phrases.number(self.factor or 1), *parts]).removeprefix("1 + ").removeprefix("1 x ")


class Formula(Check):
    """A test for each equation."""

    name = "formula"
    is_rule = True
    screens = True
    drifts = False

    def __init__(self, reference: Reference) -> None:
        self._rows = reference.counted
        self._equations = reference.shared(find_equations)
        counts = [self._rows.shared(_count, equation) for equation in self._equations]
        self._broken, self._covered = np.array(counts, dtype=int).reshape(-1, 2).T
        self.tests = len(self._equations)
        self.effective_tests = 1 + int(np.count_nonzero(self._broken))

    def surprises(self, rows: Rows) -> Floats:
        misses = np.column_stack([each.misses(rows.values[:, each.columns]) for each in self._equations])
        surprise = rule_surprise(self._broken + rows.uncounted, self._covered)
        return np.where(misses > 1, surprise + np.log(misses.clip(1, tuning.SURE_MISS)), 0)

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        equation = self._equations[test]
        column, *others = equation.columns
        expected = equation.expected(rows.values[row : row + 1, equation.columns])[0]
        usual = f"{equation.written(rows)} is {phrases.number(round(float(expected), 10))}"
        text = f"{rows.statement(row, column)}, but {usual}, as in {self._share(test)}"
        return Finding(column, text, usual, tuple(others))

    def rules(self) -> list[str]:
        return [
            f"{self._rows.name(equation.columns[0])} = {equation.written(self._rows)}, in {self._share(test)}"
            for test, equation in enumerate(self._equations)
        ]

    def _share(self, test: int) -> str:
        return phrases.share(self._covered[test] - self._broken[test], self._covered[test], self._rows.are_counted)


def find_equations(reference: Reference) -> list[Equation]:
    """One for each set of columns: that with the fewest differences or quotients, and then the latest result."""
    predictions = reference.shared(Predictions)
    guesses = sorted(
        _guesses(predictions), key=lambda guess: (guess.signs.count(-1), guess.factor is not None, -guess.columns[0])
    )
    found: dict[frozenset[int], Equation] = {}
    for guess in guesses:
        columns = frozenset(guess.columns)
        if columns not in found and len(found) < tuning.MOST_RULES:
            equation = _confirmed(guess, predictions.sample.values[:, guess.columns])
            if equation is not None:
                found[columns] = equation
    return list(found.values())


def _count(rows: Rows, equation: Equation) -> tuple[int, int]:
    """How many rows break an equation, and how many it covers."""
    misses = equation.misses(rows.values[:, equation.columns])
    return int(np.count_nonzero(misses > 1)), int(np.count_nonzero(~np.isnan(misses)))


def _guesses(predictions: Predictions) -> Iterator[Equation]:
    """The regressions whose slopes are all near 1, -1 or 0."""
    for target in range(predictions.targets):
        slopes = -predictions.weights[: predictions.targets, target]
        slopes[target] = 0
        signs = np.rint(slopes).clip(-1, 1).astype(int)
        terms = np.flatnonzero(signs)
        if len(terms) and np.abs(slopes - signs).max() < tuning.WHOLE_SLOPE:
            columns = predictions.columns[np.append(target, terms)]
            factor = 1.0 if predictions.is_logarithm(target) else None
            yield Equation(tuple(columns.tolist()), tuple(signs[terms].tolist()), factor)


def _confirmed(guess: Equation, values: Floats) -> Equation | None:
    """With its factor and its rounding, if nearly all of the `values` keep it."""
    if guess.factor is not None:
        with np.errstate(all="ignore"):
            ratios = values[:, 0] / guess.expected(values)
        if not np.isfinite(ratios).any():
            return None
        guess = replace(guess, factor=float(f"{np.median(ratios[np.isfinite(ratios)]):.4g}"))
    # Columns that are merely close, beside their last digit, would keep it with another row's result too.
    mismatched = np.column_stack([np.roll(values[:, 0], 1), values[:, 1:]])
    digits = np.array([last_digit(column) for column in values.T])
    # Whole numbers are taken for counts, which are exact, unless the rows show that they were rounded too.
    for rounding in (digits * (digits != 1), digits):
        equation = replace(guess, rounding=tuple((_HALF_A_DIGIT * rounding).tolist()))
        misses = equation.misses(values)
        holds = np.count_nonzero(misses <= 1) > tuning.FORMULA_KEPT * np.count_nonzero(~np.isnan(misses))
        if holds and np.mean(equation.misses(mismatched) <= 1) < tuning.FORMULA_KEPT_BY_CHANCE:
            return equation
    return None
