"""Does a sum or a product, which nearly all rows keep to the last digit, fail in this one?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import phrases
from occdash.checks.base import Check, Finding, Reference, rule_surprise
from occdash.checks.regression import Regression
from occdash.checks.rows import Rows

_LEAST_KEPT = 0.9
_FAR = 100  # times what rounding explains; beyond that, one miss is as sure as another
_MOST_FORMULAS = 30


@dataclass(frozen=True, eq=False)
class Equation:
    """The first of `columns` is the sum of the others with their `signs`, or `factor` times their product with the
    signs as powers. `rounding` is how far each column may be off for having been rounded."""

    columns: Ints
    signs: Ints
    factor: float | None
    rounding: Floats

    def expected(self, rows: Rows) -> Floats:
        terms = rows.values[:, self.columns[1:]]
        with np.errstate(all="ignore"):
            expected: Floats = terms @ self.signs if self.factor is None else self.factor * (terms**self.signs).prod(1)
        return expected

    def misses(self, rows: Rows) -> Floats:
        """In units of what rounding explains, so above 1 where the equation is broken. NaN for a blank."""
        values, expected = rows.values[:, self.columns], self.expected(rows)
        with np.errstate(all="ignore"):
            slopes = np.ones(len(self.signs)) if self.factor is None else np.abs(expected[:, None] / values[:, 1:])
            slack = self.rounding[0] + np.nan_to_num(slopes) @ self.rounding[1:] + 1e-13 * np.abs(values).max(axis=1)
            misses: Floats = np.abs(values[:, 0] - expected) / (slack + 1e-300)
        return misses

    def written(self, rows: Rows) -> str:
        marks = " +-" if self.factor is None else " x/"
        parts = [
            f"{marks[sign]} {rows.name(c)}"
            for sign, c in sorted(zip(self.signs, self.columns[1:], strict=True), key=lambda term: -term[0])
        ]
        written = " ".join([phrases.number(self.factor or 1), *parts])
        return written.removeprefix("1 + ").removeprefix("1 x ")


class Formula(Check):
    """A test for each equation."""

    is_rule = True

    def __init__(self, reference: Reference) -> None:
        self._all, self._equations = reference.all, reference.shared(find_formulas)
        misses = [equation.misses(reference.all) for equation in self._equations]
        self._kept, self._broken = (
            np.array([np.count_nonzero(side(each, 1)) for each in misses]) for side in (np.less_equal, np.greater)
        )
        self.tests, self.chances = len(misses), 1 + np.count_nonzero(self._broken)

    def surprises(self, rows: Rows) -> Floats:
        misses = np.nan_to_num(np.column_stack([equation.misses(rows) for equation in self._equations]))
        surprise = rule_surprise(self._broken + (not rows.counted), self._kept + self._broken)
        return np.where(misses > 1, surprise + np.log(misses.clip(1, _FAR)), 0)

    def explain(self, rows: Rows, row: int, test: int) -> Finding:
        equation = self._equations[test]
        column, *others = equation.columns.tolist()
        expected = equation.expected(rows.take(slice(row, row + 1)))[0]
        usual = f"{equation.written(rows)} is {phrases.number(round(float(expected), 10))}"
        text = f"{rows.name(column)} is {rows.cell(row, column)}, but {usual}, as in {self._share(test)}"
        return Finding(column, text, usual, tuple(others))

    def rules(self) -> list[str]:
        return [
            f"{self._all.name(equation.columns[0])} = {equation.written(self._all)}, in {self._share(test)}"
            for test, equation in enumerate(self._equations)
        ]

    def _share(self, test: int) -> str:
        return phrases.share(self._kept[test], self._kept[test] + self._broken[test])


def find_formulas(reference: Reference) -> list[Equation]:
    """One for each set of columns: that with the fewest differences or quotients, and then the latest result."""
    fit = reference.shared(Regression)
    guesses = sorted(
        _guesses(fit), key=lambda guess: ((guess.signs < 0).sum(), guess.factor is not None, -guess.columns[0])
    )
    found: dict[frozenset[int], Equation] = {}
    for guess in guesses:
        if (columns := frozenset(guess.columns.tolist())) not in found and len(found) < _MOST_FORMULAS:
            found |= {columns: equation} if (equation := _confirmed(guess, fit.sample)) else {}
    return list(found.values())


def _guesses(fit: Regression) -> Iterator[Equation]:
    """The fits whose weights are all near 1, -1 or 0."""
    for target in range(fit.targets):
        slopes = -fit.weights[: fit.targets, target] * (np.arange(fit.targets) != target)
        terms = np.flatnonzero(np.rint(slopes))
        if len(terms) and np.abs(slopes - np.rint(slopes).clip(-1, 1)).max() < 0.1:
            columns = fit.columns[np.append(target, terms)]
            factor = None if target < len(fit.numbers) else 1.0
            yield Equation(columns, np.rint(slopes[terms]).astype(int), factor, np.zeros(len(columns)))


def _confirmed(guess: Equation, sample: Rows) -> Equation | None:
    values = sample.values[:, guess.columns]
    if guess.factor is not None:
        with np.errstate(all="ignore"):
            ratios = values[:, 0] / guess.expected(sample)
        if not np.isfinite(ratios).any():
            return None
        guess = replace(guess, factor=float(f"{np.median(ratios[np.isfinite(ratios)]):.4g}"))
    steps = np.array([last_digit(column) for column in values.T])
    # Whole numbers are taken for counts, which are exact, unless the rows show that they were rounded too.
    for rounding in (steps * (steps != 1), steps):
        equation = replace(guess, rounding=0.51 * rounding)
        misses = equation.misses(sample)
        # It must be far more than columns that are merely close, beside their last digit.
        shuffled = equation.misses(replace(sample, values=_with_next(sample.values, guess.columns[0])))
        if (misses <= 1).sum() > (_LEAST_KEPT if len(guess.signs) > 1 else 0.98) * (~np.isnan(misses)).sum() and (
            shuffled <= 1
        ).mean() < 0.2:
            return equation
    return None


def _with_next(values: Floats, column: int) -> Floats:
    values = values.copy()
    values[:, column] = np.roll(values[:, column], 1)
    return values


def last_digit(values: Floats) -> float:
    """What the last written digit is worth in nearly all values: 0.01 for cents."""
    values = values[np.abs(values) < 1e150]
    for digits in range(7):
        if np.mean(np.abs(values - values.round(digits)) <= 1e-12 * np.abs(values)) > 0.98:
            return 10.0**-digits
    return float(2e-6 * np.abs(np.quantile(np.abs(values), 0.99, method="lower")))
