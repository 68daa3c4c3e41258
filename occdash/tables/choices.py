"""What the user says about a table."""

from dataclasses import asdict, dataclass
from typing import Self

from occdash.arrays import Json
from occdash.errors import InputError


@dataclass(frozen=True)
class Choices:
    """The `label` column and its values that are `targets`; without a label, every row is a target.

    `keep` puts back columns that would be left out, and `drop` leaves out others. A `time` or `group` column is no
    feature: it keeps neighbouring or related rows in one fold. With `missing` at "drop", rows with a blank are neither
    learnt from nor scored, as in the paper; otherwise they are kept. `log` says whether a row is also judged by
    those before it; None leaves that to what the rows show.
    """

    label: str | None = None
    targets: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    time: str | None = None
    group: str | None = None
    missing: str | None = None
    log: bool | None = None

    def __post_init__(self) -> None:
        if self.missing not in (None, "keep", "drop"):
            raise InputError(f"Rows with blanks can be kept or dropped: give keep or drop, not {self.missing!r}.")

    def to_json(self) -> Json:
        given = {
            name: value for name, value in asdict(self).items() if name not in ("missing", "log") or value is not None
        }
        return {name: list(value) if isinstance(value, tuple) else value for name, value in given.items()}

    @classmethod
    def from_json(cls, document: Json) -> Self:
        fields: Json = {name: tuple(value) if isinstance(value, list) else value for name, value in document.items()}
        return cls(**fields)
