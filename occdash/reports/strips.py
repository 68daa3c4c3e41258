"""One chart over time, as the page and the report both draw it: SVG paths in a box that is stretched to fit."""

from dataclasses import dataclass

WIDTH = 2000
HEIGHT = 400
BOX = f"0 0 {WIDTH} {HEIGHT}"


@dataclass(frozen=True)
class Strip:
    """One column of one `series`, or the scores of all.

    A log's rows are a `line` before the band that was `expected`. Other rows are `passed` dots. `top` and `bottom`
    label the axis.
    """

    title: str
    series: str | None
    expected: str
    line: str
    passed: str
    flagged: str
    top: str
    bottom: str
