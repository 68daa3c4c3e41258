"""The upload's portrait, with the rows that are checked on top of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from occdash.atlas.portraits import Portrait
from occdash.web.table.checked import Checked

_MOST_SUSPECTS = 300
_MARGIN = 5  # percent


class Dot(NamedTuple):
    """`x` and `y` are in percent, from the top left. `row` is a number among the checked rows, or 0."""

    kind: str
    x: float
    y: float
    row: int


def dots_of(checked: Checked, own: bool, listed: Sequence[int] = ()) -> list[Dot]:
    """The lowest first: the portrait's sample, the rows `listed` by position, and the most suspect.

    The sample's dots stand for checked rows only where those are the upload's `own`.
    """
    about, spots = checked.about["portrait"], checked.store.array("spot")
    portrait = Portrait.from_text(about["picture"])
    positions = np.union1d(np.array(listed, dtype=int), checked.worst(_MOST_SUSPECTS))
    positions = positions[~np.isnan(checked.levels[positions])]
    marked = {
        int(checked.numbers[at]): ("suspect" if checked.flagged[at] else "listed", spots[at])
        for at in positions[np.argsort(checked.flagged[positions], kind="stable")]
    }
    sample = [
        (kind, spot, number * own)
        for kind, numbers, points in (
            ("normal", about["targets"], portrait.targets),
            ("outlier", about["outliers"], portrait.outliers),
        )
        for number, spot in zip(numbers, points, strict=True)
        if not (own and number in marked)
    ]
    return [
        Dot(kind, _percent(float(x)), _percent(1 - float(y)), number)
        for kind, (x, y), number in [*sample, *((kind, spot, number) for number, (kind, spot) in marked.items())]
    ]


def _percent(share: float) -> float:
    return round(_MARGIN + (100 - 2 * _MARGIN) * share, 1)
