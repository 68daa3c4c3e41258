"""One episode, as people are told of it."""

from dataclasses import dataclass

from occdash.tables.table import listed


@dataclass(frozen=True)
class Episode:
    """From `start` to `end`, as the file writes them, `rows` of a `series` were flagged, mostly for its `columns`.

    `reason` is that of the `worst_row`. An episode is `lasting` if it is long, and the series ends within it.
    """

    start: str
    end: str
    rows: int
    first_row: int
    last_row: int
    worst_row: int
    reason: str
    series: str = ""
    columns: tuple[str, ...] = ()
    lasting: bool = False

    def __str__(self) -> str:
        where = f"{self.series}, " * bool(self.series)
        columns = f", for {listed(self.columns)}" * bool(self.columns)
        advice = " It has not ended: if this is the new normal, fit the model again." * self.lasting
        return (
            f"{where}{self.start} to {self.end}: {self.rows:,} rows flagged{columns}. "
            f"The worst is row {self.worst_row}: {self.reason}.{advice}"
        )
