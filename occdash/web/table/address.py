"""What the page shows, as its address says it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Self
from urllib.parse import urlencode

TABS = {"overview": "Overview", "rows": "Rows", "time": "Time", "review": "Review", "take": "Take it away"}


@dataclass(frozen=True)
class Address:
    """`rows` names which rows are checked, and `model` by what. Empty and zero values stand for the defaults.

    `rate` is the model's false-alarm rate, and `top` the share to flag where a table's rows are set against each other.
    `healthy` is the stretch of a log to learn from, as the numbers of its first and last row: "1-400".
    The rest is the grid's: `sort` is a column's position, "row" or "score", with a minus for falling order. `odd` is a
    column's position, and `row`, `page` and `episode` are numbers from 1. Without a `page`, it is that of the `row`.
    """

    atlas: str = ""
    tab: str = ""
    rows: str = ""
    model: str = ""
    rate: float = 0.0
    top: float = 0.0
    healthy: str = ""
    show: str = ""
    find: str = ""
    odd: int = -1
    episode: int = 0
    sort: str = "-score"
    page: int = 0
    row: int = 0

    @classmethod
    def read(cls, query: Mapping[str, str]) -> Self:
        """A value that makes no sense is passed over."""
        given: dict[str, Any] = {}
        for field in fields(cls):
            with suppress(KeyError, ValueError):
                given[field.name] = type(getattr(cls, field.name))(query[field.name])
        address = cls(**given)
        return address if address.tab in TABS else replace(address, tab="")

    def to(self, **changes: Any) -> str:
        """The query of this address after some changes."""
        changed, defaults = asdict(replace(self, **changes)), asdict(Address())
        return "?" + urlencode({key: value for key, value in changed.items() if value != defaults[key]})

    def at(self, tab: str, **changes: Any) -> str:
        """As `to`, for another tab, and without the grid's filters."""
        return Address(self.atlas, tab, self.rows, self.model, self.rate, self.top, self.healthy).to(**changes)
