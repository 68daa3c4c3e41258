"""From a problem's columns to the features that detectors see. A model and each fold of a profile fit one of these."""

from functools import cached_property
from typing import Literal

import numpy as np

from occdash.arrays import Bools, Floats, Ints
from occdash.detectors.rows import column_blocks
from occdash.method.expectation import Expectation
from occdash.method.standardiser import Standardiser, on_grid
from occdash.tables.columns.wild_values import find_missing_codes, find_wild, without_missing_codes

# As stored, as the paper has it; in standard deviations; or the same with all that untidy tables call for.
ScalingRule = Literal["none", "standard", "robust"]

COMMON_BLANKS = 0.02  # from this share on, whether a column is blank is a feature

_CATEGORY_STEP = 1.5  # the size of a 0/1 feature, however rare its value
_SOFT = 3.0  # beyond so many standard deviations, a distance grows as its logarithm
_LARGEST = 1e30


class Scaling:
    """Fitted on normal `rows` (rows, features), and then called on any rows. `training` is the result for `rows`.

    Under the robust rule, missing-value codes are blanks, wild values have no say in the scale or the training rows,
    and a blank becomes the value that the rest of its row leads one to expect. Features that mark blanks come after
    the others. A value is a missing-value code only in `missing_code_share` of the rows or more.
    """

    def __init__(
        self, rows: Floats, categories: Ints | None = None, rule: ScalingRule = "robust", missing_code_share: float = 0
    ) -> None:
        self.rule = rule
        self.categories = np.full(rows.shape[1], -1) if categories is None else categories
        self.is_number: Bools = self.categories < 0
        self.missing_codes = _missing_codes(rows, missing_code_share) if rule == "robust" else []
        rows = without_missing_codes(rows, self.missing_codes)
        blank = np.isnan(rows)
        self.ordinary = _without_wild(rows, self.is_number) if rule == "robust" else rows
        self.standardiser = Standardiser.fit(self.ordinary)
        # A category is blank in all its features at once, so its first speaks for it.
        self.leads_column: Bools = self.is_number | (np.diff(self.categories, prepend=-1) != 0)
        self.often_blank: Bools = blank.sum(axis=0) >= max(COMMON_BLANKS * len(rows), 2)
        self._unfilled = self._features(self.ordinary, blank)

    def __call__(self, rows: Floats) -> Floats:
        return self.filled(self.unfilled(rows))

    @cached_property
    def training(self) -> Floats:
        return self.filled(self._unfilled)

    @cached_property
    def expectation(self) -> Expectation:
        return Expectation(np.nan_to_num(self._unfilled))

    def unfilled(self, rows: Floats) -> Floats:
        """The features, with NaN for a blank."""
        rows = without_missing_codes(rows, self.missing_codes)
        return self._features(rows, np.isnan(rows))

    def blanks(self, rows: Floats) -> Bools:
        blank: Bools = np.isnan(without_missing_codes(rows, self.missing_codes))
        return blank

    def filled(self, features: Floats) -> Floats:
        if not (incomplete := np.isnan(features).any(axis=1)).any():
            return features
        features = features.copy()
        features[incomplete] = on_grid(self.expectation.fill(features[incomplete]))
        return features

    def value(self, feature: Ints, scaled: Floats) -> Floats:
        """The numbers that the robust rule turns into `scaled`."""
        unsoftened = _SOFT * np.sinh((scaled / _SOFT).clip(-100, 100))
        values: Floats = self.standardiser.mean[feature] + self.standardiser.scale[feature] * unsoftened
        return values

    def _features(self, rows: Floats, blank: Bools) -> Floats:
        if self.rule == "none":
            return np.where(blank, np.nan_to_num(self.standardiser.mean), rows).clip(-_LARGEST, _LARGEST)
        features = self.standardiser(rows)
        if self.rule == "standard":
            return features
        features /= _SOFT
        np.arcsinh(features, out=features)
        features *= _SOFT
        if not self.is_number.all():
            share = np.nan_to_num(self.standardiser.mean[~self.is_number])
            features[:, ~self.is_number] = _CATEGORY_STEP * (rows[:, ~self.is_number] - share)
        if (marked := self.often_blank & self.leads_column).any():
            features = np.hstack([features, _CATEGORY_STEP * blank[:, marked]])
        return on_grid(features)


def _missing_codes(rows: Floats, least_share: float) -> list[tuple[int, float]]:
    blocks = column_blocks(rows)
    return [(some.start + at, value) for some in blocks for at, value in find_missing_codes(rows[:, some], least_share)]


def _without_wild(rows: Floats, is_number: Bools) -> Floats:
    """With NaN in their place."""
    wild = np.hstack([find_wild(rows[:, some]) for some in column_blocks(rows)]) & is_number
    return np.where(wild, np.nan, rows) if wild.any() else rows
