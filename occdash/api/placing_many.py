"""`place` for several files: each table's place, and which of them are alike."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import pandas as pd

from occdash.api.placed import Placed
from occdash.api.placing import Placing
from occdash.atlas.atlas import Atlas
from occdash.atlas.own_tables import likenesses
from occdash.atlas.placement import Placement
from occdash.detectors.plugin import Plugins
from occdash.errors import InputError
from occdash.tables.manifest import Manifest, read_manifest, table_files, table_stem
from occdash.tables.preparation import prepare
from occdash.tables.table import listed


@dataclass(frozen=True)
class Outcome:
    """What became of one file: it is `placed`, or else `refusal` says why not."""

    path: Path
    name: str
    placed: Placed | None = None
    refusal: str = ""

    @property
    def summary(self) -> str:
        """Which of the labels and targets on offer it was placed with."""
        assert self.placed
        prepared = self.placed.prepared
        if prepared.choices.label is None:
            return f"{self.name}: no label, so every row is normal."
        return f"{self.name}: the normal rows have {listed(prepared.target_names)} in “{prepared.choices.label}”."


def files_in(paths: Sequence[Path]) -> list[Path]:
    """The files as given, with a folder's tables in its place. None comes twice."""
    files = [file for path in paths for file in (table_files(path) if path.is_dir() else [path])]
    if not files:
        raise InputError(f"There is no table in {', '.join(map(str, paths))}.")
    return list(dict.fromkeys(files))


def place_files(
    files: Sequence[Path], defaults: Manifest, atlas: Atlas, plugins: Plugins | None = None, jobs: int = -1
) -> Iterator[Outcome]:
    """Place the files in order, each as its manifest says and otherwise as `defaults` do.

    The next file is read, and its fits are queued, before one is waited for. So the workers are never idle.
    """
    waiting = deque[Callable[[], Outcome]]()
    for finish in _begun(files, defaults, atlas, plugins, jobs):
        waiting.append(finish)
        if len(waiting) > 1:
            yield waiting.popleft()()
    yield from (finish() for finish in waiting)


def _begun(
    files: Sequence[Path], defaults: Manifest, atlas: Atlas, plugins: Plugins | None, jobs: int
) -> Iterator[Callable[[], Outcome]]:
    """For each file, the call that waits for its outcome."""
    taken: set[str] = set()
    for path, name in zip(files, _short_names(files), strict=True):
        try:
            manifest = read_manifest(path, defaults)
            table = manifest.read(path)
            if manifest.name and manifest.name not in taken:
                name = manifest.name
            prepared = prepare(replace(table, name=name), manifest.settled_for(table).choices)
            yield partial(_finished, path, name, Placing(prepared, atlas, plugins, jobs))
        except InputError as error:
            yield partial(Outcome, path, name, refusal=str(error))
        taken.add(name)


def _finished(path: Path, name: str, placing: Placing) -> Outcome:
    try:
        return Outcome(path, name, placing.finish())
    except InputError as error:
        return Outcome(path, name, refusal=str(error))


def likeness_frame(placements: Mapping[str, Placement], atlas: Atlas) -> pd.DataFrame:
    """A row for each table, by its name. `nearest` is the id of a problem, and `nearest_own` another table's name."""
    rows = [
        (name, like.region, like.mean_auc, like.nearest.id, like.nearest_own)
        for name, like in likenesses(placements, atlas).items()
    ]
    frame = pd.DataFrame(rows, columns=["name", "region", "mean_auc", "nearest", "nearest_own"])
    return frame.astype({"mean_auc": float}).round({"mean_auc": 6})


def _short_names(files: Sequence[Path]) -> list[str]:
    """Each file's name without its format or, where another has the same, its whole path."""
    stems = [table_stem(path) for path in files]
    return [stem if stems.count(stem) == 1 else str(path) for stem, path in zip(stems, files, strict=True)]
