"""What a model says of one chunk of rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats
from occdash.scoring.reasons import Reason
from occdash.tables.cells import Cells
from occdash.tables.columns.encoder import Encoded, Encoder
from occdash.tables.reading import Chunk
from occdash.tables.table import Table


@dataclass(frozen=True, eq=False)
class ChunkVerdicts:
    """P-values and scores are NaN for a row that is not scored, and its note says why. `reasons` go by position."""

    chunk: Chunk
    encoded: Encoded
    p_values: Floats
    scores: Floats
    flagged: Bools
    notes: Cells
    reasons: dict[int, Reason]

    @property
    def added(self) -> pd.DataFrame:
        return added_columns(self.p_values, self.scores, self.flagged, self.notes).set_axis(
            self.chunk.table.frame.index
        )


def added_columns(p_values: Floats, scores: Floats, flagged: Bools, notes: Cells) -> pd.DataFrame:
    """The columns that scoring puts after a table's own."""
    flags = pd.arrays.IntegerArray(flagged.astype(np.int64), mask=np.isnan(scores))
    return pd.DataFrame({"p_value": p_values, "outlier": flags, "score_note": notes, "score": scores})


def unscored_notes(table: Table, encoded: Encoded, encoder: Encoder, unscored: Bools) -> Cells:
    """Why each of those rows is not scored, and nothing for the others."""
    notes = np.full(len(table), "", dtype=object)
    if unscored.any():
        names = np.array([column.name for column in encoder.columns], dtype=object)
        gaps = ~np.isfinite(encoded.features[unscored][:, encoder.starts[:-1]])
        notes[unscored] = [f"not scored: no usable value in {', '.join(names[row][:3])}" for row in gaps]
        notes[table.empty] = "not scored: the row is empty"
    return notes


def with_added(rows: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([rows.rename(columns={name: f"{name} (original)" for name in added.columns}), added], axis=1)
