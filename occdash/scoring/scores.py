"""Scored rows, as Python gets them."""

from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd

from occdash.arrays import Bools, Floats
from occdash.scoring.episodes.episode import Episode


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """A verdict for each row of a table, in the table's order.

    Attributes
    ----------
    detector : the name of the model.
    false_alarm : the p-value up to which rows are flagged; NaN from `find` and `Review`, which give no p-values.
    frame : the rows, with the columns `p_value`, `outlier`, `score_note` (the reason) and `score` after them.
    warnings : what to know about the table and the batch.
    episodes : in a log, the stretches in which rows are flagged far more often than by chance.
    headline : the result in a sentence or two.
    rules : what was found to hold in nearly every normal row, such as a sum.

    Example
    -------
    >>> scores = occdash.score("normal.csv", "new.csv")
    >>> scores.frame[scores.flagged].sort_values("score", ascending=False)
    """

    detector: str
    false_alarm: float
    frame: pd.DataFrame
    warnings: tuple[str, ...]
    episodes: tuple[Episode, ...] = ()
    headline: str = ""
    rules: tuple[str, ...] = ()

    @property
    def p_values(self) -> Floats:
        """The share of normal rows that look at least as odd; NaN where there is none."""
        return np.asarray(self.frame["p_value"], dtype=float)

    @property
    def scores(self) -> Floats:
        """Higher is more suspect. It orders rows whose p-values tie, and is NaN for a row that is not scored."""
        return np.asarray(self.frame["score"], dtype=float)

    @property
    def flagged(self) -> Bools:
        return np.asarray(self.frame["outlier"].fillna(0) == 1, dtype=bool)

    def __repr__(self) -> str:
        return "\n".join([self.headline, *map(str, self.episodes), *(f"Warning: {text}" for text in self.warnings)])

    def _repr_html_(self) -> str:
        worst = self.frame.iloc[np.argsort(-self.scores, kind="stable")[:5]]
        with pd.option_context("display.max_colwidth", None):
            rows = worst[["score", "p_value", "score_note"]].dropna(axis=1, how="all").to_html()
        return f"{as_paragraphs(repr(self))}<p>The most suspect rows:</p>{rows}"


def as_paragraphs(text: str) -> str:
    """For a notebook. Users' text stays text."""
    return "".join(f"<p>{escape(line)}</p>" for line in text.splitlines() if line)
