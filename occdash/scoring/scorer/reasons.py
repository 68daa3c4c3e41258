"""Why a row is suspect: what the checks that it fails have to say. The page, the files and Python all get it here."""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.checks import tuning
from occdash.checks.check import Check, Finding
from occdash.checks.ranges import usual_range, written_range
from occdash.checks.rows import Rows
from occdash.checks.series.steps import Steps
from occdash.method.threads import in_batches
from occdash.scoring.scorer.measuring import FittedChecks, by_batches

_BATCH_CELLS = 2**18
# How plain a reason is: a broken rule says most, and the stretch that a row ends is named for want of any other.
_SLIGHT, _PLAIN, _RULE = range(3)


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
    of_combination: bool = False  # No one value is odd.
    of_stretch: bool = False  # The row is odd only together with those before it.


def explain(checks: FittedChecks, rows: Rows) -> list[Reason]:
    cells = 4 * tuning.COMPARED_NEIGHBOURS * rows.encoder.features
    return [reason for batch in by_batches(lambda batch: _explain(checks, batch), rows, cells) for reason in batch]


def similar_rows(checks: FittedChecks, rows: Rows, blamed: Ints) -> Ints:
    """The positions of the normal rows most like each. Its `blamed` column does not count, or would alone decide."""
    neighbours = checks.all_round.neighbours

    def most_like(batch: slice) -> Ints:
        return neighbours.most_like(rows.take(batch), tuning.SIMILAR_ROWS, blamed[batch])

    places = in_batches(most_like, len(rows), _BATCH_CELLS // rows.encoder.features + 1)
    return checks.all_round.rows.positions[np.vstack(places)]


def usual(rows: Rows, column: int) -> str:
    """What normal `rows` hold in a column, whatever their other values."""
    values = rows.values[:, column]
    values = values[~np.isnan(values)]
    if not len(values):
        return "blank"
    if rows.encoder.has_words[column]:
        shares = np.bincount(values.astype(int)) / len(values)
        return f"{rows.show(column, shares.argmax())} in {shares.max():.0%} of the normal rows"
    return written_range(rows, column, *usual_range(values)) or ""


def _explain(checks: FittedChecks, rows: Rows) -> list[Reason]:
    tests = [(check, test) for check in checks.each for test in range(check.tests)]
    surprises = np.hstack([check.surprises(rows) for check in checks.each])
    corrections = np.log([float(check.effective_tests) for check, _ in tests])
    net = np.where(surprises >= tuning.TELLING, surprises - corrections, -np.inf)
    if rows.past:
        net /= np.array([tuning.LOG_MARGIN if check.drifts else 1 for check, _ in tests])
    plainness = (net > tuning.WORTH_ADDING) * np.array([_plainness(check) for check, _ in tests])
    has_plain = plainness.any(axis=1)
    net[has_plain[:, None] & (plainness == _SLIGHT)] = -np.inf
    found = [_findings(checks, rows, row, tests, net[row], plainness[row]) for row in range(len(rows))]

    unsure = np.flatnonzero([not findings or _suggest_wrong_category(findings) for findings in found])
    by_neighbours = checks.all_round.neighbours.explain(rows.take(unsure)) if len(unsure) else []
    for row, finding in zip(unsure.tolist(), by_neighbours, strict=True):
        if not found[row] or (finding.usual and finding.column == found[row][0].among):
            found[row] = [finding]

    of_stretch = (net.max(axis=1) > 0) & ~has_plain & (rows.past is not None)
    remarks = checks.all_round.remarks(rows)
    source = checks.reference.source
    return [_reason(rows, row, found[row], source, remarks[row], bool(of_stretch[row])) for row in range(len(rows))]


def _plainness(check: Check) -> int:
    return _RULE if check.is_rule else _SLIGHT if check.is_gradual else _PLAIN


def _findings(
    checks: FittedChecks, rows: Rows, row: int, tests: list[tuple[Check, int]], net: Floats, plainness: Ints
) -> list[Finding]:
    """What is worth telling of one row, from the `net` surprise and the `plainness` of each of the `tests`."""
    failed = sorted(np.flatnonzero(net > -np.inf).tolist(), key=lambda place: (-plainness[place], -net[place]))
    findings: list[Finding] = []
    rules: list[Finding] = []
    for place in failed[: tuning.MOST_NAMED**2]:
        if findings and net[place] <= tuning.WORTH_ADDING:
            break
        check, test = tests[place]
        finding = check.explain(rows, row, test)
        if finding is None:
            continue
        if plainness[place] == _RULE:
            rules.append(finding)
        findings += checks.reference.shared(Steps).blame(rows, row, finding) if rows.past else [finding]
    return _one_for_each_fault(findings, rules)


def _one_for_each_fault(findings: list[Finding], rules: list[Finding]) -> list[Finding]:
    """Of findings with the strongest first. A wrong value breaks every relation that it is in, but is told once.

    A finding about several columns gives way to one about a single one of them, its cause, unless it is a rule.
    """
    singles = [finding for finding in findings if not finding.others]
    told: list[Finding] = []
    for finding in findings:
        columns = {finding.column, *finding.others}
        if any(earlier.column in columns for earlier in told):
            continue
        cause = next((single for single in singles if single.column in columns), finding)
        if cause.column != finding.column:
            told.append(cause)
        if cause.column == finding.column or finding in rules:
            told.append(finding)
    return told[: tuning.MOST_NAMED]


def _suggest_wrong_category(findings: list[Finding]) -> bool:
    """Whether several numbers are odd for one category, which may then be what is wrong."""
    return len(findings) > 1 and findings[0].among is not None and findings[0].among == findings[1].among


def _reason(rows: Rows, row: int, findings: list[Finding], source: int | None, remark: str, of_stretch: bool) -> Reason:
    of_combination = not findings[0].usual
    usual_by_column = {finding.column: finding.usual for finding in findings}
    if of_combination:
        usual_by_column |= dict.fromkeys(findings[0].others, "")
    cells = [UnusualCell(rows.name(column), rows.cell(row, column), text) for column, text in usual_by_column.items()]
    text = ". ".join(finding.text for finding in findings if finding.text)
    if source is not None:
        text += f" (among the rows where {rows.statement(row, source)})"
    return Reason(tuple(cells), f"{text}. {remark}" if remark else text, of_combination, of_stretch)
