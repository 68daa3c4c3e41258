"""From p-values to flags, at a false-alarm rate or a false-discovery rate."""

import math

import numpy as np

from occdash.arrays import Floats
from occdash.errors import InputError

DEFAULT_FALSE_ALARM = 0.05


def check_false_alarm(false_alarm: float, name: str = "false-alarm") -> None:
    if not 0 < false_alarm < 1:
        raise InputError(f"The {name} rate must lie between 0 and 1, such as 0.05 for 5%. It is {false_alarm:g}.")


def discovery_threshold(p_values: Floats, false_discovery: float) -> float:
    """The highest p-value that Benjamini and Hochberg's procedure flags, or 0."""
    ordered = np.sort(p_values[~np.isnan(p_values)])
    return float(
        ordered.max(where=ordered * len(ordered) <= false_discovery * np.arange(1, len(ordered) + 1), initial=0)
    )


def too_few_for_rate(normal_rows: int, false_alarm: float) -> list[str]:
    if 1 / (normal_rows + 1) <= false_alarm:
        return []
    return [
        f"There are too few normal rows for a false-alarm rate of {false_alarm:g}, so only gross rows are "
        f"flagged. That rate needs {math.ceil(1 / false_alarm) - 1:,}, and the {normal_rows:,} here allow "
        f"1 in {normal_rows + 1:,}."
    ]


def too_few_for_discovery(normal_rows: int, rows: int, false_discovery: float) -> list[str]:
    """Only a gross row has a p-value below 1 / (normal rows + 1), so other flags come only in numbers."""
    if (fewest := math.ceil(rows / (false_discovery * (normal_rows + 1)))) <= 1:
        return []
    limit = f"unless at least {fewest:,} stand out together" if fewest <= rows else "however many stand out together"
    return [
        f"With {normal_rows:,} normal rows, a false-discovery rate of {false_discovery:g} can flag only gross ones of "
        f"these {rows:,} rows, {limit}. That is too few normal rows for a lone outlier, which needs "
        f"{math.ceil(rows / false_discovery) - 1:,}."
    ]


def beyond_chance(flagged: int, rows: int, normal_rows: int, false_alarm: float) -> bool:
    """Whether so many flags are far more than false alarms, whose true rate is itself known only from a sample."""
    spread = math.sqrt(rows * false_alarm * (1 - false_alarm) * (1 + rows / normal_rows))
    return flagged >= max(2 * rows * false_alarm, rows * false_alarm + 4 * spread, 5)
