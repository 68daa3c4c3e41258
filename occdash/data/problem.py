"""A one-class problem."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from occdash.arrays import Floats


@dataclass(frozen=True, eq=False)
class Problem:
    """Target rows (targets, features) and outlier rows (outliers, features), all finite. There may be no outliers."""

    targets: Floats
    outliers: Floats
    name: str = ""

    @property
    def features(self) -> int:
        return int(self.targets.shape[1])

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the numbers alone, whatever file or name they came under."""
        digest = hashlib.sha256(repr((self.targets.shape, self.outliers.shape)).encode())
        for rows in (self.targets, self.outliers):
            digest.update(rows.astype("<f8", copy=False).tobytes())
        return digest.hexdigest()
