"""Each number of a row as a sum of a few others, and as a product of their powers."""

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import tuning
from occdash.checks.reference import Reference
from occdash.checks.rows import Rows
from occdash.checks.statistics.quantiles import SQUARABLE, quantiles
from occdash.checks.statistics.regression import fit_each


class Predictions:
    """The regressions that `Formula` and `Relation` share.

    The terms of their `design` are the columns `numbers`, the logarithms of the `positive` ones among those, and a 0
    or 1 for each common category. `columns` has the table's column for each term. The numbers and the logarithms are
    the `targets`, and each has a column of `weights` as `fit_each` gives them.
    """

    def __init__(self, reference: Reference) -> None:
        self.sample = sample = reference.sample.take(slice(tuning.REGRESSION_ROWS))
        numbers = np.flatnonzero(sample.encoder.is_number & ~sample.encoder.is_date)
        low, high = quantiles(sample.values[:, numbers], tuning.USUAL)
        most = tuning.MOST_COLUMNS if len(sample) >= tuning.FEWEST_FOR_A_RULE else 0
        self.numbers: Ints = numbers[high > low][:most]

        values = sample.values[:, self.numbers]
        self.positive: Ints = np.flatnonzero((values <= 0).mean(axis=0) < tuning.MOST_NOT_POSITIVE)
        self._floors = _floors(values[:, self.positive])
        categories = [
            (column, category)
            for column, common in reference.groupings.items()
            if not sample.encoder.is_id[column]
            for category in common
        ][: tuning.MOST_COLUMNS]
        self._category_columns, self._categories = np.array(categories, dtype=int).reshape(-1, 2).T
        self.columns: Ints = np.concatenate([self.numbers, self.numbers[self.positive], self._category_columns])

        design = self.design(sample)
        self.targets = len(self.numbers) + len(self.positive)
        self.weights = np.eye(len(self.columns) + 1, self.targets)
        # Numbers are fitted on numbers, and logarithms on logarithms.
        for targets in np.split(np.arange(self.targets), [len(self.numbers)]):
            if len(targets) > 1:
                terms = np.append(targets, self.targets + np.arange(len(categories)))
                self.weights[np.append(terms, -1)[:, None], targets] = fit_each(design[:, terms], len(targets))

    def design(self, rows: Rows) -> Floats:
        numbers = rows.values[:, self.numbers].clip(-SQUARABLE, SQUARABLE)
        logarithms = np.log(np.maximum(numbers[:, self.positive], self._floors))
        categories = rows.values[:, self._category_columns]
        indicators = np.where(np.isnan(categories), np.nan, categories == self._categories)
        return np.hstack([numbers, logarithms, indicators])

    def is_logarithm(self, target: int) -> bool:
        return target >= len(self.numbers)

    def predictors(self, target: int) -> tuple[int, ...]:
        """The table's columns from which a target is predicted."""
        terms = np.flatnonzero(self.weights[:-1, target])
        return tuple(dict.fromkeys(self.columns[terms[terms != target]].tolist()))


def _floors(values: Floats) -> Floats:
    """What stands for 0 under a logarithm: far less than the least value, but a count of 0 is only one step from 1."""
    least = quantiles(np.where(values > 0, values, np.nan), (0,))[0]
    are_counts = ~(np.floor(values) < values).any(axis=0) & (least < tuning.SMALL_COUNT)
    return np.where(are_counts, 0.5, least * tuning.LOGARITHM_FLOOR)
