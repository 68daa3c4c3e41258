"""A plugin's result as the map shows it. It is small enough to travel in a link, so no server has to store it."""

import json
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping
from dataclasses import dataclass

from occdash.atlas.atlas import Atlas

# A lead is coloured by the band that it falls in, from far behind to far ahead.
LEAD_STEPS = (-0.05, -0.01, 0.01, 0.05)
LEAD_COLOURS = ("#8e1b8c", "#d49ad8", "#a3acba", "#7ccb8a", "#12773f")

_STEPS_PER_AUC = 1000
_MOST_BYTES = 1_000_000  # of a link's result once it is unpacked


@dataclass(frozen=True)
class Leads:
    """By problem id, the AUC of a `plugin` less that of its `rival`. A failure counts as 0.5."""

    plugin: str
    rival: str
    by_id: Mapping[str, float]

    def to_text(self, atlas: Atlas) -> str:
        """To three decimals. The atlas's own problems are known by their order, and any others by their ids."""
        steps = {key: round(lead * _STEPS_PER_AUC) for key, lead in self.by_id.items()}
        own = [steps.pop(key, None) for key in atlas.by_id]
        document = json.dumps([_problems_of(atlas), self.plugin, self.rival, own, steps], separators=(",", ":"))
        return urlsafe_b64encode(zlib.compress(document.encode(), 9)).decode().rstrip("=")

    @classmethod
    def from_text(cls, text: str, atlas: Atlas) -> "Leads":
        """Raises ValueError if the text is damaged, or is of another atlas."""
        try:
            document = zlib.decompressobj().decompress(urlsafe_b64decode(text + "=="), _MOST_BYTES)
            problems, plugin, rival, own, others = json.loads(document)
            steps = dict(zip(atlas.by_id, own, strict=True)) | others
            by_id = {key: int(step) / _STEPS_PER_AUC for key, step in steps.items() if step is not None}
        except (zlib.error, TypeError, OverflowError, RecursionError) as error:
            raise ValueError(text) from error
        if problems != _problems_of(atlas) or not isinstance(plugin, str) or rival not in atlas.detectors:
            raise ValueError(text)
        return cls(plugin, rival, by_id)


def _problems_of(atlas: Atlas) -> int:
    """A checksum of the ids in their order, which a rebuild of the same problems keeps."""
    return zlib.crc32(",".join(atlas.by_id).encode())
