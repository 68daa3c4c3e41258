"""Each number as a sum of a few others, and as a product of their powers, fitted so that faulty rows have no say."""

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.checks.base import Reference
from occdash.checks.rows import Rows
from occdash.checks.tails import quantiles

_MOST_COLUMNS, _MOST_LEVELS, _MOST_TERMS = 150, 100, 24
_FEWEST_ROWS, _MOST_ROWS = 24, 2000
_ROUNDS = 3
_FAR = 5.0  # times the residual that four rows in five stay within
_EXACT = 1e-12


class Regression:
    """The terms of its `design` are the numbers, the logarithms of the `positive` ones, and a 0 or 1 for each word.

    Each number and each logarithm is a target, with a column of `weights` that turns terms into its residual. The last
    weight is a constant. `columns` has the table's column for each term.
    """

    def __init__(self, reference: Reference) -> None:
        self.sample = sample = reference.sample.take(slice(_MOST_ROWS))
        numbers = np.flatnonzero(sample.encoder.is_number & ~sample.encoder.is_date)
        low, high = quantiles(sample.values[:, numbers], (0.05, 0.95))
        self.numbers: Ints = numbers[high > low][: _MOST_COLUMNS if len(sample) >= _FEWEST_ROWS else 0]
        levels = [(c, word) for c, words in reference.levels if not sample.encoder.is_id[c] for word in words]
        levels = levels[:_MOST_LEVELS]
        self._level_columns, self._level_words = np.array(levels, dtype=int).reshape(-1, 2).T
        values = sample.values[:, self.numbers]
        self.positive: Ints = np.flatnonzero((values <= 0).mean(axis=0) < 0.01)
        self._least = quantiles(np.where(values > 0, values, np.nan)[:, self.positive], (0,))[0] / 1000
        # A count of 0 is but one step from 1.
        fractions = np.count_nonzero(np.floor(values) < values, axis=0)[self.positive]
        self._least[(fractions == 0) & (self._least < 0.01)] = 0.5
        self.columns: Ints = np.concatenate([self.numbers, self.numbers[self.positive], self._level_columns])

        design, self.targets = self.design(sample), len(self.numbers) + len(self.positive)
        self.weights = np.eye(len(self.columns) + 1, self.targets)
        for scale in np.split(np.arange(self.targets), [len(self.numbers)]):
            if len(scale) > 1:
                used = np.append(scale, self.targets + np.arange(len(levels)))
                self.weights[np.append(used, -1)[:, None], scale] = _fit(design[:, used], len(scale))

    def design(self, rows: Rows) -> Floats:
        numbers, words = rows.values[:, self.numbers].clip(-1e150, 1e150), rows.values[:, self._level_columns]
        logs = np.log(np.maximum(numbers[:, self.positive], self._least))
        return np.hstack([numbers, logs, np.where(np.isnan(words), np.nan, words == self._level_words)])

    def terms(self, target: int) -> Ints:
        terms: Ints = np.flatnonzero(self.weights[:-1, target])
        return np.asarray(terms[terms != target])


def residuals(design: Floats, weights: Floats) -> Floats:
    """NaN where a term is blank."""
    if not (blank := np.isnan(design)).any():
        return np.asarray(design @ weights[:-1] + weights[-1])
    found = np.where(blank, 0, design) @ weights[:-1] + weights[-1]
    return np.where(blank.astype(np.float32) @ (weights[:-1] != 0) > 0, np.nan, found)


def _fit(design: Floats, targets: int) -> Floats:
    low, centre, high = quantiles(design, (0.05, 0.5, 0.95))
    unit = np.where(high > low, high - low, 1.0)
    scaled = ((design - centre) / unit).clip(-1e9, 1e9)
    blank, scaled = np.isnan(scaled), np.column_stack([np.nan_to_num(scaled), np.ones(len(design))])
    whole = ~blank.any(axis=1)
    whole = whole if whole.mean() > 0.5 else np.ones(len(design), dtype=bool)
    kept = whole & _least_extreme(np.abs(scaled[:, :targets]) - 2)
    for _ in range(_ROUNDS):
        weights = _forward_selection(scaled[kept], targets)
        errors = np.abs(scaled @ weights)
        usual = quantiles(errors[whole], (0.8,)) + 1e-7
        before, kept = kept, whole & _least_extreme(errors / usual - _FAR, 0.15)
        if (before == kept).all():
            break
    weights[:-1] /= unit[:, None]
    weights[-1] -= np.nan_to_num(centre) @ weights[:-1]
    weights *= unit[:targets]
    return weights


def _least_extreme(excess: Floats, most: float = 0.05) -> Bools:
    """The rows with no excess above 0, or all but the worst `most` of the rows."""
    worst = excess.max(axis=1)
    return np.asarray(worst <= max(0, np.quantile(worst, 1 - most)))


def _forward_selection(scaled: Floats, targets: int) -> Floats:
    """Terms join while they explain more than chance would, and those that turn out idle leave again."""
    count, mean = len(scaled), scaled[:, :-1].mean(axis=0)
    centred = scaled[:, :-1] - mean
    covariance = centred.T @ centred / count
    variances, lines = covariance.diagonal(), np.arange(targets)
    worthwhile = (2 * np.log(len(mean) + 1) + 6) / count
    # For each target, what is left of every column once its chosen terms are taken out.
    left, with_target, bases = np.tile(variances, (targets, 1)), covariance[:targets].copy(), list[Floats]()
    chosen, growing = np.zeros(left.shape, dtype=bool), variances[:targets] > 0
    for _ in range(min(_MOST_TERMS, count // 8)):
        gains = np.where(left > 1e-9 * variances + 1e-300, with_target**2 / left.clip(1e-300), 0)
        gains[lines, lines] = 0
        best, unexplained = gains.argmax(axis=1), left[lines, lines]
        growing &= (gains[lines, best] > worthwhile * unexplained) & (unexplained > _EXACT * variances[:targets])
        if not growing.any():
            break
        chosen[lines, best] |= growing
        base = covariance[best] - sum(earlier * earlier[lines, best, None] for earlier in bases)
        bases.append(base := base * (growing / np.sqrt(left[lines, best].clip(1e-300)))[:, None])
        left, with_target = left - base**2, with_target - base * base[lines, lines, None]

    weights = np.eye(len(mean) + 1, targets)
    for target in np.flatnonzero(chosen.any(axis=1)).tolist():
        terms = np.flatnonzero(chosen[target])
        while len(terms):
            inverse = np.linalg.pinv(covariance[terms[:, None], terms], hermitian=True)
            slopes = inverse @ covariance[terms, target]
            unexplained = max(variances[target] - slopes @ covariance[terms, target], _EXACT * variances[target])
            if (losses := slopes**2 / inverse.diagonal()).min() > worthwhile * unexplained:
                weights[terms, target] = -slopes
                break
            terms = np.delete(terms, losses.argmin())
    weights[-1] = -mean @ weights[:-1]
    return weights
