"""What every benchmark returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Measurement:
    """One row of the table: `value` beside the `baseline` of the same run, or alone.

    `limit` bounds the ratio where there is a baseline, and the value where there is none.
    """

    what: str
    value: float
    unit: str
    baseline: float | None = None
    limit: float | None = None
