"""What the numbers say of a problem, in plain words, and which of its targets look out of place."""

from collections.abc import Iterator, Sequence

import numpy as np

from occdash.advice.results import Finding, Ranked, SuspectRow
from occdash.method.scaling import Scaling
from occdash.method.validation import HeldOut
from occdash.scoring.reasons import Explainer
from occdash.tables.preparation import Prepared
from occdash.tables.table import counted, listed

MAX_SUSPECTS = 10

_FEW_ROWS_A_FEATURE = 2
_EASY_AUC = 0.98
_POOR_AUC = 0.7
_SIMPLEST = ("gauss", "nn")
_LOWEST_SHARE = 0.05


def diagnose(prepared: Prepared, ranking: Sequence[Ranked], suspects: Sequence[SuspectRow]) -> Iterator[Finding]:
    if ran := [ranked for ranked in ranking if not ranked.failure]:
        yield from _separation(ran, prepared.target_names)
    targets, features = prepared.problem.targets.shape
    if targets < _FEW_ROWS_A_FEATURE * features:
        yield Finding(
            "few-rows",
            f"{targets:,} normal rows are too few for {counted(features, 'feature')}: detectors that estimate a "
            "shape will fit these rows more than their source. More rows, or fewer features, are likely to help.",
        )
    if suspects:
        yield Finding(
            "suspect-rows",
            "Most detectors reject some of the normal rows themselves. Any table has rows at its edge, but check "
            f"these rows for mistakes or wrong labels: {', '.join(str(suspect.row) for suspect in suspects)}.",
        )


def _separation(ran: Sequence[Ranked], target_names: Sequence[str]) -> Iterator[Finding]:
    best, middle = ran[0], ran[len(ran) // 2]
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
            f"The classes overlap so that {verdict}: the best AUC is {best.auc:.2f}, where guessing gives 0.5. "
            "Other features are more likely to help than another detector.",
        )
    elif simple:
        yield Finding(
            "easy",
            f"This looks like an easy problem: {simple[0].detector}, one of the simplest detectors, reaches AUC "
            f"{simple[0].auc:.3f} and will do.",
        )


def suspect_rows(prepared: Prepared, held: HeldOut) -> tuple[SuspectRow, ...]:
    """The targets that most detectors reject when they are held out, the clearest first.

    In high dimension some detectors reject every new row, so a vote also needs one of that detector's lowest scores.
    """
    is_target = ~held.is_outlier
    rows, inverse, times = np.unique(held.row[is_target], return_inverse=True, return_counts=True)
    votes, standing = np.zeros(len(rows), dtype=int), np.zeros(len(rows))
    for name, scores in held.scores.items():
        rejected = np.bincount(inverse, ~held.verdicts[name].accepted[is_target]) > times / 2
        mean = np.bincount(inverse, scores[is_target]) / times
        place = np.sort(mean).searchsorted(mean, side="right")
        votes += rejected & (place <= max(_LOWEST_SHARE * len(rows), 1))
        standing += place
    order = [at for at in np.lexsort((standing, -votes))[:MAX_SUSPECTS] if 2 * votes[at] > len(held.scores)]
    if not order:
        return ()
    others = np.delete(rows, order)
    scaling = Scaling(prepared.problem.targets[others], prepared.problem.categories)
    numbers = prepared.target_rows[rows[order]]
    table = prepared.table.take(np.isin(prepared.table.row_numbers, numbers))
    explainer = Explainer(prepared.encoder, scaling, prepared.target_rows[others])
    reasons = explainer.reasons(table, prepared.encoder.encode(table), table.row_numbers.searchsorted(numbers))
    return tuple(
        SuspectRow(int(number), int(votes[at]), len(held.scores), reason.cells[0].column)
        for at, number, reason in zip(order, numbers, reasons, strict=True)
    )
