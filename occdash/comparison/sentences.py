"""A comparison in sentences and in tables of text, which the terminal, LaTeX and the report all use."""

from collections import Counter
from collections.abc import Iterator
from math import isnan
from statistics import median

from occdash.atlas.suites.text import Rows, aligned
from occdash.comparison.results import Results
from occdash.comparison.statistics import LEVEL, TIE, Estimate
from occdash.tables.table import counted

RECORDS_NOTE = (
    "Each family of datasets counts once, with the mean AUC of its problems, and a failure counts as 0.5. "
    "In brackets are 95% intervals over families."
)
DUELS_NOTE = (
    f"Wins, ties and losses count families, and AUCs within {TIE} tie. "
    "The p-values are from Wilcoxon's signed-rank test, with Holm's correction."
)


def scope(results: Results) -> str:
    limits = f" ({results.selection})" if str(results.selection) else ""
    suite, atlas = results.suite, f"the atlas {results.atlas.name}{limits}"
    return f"{suite.size} ({suite.name}) on {atlas}" if suite.name else f"{suite.size} of {atlas}"


def covered(results: Results) -> str:
    """How much of the atlas the results speak for. Nothing where all of it was used."""
    if not (coverage := results.coverage):
        return ""
    missed = f"They miss {'; '.join(f'“{name}”' for name in coverage.missed)}." if coverage.missed else ""
    return " ".join(filter(None, [coverage.headline, missed, *coverage.sizes()]))


def headline(results: Results, plugin: str) -> str:
    record = next(record for record in results.records if record.detector == plugin)
    verdicts = Counter(duel.verdict for duel in results.duels if duel.plugin == plugin)
    return (
        f"{plugin} is number {record.place} of {len(results.records)} by mean rank, "
        f"with a mean AUC of {record.auc.mean:.3f}. "
        f"By the paired tests, it is better than {verdicts['better'] or 'none'} of the others and worse than "
        f"{verdicts['worse'] or 'none'}."
    )


def remarks(results: Results, plugin: str) -> Iterator[str]:
    """Where a plugin wins, how long it took, and what went wrong."""
    if regions := [found for found in results.regions if found.plugin == plugin]:
        won = "; ".join(f"“{found.region}”, by {found.lead.mean:.3f}" for found in regions if found.lead.mean > TIE)
        yield f"The regions where its mean AUC is ahead of all the atlas's detectors: {won or 'none'}."
    outcomes = results.outcomes[plugin]
    if seconds := [outcome.seconds for outcome in outcomes if not outcome.failure]:
        yield f"Fitting and scoring took {sum(seconds):,.1f} s, and {median(seconds):.2f} s for the median problem."
    if any(outcome.row_by_row for outcome in outcomes):
        yield "It scores a row differently in other company, so it was given one test row at a time, which is slower."
    if failures := Counter(outcome.failure for outcome in outcomes if outcome.failure):
        yield f"It failed on {counted(failures.total(), 'problem')}, most often with: {failures.most_common(1)[0][0]}"


def warnings(results: Results) -> Iterator[str]:
    yield from results.atlas.warnings
    yield from (f"Left out {problem}: {reason}" for problem, reason in results.suite.left_out.items())
    for plugin, outcomes in results.outcomes.items():
        if all(outcome.failure for outcome in outcomes):
            yield f"{plugin} failed on every problem, so its figures mean nothing. {outcomes[0].failure}"
    tests = len({frozenset((duel.plugin, duel.other)) for duel in results.duels})
    if tests * 2.0 ** (1 - len(results.by_family)) >= LEVEL:  # the p-value of winning every family
        families = counted(len(results.by_family), "family", "families")
        yield f"With {families} and {counted(tests, 'test')}, even a win on every family would stay undecided."


def record_rows(results: Results) -> Rows:
    return [["Detector", "Place", "Mean AUC", "Mean rank", "Failures"]] + [
        [one.detector, str(one.place), _estimate(one.auc, ".3f"), _estimate(one.rank, ".1f"), str(one.failures)]
        for one in results.records
    ]


def duel_rows(results: Results, plugin: str) -> Rows:
    return [["Against", "Lead in AUC", "Win/tie/loss", "p", "Verdict"]] + [
        [one.other, _estimate(one.lead), f"{one.wins}/{one.ties}/{one.losses}", p_text(one.p_holm), one.verdict]
        for one in results.duels
        if one.plugin == plugin
    ]


def region_rows(results: Results, plugin: str) -> Rows:
    return [["Region", "Problems", "Families", "Place", "Atlas's best", "Lead over it"]] + [
        [one.region, str(one.problems), str(one.families), str(one.place), one.best, _estimate(one.lead)]
        for one in results.regions
        if one.plugin == plugin
    ]


def p_text(p_value: float) -> str:
    return "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def as_text(results: Results) -> str:
    parts = [f"{scope(results)}. {covered(results)}".strip(), aligned(record_rows(results)), RECORDS_NOTE, DUELS_NOTE]
    for plugin in results.outcomes:
        tables = [rows for rows in (duel_rows(results, plugin), region_rows(results, plugin)) if rows[1:]]
        parts += [f"== {plugin}", *map(aligned, tables)]
        parts.append("\n".join([headline(results, plugin), *remarks(results, plugin)]))
    return "\n\n".join(parts)


def _estimate(estimate: Estimate, form: str = "+.3f") -> str:
    interval = "" if isnan(estimate.low) else f" [{estimate.low:{form}}, {estimate.high:{form}}]"
    return f"{estimate.mean:{form}}{interval}"
