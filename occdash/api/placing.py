"""`place`: where a table lands, and which detector to use."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Unpack

from occdash.api.inputs import Columns, to_prepared
from occdash.arrays import Json
from occdash.atlas import placement as placing
from occdash.atlas.atlas import Atlas, Neighbour
from occdash.atlas.files import DEFAULT_ATLAS, load_atlas
from occdash.atlas.placement import Placement, Progress
from occdash.data.preparation import Prepared
from occdash.detectors.plugin import Plugins


@dataclass(frozen=True, eq=False, repr=False)
class Placed:
    placement: Placement


def place(data: Any, *, atlas: str | Path | Atlas = DEFAULT_ATLAS, **columns: Unpack[Columns]) -> Placed:
    return Placed(placing.place(to_prepared(data, **columns).problem, load_atlas(atlas)))
