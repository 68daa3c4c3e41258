"""`place`: where a table lands, and which detector to use."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from occdash.advice.results import Advice
from occdash.api.placed import Placed
from occdash.arrays import Json
from occdash.atlas.atlas import Atlas
from occdash.atlas.files import DEFAULT_ATLAS, load_atlas
from occdash.atlas.placement import FoldProgress, Placement, follow, locate
from occdash.atlas.profile import Profile
from occdash.atlas.profiling import Validation
from occdash.detectors.plugin import Plugins
from occdash.method.threads import without_threads
from occdash.method.validation import HeldOut
from occdash.scoring.inputs import ColumnOptions, TableLike, to_prepared
from occdash.store.cache import remembered
from occdash.tables.preparation import Prepared

if TYPE_CHECKING:
    from occdash.advice.advising import Groundwork


def place(
    data: TableLike | Prepared,
    *,
    atlas: str | Path | Atlas = DEFAULT_ATLAS,
    plugins: Plugins | None = None,
    jobs: int = -1,
    on_progress: Callable[[FoldProgress], None] | None = None,
    **columns: Unpack[ColumnOptions],
) -> Placed:
    """Profile a table, place it on an atlas, and advise a detector.

    Parameters
    ----------
    data : a file's path, a DataFrame or an array (rows, columns). A table seen before answers from the cache.
    atlas : "wide", "paper", the folder of an atlas, or an `Atlas`.
    plugins : the atlas's added detectors, by name.
    jobs : the number of worker processes; -1 is one for each core.
    on_progress : called as folds finish.
    **columns : `label`, `target` and the other roles of the table's columns, as in `fit`.

    Example
    -------
    >>> print(occdash.place("pump.csv", label="state", target="ok"))
    """
    loaded = load_atlas(atlas)
    return Placing(to_prepared(data, loaded.protocol.missing, **columns), loaded, plugins, jobs).finish(on_progress)


class Placing:
    """A table whose detectors the workers have begun to fit. This process is free for other work until `finish`."""

    def __init__(self, prepared: Prepared, atlas: Atlas, plugins: Plugins | None, jobs: int) -> None:
        self._prepared = to_prepared(prepared, atlas.protocol.missing)
        self._atlas = atlas
        self._plugins = plugins
        self._jobs = jobs
        self._groundwork: Groundwork | None = None
        self._validation = Validation.look_up(self._prepared.problem, atlas.protocol, plugins=plugins).start(jobs)

    def begin_advice(self) -> None:
        """Use the wait for the workers. If they have nothing to fit, the advice is likely in the cache too."""
        if self._validation.missing:
            from occdash.advice.advising import Groundwork

            with without_threads():
                self._groundwork = Groundwork(self._prepared, self._atlas)

    def finish(self, on_progress: Callable[[FoldProgress], None] | None = None) -> Placed:
        held = follow(self._validation, self._atlas, on_progress)
        placement = _cached_placement(Profile.of(self._prepared.problem, held), self._atlas)
        advise = partial(
            _cached_advice,
            self._prepared,
            self._atlas,
            held,
            placement.profile,
            self._groundwork,
            self._plugins,
            self._jobs,
        )
        return Placed(self._prepared, self._atlas, placement, advise)


def _cached_placement(profile: Profile, atlas: Atlas) -> Placement:
    key = (profile.to_json(), atlas.name, atlas.fingerprint, atlas.warnings)
    return Placement.from_json(remembered(lambda: locate(profile, atlas).to_json(), "placement", *key))


def _cached_advice(
    prepared: Prepared,
    atlas: Atlas,
    held: HeldOut,
    profile: Profile,
    groundwork: "Groundwork | None",
    plugins: Plugins | None,
    jobs: int,
) -> Advice:
    def compute() -> Json:
        from occdash.advice.advising import advise  # The checks and SciPy take longer to import than the cache to read.

        return advise(prepared, atlas, held, groundwork, plugins=plugins, jobs=jobs).to_json()

    # The profile stands for the plugins' code, and the extras hold the evidence that the advice quotes.
    table = (prepared.table.fingerprint, prepared.choices.to_json(), profile.to_json())
    return Advice.from_json(remembered(compute, "advice", *table, atlas.name, atlas.fingerprint, atlas.extras))
