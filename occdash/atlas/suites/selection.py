"""The filters of `pick`, `cover` and `compare`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TypedDict, Unpack

from occdash.arrays import Json
from occdash.atlas.atlas import ORIGINS, REAL_ORIGINS, Atlas, Entry
from occdash.atlas.sources import origin_of
from occdash.atlas.suites.suite import Suite
from occdash.errors import InputError


class Filters(TypedDict, total=False):
    origin: str | Sequence[str]
    domain: str | Sequence[str]
    min_rows: int | None
    max_rows: int | None
    min_features: int | None
    max_features: int | None


@dataclass(frozen=True)
class Selection:
    """An empty list or None sets no limit. Rows are a problem's targets."""

    origin: tuple[str, ...] = ()
    domain: tuple[str, ...] = ()
    min_rows: int | None = None
    max_rows: int | None = None
    min_features: int | None = None
    max_features: int | None = None

    @classmethod
    def of(cls, **filters: Unpack[Filters]) -> "Selection":
        if unknown := filters.keys() - Filters.__annotations__:
            raise TypeError(f"There is no keyword {min(unknown)!r}.")
        given: Json = dict(filters)
        for key in given.keys() & {"origin", "domain"}:
            given[key] = (given[key],) if isinstance(given[key], str) else tuple(given[key])
        return cls(**given)

    def __str__(self) -> str:
        given = {name.replace("_", " "): value for name, value in asdict(self).items() if value not in ((), None)}
        return ", ".join(
            f"{name} {' or '.join(value) if isinstance(value, tuple) else value}" for name, value in given.items()
        )

    def entries(self, atlas: Atlas, suite: Suite | None = None) -> tuple[Entry, ...]:
        """Those of the suite, or else of the atlas, that pass. Only problems with outliers have an AUC to compare."""
        entries = (suite or atlas).entries
        _check("origin", self.origin, ["real", *ORIGINS])
        _check("domain", self.domain, sorted({entry.domain for entry in (*atlas.entries, *entries)} - {""}))
        chosen = tuple(entry for entry in entries if entry.profile.mean_auc is not None and self._admits(entry))
        if not chosen:
            where = "the suite" if suite else f"the atlas {atlas.name}"
            raise InputError(f"No problem of {where} has outliers{f' and {self}' if str(self) else ''}.")
        return chosen

    def _admits(self, entry: Entry) -> bool:
        origins = [*self.origin, *(REAL_ORIGINS if "real" in self.origin else ())]
        return (
            (not origins or origin_of(entry) in origins)
            and (not self.domain or entry.domain in self.domain)
            and _within(entry.profile.targets, self.min_rows, self.max_rows)
            and _within(entry.profile.features, self.min_features, self.max_features)
        )


def _within(count: int, least: int | None, most: int | None) -> bool:
    return (least is None or count >= least) and (most is None or count <= most)


def _check(kind: str, given: Sequence[str], known: Sequence[str]) -> None:
    if unknown := [value for value in given if value not in known]:
        raise InputError(f"There is no {kind} {unknown[0]!r}. The atlas knows: {', '.join(known) or 'none'}.")
