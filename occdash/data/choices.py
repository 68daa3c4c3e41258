"""What the user says about a table."""

from dataclasses import asdict, dataclass
from typing import Self

from occdash.arrays import Json


@dataclass(frozen=True)
class Choices:
    """The `label` column and its values that are `targets`; without a label, every row is a target.

    `keep` puts back columns that would be left out, and `drop` leaves out others. A `time` or `group` column is no
    feature: it keeps neighbouring or related rows in one fold.
    """

    label: str | None = None
    targets: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    time: str | None = None
    group: str | None = None

    def to_json(self) -> Json:
        return {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(self).items()}

    @classmethod
    def from_json(cls, document: Json) -> Self:
        fields: Json = {name: tuple(value) if isinstance(value, list) else value for name, value in document.items()}
        return cls(**fields)
