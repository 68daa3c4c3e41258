"""What the numbers say of a problem, in plain words, and which of its targets look out of place."""

from collections.abc import Iterator, Sequence

import numpy as np

from occdash.advice.results import Finding, Ranked, SuspectRow
from occdash.errors import InputError
from occdash.scoring.finding.survey import Survey
from occdash.scoring.finding.table import SurveyedTable
from occdash.tables.preparation import Prepared
from occdash.tables.table import counted, listed

MAX_SUSPECTS = 10

_FEW_ROWS_A_FEATURE = 2
_EASY_AUC = 0.98
_POOR_AUC = 0.7
_SIMPLEST = ("gauss", "nn")
_SURVEYED = 20_000


def diagnose(
    prepared: Prepared, ranking: Sequence[Ranked], alone: Sequence[Ranked], suspects: Sequence[SuspectRow]
) -> Iterator[Finding]:
    """`ranking` is of the models, and `alone` of their detectors without the checks."""
    if ran := [ranked for ranked in alone if not ranked.failure]:
        yield from _separation(ranking[0], ran, prepared.target_names)
    targets, features = prepared.problem.targets.shape
    if targets < _FEW_ROWS_A_FEATURE * features:
        yield Finding(
            "few-rows",
            f"{targets:,} normal rows are too few for {counted(features, 'feature')}: detectors that estimate a "
            "shape will fit these rows more than their source.",
        )
    if suspects:
        among = f" of the first {_SURVEYED:,}" * (targets > _SURVEYED)
        yield Finding(
            "suspect-rows",
            f"Some rows stand out from the rest{among}. Check them for mistakes"
            f"{' or wrong labels' * bool(prepared.choices.label)}: {', '.join(str(each.row) for each in suspects)}.",
        )


def _separation(best: Ranked, ran: Sequence[Ranked], target_names: Sequence[str]) -> Iterator[Finding]:
    middle = ran[len(ran) // 2]
    simple = [
        ranked for ranked in ran if ranked.detector in _SIMPLEST and ranked.auc >= max(_EASY_AUC, best.auc - 0.01)
    ]
    if middle.high < 0.5 or middle.auc < 0.35:
        yield Finding(
            "inside",
            f"The outliers lie inside the normal rows: most detectors find them more normal "
            f"(median AUC {middle.auc:.2f}). Is the right class marked as normal? It is now {listed(target_names)}.",
        )
    elif best.auc < _POOR_AUC:
        verdict = "no detector helps much" if best.high < 0.8 else "no detector has shown that it helps"
        yield Finding(
            "overlap",
            f"The classes overlap so that {verdict}: the best AUC is {best.auc:.2f}, where guessing gives 0.5.",
        )
    elif simple:
        yield Finding(
            "easy",
            f"This looks like an easy problem: {simple[0].detector}, one of the simplest detectors, reaches AUC "
            f"{simple[0].auc:.3f} and will do.",
        )


def suspect_rows(prepared: Prepared) -> tuple[SuspectRow, ...]:
    """What `find` flags among the rows that count as normal, the most suspect first."""
    rows = np.zeros(len(prepared.table), dtype=bool)
    rows[prepared.positions(prepared.target_rows[:_SURVEYED]) if prepared.choices.label else slice(_SURVEYED)] = True
    table = prepared.table if rows.all() else prepared.table.take(rows)
    try:
        survey = Survey(SurveyedTable(table, prepared.choices))
    except InputError:  # By themselves, those rows may have no column to go by.
        return ()
    worst = survey.order[: min(MAX_SUSPECTS, int(survey.stands_out.sum()))]
    reasons = survey.reasons(worst)
    return tuple(SuspectRow(int(table.row_numbers[row]), reasons[row].cells[0].column) for row in worst.tolist())
