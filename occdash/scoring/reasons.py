"""Why a row is suspect: what the checks that it fails have to say. The page, the files and Python all get it here."""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Ints
from occdash.checks.base import ONE_IN_A_HUNDRED, USUAL, Finding
from occdash.checks.rows import Rows
from occdash.checks.steps import Steps
from occdash.checks.tails import quantiles
from occdash.method.threads import in_batches
from occdash.scoring.scorer import FEWEST_IN_A_BATCH, Scorer

_WORTH_ADDING = 5.0  # beside a first finding, and after allowing for the number of tests
_MOST_FINDINGS = 3
SIMILAR = 3
_BATCH_CELLS = 2**18


@dataclass(frozen=True)
class UnusualCell:
    """`usual` says what the normal rows have there, as in “at this load it is usually 3.1 to 4.5”."""

    column: str
    value: str
    usual: str


@dataclass(frozen=True)
class Reason:
    """The odd `cells` of a row, the oddest first, and the same as a sentence."""

    cells: tuple[UnusualCell, ...]
    text: str
    of_combination: bool = False  # no one value is odd
    of_stretch: bool = False  # the row is odd only together with those before it


def explain(scorer: Scorer, rows: Rows) -> list[Reason]:
    size = max(_BATCH_CELLS // max(12 * rows.encoder.features, 64), FEWEST_IN_A_BATCH // 4)
    return [
        reason
        for part in in_batches(lambda batch: _explain(scorer, rows.take(batch)), len(rows), size)
        for reason in part
    ]


def similar_rows(scorer: Scorer, rows: Rows, blamed: Ints) -> Ints:
    """The positions of the normal rows most like each. Its `blamed` column does not count, or would alone decide."""
    likeness, size = scorer.all_round.likeness, _BATCH_CELLS // rows.encoder.features + 1
    parts = in_batches(lambda batch: likeness.most_like(rows.take(batch), SIMILAR, blamed[batch]), len(rows), size)
    return scorer.all_round.rows.positions[np.vstack(parts)]


def usual(rows: Rows, column: int) -> str:
    """What normal `rows` hold in a column, whatever their other values."""
    values = rows.values[:, column]
    if not len(values := values[~np.isnan(values)]):
        return "blank"
    if rows.encoder.has_words[column]:
        shares = np.bincount(values.astype(int)) / len(values)
        return f"{rows.show(column, shares.argmax())} in {shares.max():.0%} of the normal rows"
    return rows.span(column, *quantiles(values[:, None], USUAL)[:, 0])


def _explain(scorer: Scorer, rows: Rows) -> list[Reason]:
    tests = [(check, test) for check in scorer.checks for test in range(check.tests)]
    raw = np.hstack([np.zeros((len(rows), 0)), *(check.surprises(rows) for check in scorer.checks)])
    net = np.where(raw >= ONE_IN_A_HUNDRED, raw - np.log([float(check.chances) for check, _ in tests]), -np.inf)
    # A broken rule is the plainest reason, and the stretch that a row ends is named only for want of any other.
    plainness = (net > _WORTH_ADDING) * np.array([check.is_rule + (not check.is_gradual) for check, _ in tests])
    net[plainness.any(axis=1, keepdims=True) & (plainness == 0)] = -np.inf
    order = np.argsort(-net.clip(max=1e9) - 1e10 * plainness, axis=1, kind="stable")[:, : 3 * _MOST_FINDINGS]
    surprises, found = np.take_along_axis(net, order, axis=1).tolist(), list[list[Finding]]()
    for row, places in enumerate(order.tolist()):
        worthy = [at for rank, at in enumerate(places) if surprises[row][rank] > (_WORTH_ADDING if rank else -np.inf)]
        findings = [tests[at][0].explain(rows, row, tests[at][1]) for at in worthy]
        rules = findings[: sum(plainness[row, worthy] > 1)]
        findings = scorer.reference.shared(Steps).blamed(rows, row, findings) if rows.past else findings
        found.append(_telling(findings, rules))
    # Several numbers that are all odd for their category suggest that the category is wrong.
    unsure = [
        row for row, each in enumerate(found) if not each or (each[1:] and each[0].among == each[1].among is not None)
    ]
    for row, finding in zip(
        unsure, scorer.all_round.likeness.explain(rows.take(np.array(unsure))) if unsure else (), strict=True
    ):
        if not found[row] or (finding.usual and finding.column == found[row][0].among):
            found[row] = [finding]
    of_stretch = (net.max(axis=1, initial=0) > 0) & ~plainness.any(axis=1) & (rows.past is not None)
    told = zip(found, scorer.all_round.remarks(rows), of_stretch.tolist(), strict=True)
    return [_reason(rows, row, *each) for row, each in enumerate(told)]


def _telling(findings: list[Finding], rules: list[Finding]) -> list[Finding]:
    """Of findings with the strongest first, one for each fault. A wrong value breaks every relation that it is in."""
    alone = {finding.column: finding for finding in reversed(findings) if not finding.others}
    telling, blamed = list[Finding](), set[int]()
    for finding in findings:
        if blamed & {finding.column, *finding.others}:
            continue
        causes = [other for other in findings if other.column in finding.others and other is alone.get(other.column)]
        if causes and finding.column in alone and findings.index(alone[finding.column]) < findings.index(causes[0]):
            causes = []
        told = [*causes[:1], *[finding] * (finding in rules or not causes)]
        telling += told
        blamed |= {each.column for each in told}
    return telling[:_MOST_FINDINGS]


def _reason(rows: Rows, row: int, findings: list[Finding], remark: str, of_stretch: bool) -> Reason:
    first = findings[0]
    columns = {finding.column: finding.usual for finding in findings} | dict.fromkeys(
        () if first.usual else first.others, ""
    )
    cells = tuple(UnusualCell(rows.name(column), rows.cell(row, column), usual) for column, usual in columns.items())
    text = ". ".join(filter(None, [*(finding.text for finding in findings), remark]))
    return Reason(cells, text, not first.usual, of_stretch)
