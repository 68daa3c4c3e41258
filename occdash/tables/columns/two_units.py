"""A column of which a part is a power of ten times the rest, as when grams were entered for kilograms."""

from collections.abc import Iterator

import numpy as np

from occdash.arrays import Floats
from occdash.notices import Notice
from occdash.tables.columns.encoder import Encoder
from occdash.tables.table import counted

_SAMPLE_ROWS = 5000
_MOST_COLUMNS = 200
_FEWEST_VALUES = 5  # distinct ones in each part. Fewer are codes, or errors that a row's own score shows.
_APART = 5  # The parts' middles lie so many standard deviations apart, on a scale of logarithms.
_LIKE_SPREAD = 2  # Neither spreads more than so many times as widely as the other.
_OFF_A_POWER = (0.02, 0.15)  # How far their ratio may be from a power of ten, in decades: always, and at the most.


def unit_warnings(values: Floats, encoder: Encoder) -> Iterator[Notice]:
    """`values` are those of the encoder's checked columns."""
    sample = values[np.random.default_rng(0).permutation(len(values))[:_SAMPLE_ROWS], :_MOST_COLUMNS]
    for column in np.flatnonzero(encoder.is_number & ~encoder.is_date)[:_MOST_COLUMNS].tolist():
        if column >= sample.shape[1] or (found := _two_units(sample[:, column])) is None:
            continue
        boundary, power = found
        sizes = np.abs(values[:, column])
        high = np.count_nonzero(sizes > boundary)
        low = np.count_nonzero(sizes > 0) - high
        side = "larger" if high <= low else "smaller"
        name = encoder.checked[column].name
        yield Notice(
            f"In {counted(int(min(high, low)), 'row')}, “{name}” is about {10**power} times {side} than in the others. "
            "If it is in two units, convert it to one.",
            columns=[name],
            kind="units",
        )


def _two_units(cells: Floats) -> tuple[float, int] | None:
    """The size that parts the two units, and the power of ten between them."""
    logs = np.sort(np.log10(np.abs(cells[np.isfinite(cells) & (cells != 0)])))
    if len(logs) < 2 * _FEWEST_VALUES or logs[-1] - logs[0] < 1:
        return None
    # Otsu's threshold: the cut that leaves the least variance within the parts.
    below = np.arange(1, len(logs))
    cut = int(np.argmax((logs - logs.mean()).cumsum()[:-1] ** 2 / (below * (len(logs) - below)))) + 1
    low, high = logs[:cut], logs[cut:]
    if min(len(np.unique(low)), len(np.unique(high))) < _FEWEST_VALUES:
        return None
    narrow, wide = sorted([low.std(), high.std()])
    distance = high.mean() - low.mean()
    power = round(distance)
    error = 3 * wide * np.sqrt(1 / len(low) + 1 / len(high))
    is_a_power = power > 0 and abs(distance - power) <= np.clip(error, *_OFF_A_POWER)
    if not (is_a_power and distance >= _APART * wide and wide <= _LIKE_SPREAD * narrow):
        return None
    return float(10 ** ((low[-1] + high[0]) / 2)), power
