"""One table without labels, judged against itself."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats, Ints
from occdash.detectors.blend import Blend
from occdash.detectors.rows import TrainingSet
from occdash.errors import InputError
from occdash.limits import Limits
from occdash.method.scaling import Scaling
from occdash.method.threads import in_batches
from occdash.scoring.calibration import MAX_FITTED_ROWS, ScoreScale
from occdash.scoring.reasons import Explainer, Reason
from occdash.scoring.relations import Relations
from occdash.scoring.signs import Bounds
from occdash.scoring.verdicts import added_columns, unscored_notes
from occdash.tables.choices import Choices
from occdash.tables.columns.wild_values import find_fillers
from occdash.tables.preparation import encode_table, left_out_warnings
from occdash.tables.table import Table, counted

EXPLAINED_ROWS = 2000
SCORE_MEANING = (
    "The score is 0 for a typical row of this table, and higher for an odder one. It is a ranking: without rows that "
    "are known to be normal, there is no false-alarm rate."
)

_CLUMP = 0.1  # a group of rows smaller than this share cannot vouch for its members
_CORE = 0.8
_NEIGHBOURS = 16
_STRAINED, _STRAIN_WEIGHT = 2.0, 4.0
_NAMED_FILLERS = 5
_FENCE = 3.0  # interquartile ranges above the upper quartile
_SCALE = ScoreScale(centre=0, spread=1, lowest=-np.inf, departure=0, beyond=0)


class Survey:
    """Each row's score against the table's core: the rows that are nearest to their nearest tenth.

    Outliers hide each other, but not from a core that holds none of them. No row is its own neighbour. A label
    column is no feature, and its values are ignored. Rows are positions from 0 throughout.
    """

    def __init__(self, table: Table, choices: Choices) -> None:
        limits = Limits.from_environment()
        self.table, self.choices = table, choices
        self.columns, self.encoder, self.encoded = encode_table(table, choices, ~table.empty, limits)
        self.usable: Bools = self.encoded.usable(choices.missing)
        if (count := int(self.usable.sum())) < limits.min_targets:
            raise InputError(f"At least {limits.min_targets} rows with values are needed, and there are {count}.")

        self.sample: Ints = np.random.default_rng(0).permutation(np.flatnonzero(self.usable))[:MAX_FITTED_ROWS]
        # A value that is rare and far out is what we are looking for, however often it is repeated.
        self.scaling = Scaling(self.encoded.features[self.sample], self.encoder.categories, filler_share=_CLUMP)
        rows = self.scaling(self.encoded.features[self.sample])
        clump = max(int(_CLUMP * len(rows)), 2)
        reach = np.partition(TrainingSet(rows).squared_distances, clump, axis=1)[:, clump]
        core = np.sort(np.argsort(reach, kind="stable")[: int(_CORE * len(rows))])
        self._core, self._own = self.sample[core], np.full(len(table), -1)
        self._own[self._core] = np.arange(len(core))
        self._relations, self._left_out = Relations(self.scaling), np.ones(len(table))
        self._left_out[self.sample] = self._relations.left_out
        measured = self._measure(TrainingSet(rows[core]))
        self.scores: Floats = np.where(self.usable, measured[:, 0], np.nan)
        self.views: Floats = measured[:, 1:]

    @cached_property
    def stands_out(self) -> Bools:
        """The rows whose scores lie beyond Tukey's outer fence."""
        plain = np.sinh(self.scores)
        low, high = np.quantile(plain[self.usable], [0.25, 0.75])
        return np.asarray(plain > high + _FENCE * (high - low) + 1e-6)

    @cached_property
    def order(self) -> Ints:
        """The most suspect row first, and rows without a score last."""
        return np.argsort(-self.scores, kind="stable")

    @property
    def headline(self) -> str:
        count = int(self.stands_out.sum())
        verb = "stands" if count == 1 else "stand"
        return f"{count:,} of {counted(int(self.usable.sum()), 'row')} {verb} out from the rest. {SCORE_MEANING}"

    @property
    def warnings(self) -> tuple[str, ...]:
        warnings = [*self.table.notes, *left_out_warnings(self.columns)]
        warnings += self._filler_warnings()
        if unscored := int((~self.usable).sum()):
            warnings.append(f"{counted(unscored, 'row')} not scored, for lack of values: see score_note.")
        if np.ptp(self.scores[self.usable]) == 0:
            warnings.append("No row is odder than another, so their order means nothing.")
        return tuple(warnings)

    @cached_property
    def explainer(self) -> Explainer:
        scaling = Scaling(self.encoded.features[self._core], self.encoder.categories, filler_share=_CLUMP)
        return Explainer(self.encoder, scaling, self.table.row_numbers[self._core])

    def reasons(self, rows: Ints) -> list[Reason]:
        found = self.explainer.reasons(self.table, self.encoded, rows, self._own[rows])
        return [
            reason if odd or not reason.of_combination else Reason((), "nothing in it stands out")
            for reason, odd in zip(found, self.stands_out[rows].tolist(), strict=True)
        ]

    def similar_rows(self, rows: Ints, reasons: Mapping[int, Reason]) -> Ints:
        """The numbers of the ordinary rows most like each. `reasons` go by position in `rows`."""
        return self.explainer.similar_rows(self.table, self.encoded.take(rows), reasons, self._own[rows])

    def residuals(self, features: Floats, rows: Ints | slice) -> Floats:
        """How far each number is from what the rest of its row predicts. `features` are those `rows`, scaled."""
        residuals: Floats = self._relations.in_usual_ones(features) * self._left_out[rows, None]
        return residuals

    def added(self, scores: Floats, flagged: Bools, explained: Ints) -> pd.DataFrame:
        """The columns that go after the table's own, with a reason for the rows `explained`."""
        notes = unscored_notes(self.table, self.encoded, self.encoder, ~self.usable)
        explained = explained[self.usable[explained]]
        notes[explained] = [reason.text for reason in self.reasons(explained)]
        added = added_columns(np.full(len(scores), np.nan), scores, flagged, notes)
        return added.assign(row=self.table.row_numbers).set_axis(self.table.frame.index)

    def _filler_warnings(self) -> list[str]:
        """A repeated wild value may be a sensor's filler, or the very fault that is looked for. Only the user knows."""
        features, warnings = self.encoded.features, []
        names = np.repeat([column.name for column in self.encoder.columns], np.diff(self.encoder.starts))
        for feature, value in find_fillers(features[self.sample])[:_NAMED_FILLERS]:
            rows = counted(int(np.count_nonzero(features[:, feature] == value)), "row")
            verdict = (
                "That is taken for a filler, and counts as a blank."
                if (feature, value) in self.scaling.fillers
                else "Those rows rank high. If it only stands for a blank, say so (--missing-markers)."
            )
            warnings.append(f"“{names[feature]}” is {value:.10g} in {rows}, far from all its other values. {verdict}")
        return warnings

    def _measure(self, core: TrainingSet) -> Floats:
        """For each row, its score and then the three views of `Blend`."""
        blend, bounds = Blend(k=_NEIGHBOURS, closest=_NEIGHBOURS).fit(core), Bounds(self.scaling)

        def of(batch: slice) -> Floats:
            part = self.encoded.take(batch)
            features = self.scaling(part.features)
            distance, off_centre, tails = blend.views(core.query(features), self._own[batch])
            strain = _STRAIN_WEIGHT * (self.residuals(features, batch) - _STRAINED).max(axis=1, initial=0)
            scores = _SCALE(bounds.signs(part, -(distance + tails) / 2, strain))
            return np.column_stack([scores, distance, off_centre, tails])

        return np.concatenate(in_batches(of, len(self.table), 2**17 // max(core.features, 32) + 1))
