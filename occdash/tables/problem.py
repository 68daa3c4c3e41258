"""A one-class problem."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from occdash.arrays import Bools, Floats, Ints

_HASHED_CELLS = 2**20  # at a time, since each part is copied twice


@dataclass(frozen=True, eq=False)
class Problem:
    """Target rows (targets, features) and outlier rows (outliers, features), NaN for a blank. Outliers may be lacking.

    `categories` has, for each 0/1 feature of a category, a number that the category's features share, and -1 for any
    other feature. It is None where there is no category.
    """

    targets: Floats
    outliers: Floats
    name: str = ""
    categories: Ints | None = None

    @property
    def features(self) -> int:
        return int(self.targets.shape[1])

    @property
    def is_number(self) -> Bools:
        return np.ones(self.features, dtype=bool) if self.categories is None else self.categories < 0

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the numbers alone, whatever file or name they came under."""
        digest = hashlib.sha256(repr((self.targets.shape, self.outliers.shape)).encode())
        for rows in (self.targets, self.outliers):
            for some in np.array_split(rows, rows.size // _HASHED_CELLS + 1):
                digest.update(np.where(np.isnan(some), np.nan, some).astype("<f8", copy=False).tobytes())
        if self.categories is not None and not self.is_number.all():
            digest.update(np.unique(self.categories, return_inverse=True)[1].astype("<i8").tobytes())
            digest.update(self.is_number.tobytes())
        return digest.hexdigest()
