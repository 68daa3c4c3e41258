"""Why a row is suspect: what the checks that it fails have to say. The page, the files and Python all get it here."""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Ints
from occdash.checks.base import USUAL, Finding
from occdash.checks.rows import Rows
from occdash.checks.steps import Steps
from occdash.checks.tails import quantiles
from occdash.method.threads import in_batches
from occdash.scoring.scorer import Scorer

_WORTH_SAYING = 4.6  # the surprise of one in a hundred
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


def explain(scorer: Scorer, rows: Rows) -> list[Reason]:
    size = _BATCH_CELLS // max(12 * rows.encoder.features, 64) + 1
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
    net = np.where(raw >= _WORTH_SAYING, raw - np.log([float(check.chances) for check, _ in tests]), -np.inf)
    # What is wrong with the row itself is plainer than what is wrong with the stretch that it ends.
    plainer = (net > _WORTH_ADDING) & np.array([not check.is_gradual for check, _ in tests], dtype=bool)
    order = np.argsort(-np.where(plainer, net + 1e9, net.clip(max=1e9)), axis=1, kind="stable")[:, : 3 * _MOST_FINDINGS]
    surprises, found = np.take_along_axis(net, order, axis=1).tolist(), list[list[Finding]]()
    for row, places in enumerate(order.tolist()):
        worthy = [at for rank, at in enumerate(places) if surprises[row][rank] > (_WORTH_ADDING if rank else -np.inf)]
        findings = [tests[at][0].explain(rows, row, tests[at][1]) for at in worthy]
        found.append(_telling(scorer.reference.shared(Steps).blamed(rows, row, findings) if rows.past else findings))
    if unexplained := [row for row, findings in enumerate(found) if not findings]:
        for row, finding in zip(
            unexplained, scorer.all_round.likeness.explain(rows.take(np.array(unexplained))), strict=True
        ):
            found[row] = [finding]
    return [
        _reason(rows, row, *each) for row, each in enumerate(zip(found, scorer.all_round.remarks(rows), strict=True))
    ]


def _telling(findings: list[Finding]) -> list[Finding]:
    """Of findings with the strongest first, one for each fault. A wrong value breaks all the rules that it is in."""
    alone = {finding.column: finding for finding in reversed(findings) if not finding.others}
    telling, blamed = list[Finding](), set[int]()
    for finding in findings:
        if blamed & {finding.column, *finding.others}:
            continue
        causes = [other for other in findings if other.column in finding.others and other is alone.get(other.column)]
        if causes and (
            finding.column not in alone or findings.index(causes[0]) < findings.index(alone[finding.column])
        ):
            telling.append(causes[0])
        telling.append(finding)
        blamed |= {finding.column, *(cause.column for cause in causes[:1])}
    return telling[:_MOST_FINDINGS]


def _reason(rows: Rows, row: int, findings: list[Finding], remark: str) -> Reason:
    first = findings[0]
    columns = {finding.column: finding.usual for finding in findings} | dict.fromkeys(
        () if first.usual else first.others, ""
    )
    cells = tuple(UnusualCell(rows.name(column), rows.cell(row, column), usual) for column, usual in columns.items())
    return Reason(cells, ". ".join(filter(None, [*(finding.text for finding in findings), remark])), not first.usual)
