"""Which of an atlas's problems a comparison uses."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from occdash.atlas.atlas import ORIGINS, REAL_ORIGINS, Atlas, Entry
from occdash.atlas.sources import origin_of
from occdash.errors import InputError


@dataclass(frozen=True)
class Selection:
    """An empty list or None sets no limit. Rows are a problem's targets."""

    origin: tuple[str, ...] = ()
    domain: tuple[str, ...] = ()
    min_rows: int | None = None
    max_rows: int | None = None
    min_features: int | None = None
    max_features: int | None = None

    def __str__(self) -> str:
        given = {name.replace("_", " "): value for name, value in asdict(self).items() if value not in ((), None)}
        return ", ".join(
            f"{name} {' or '.join(value) if isinstance(value, tuple) else value}" for name, value in given.items()
        )

    def entries(self, atlas: Atlas) -> tuple[Entry, ...]:
        """Only problems with outliers have an AUC to compare."""
        _check("origin", self.origin, ["real", *ORIGINS])
        _check("domain", self.domain, sorted({entry.domain for entry in atlas.entries} - {""}))
        chosen = tuple(entry for entry in atlas.entries if entry.profile.mean_auc is not None and self._admits(entry))
        if not chosen:
            raise InputError(f"No problem of the atlas {atlas.name} has outliers{f' and {self}' if str(self) else ''}.")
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
