"""What every benchmark returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Measurement:
    """One row of the table: `value` beside the `baseline` of the same run, or alone."""

    what: str
    value: float
    unit: str
    baseline: float | None = None
