"""A comparison in sentences and in tables of text, which the terminal, LaTeX and the report all use."""

from collections import Counter
from collections.abc import Iterator
from math import isnan
from statistics import median

from occdash.atlas.portfolio import COVERED_NOTE, FEWEST_FAMILIES, PICKING_NOTE
from occdash.atlas.suites.text import Rows, aligned
from occdash.atlas.summary import FEWEST_IN_REGION
from occdash.comparison.results import RegionRecord, Results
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
REGIONS_NOTE = (
    "A region's best is picked in hindsight, and the intervals are not corrected. "
    f"A region with fewer than {FEWEST_IN_REGION} families has too few for a conclusion."
)
PORTFOLIO_NOTE = f"{COVERED_NOTE} {PICKING_NOTE}"

_NAMED_ALIKE = 3
# From this correlation on, one detector's leads explain about half of the variance of the other's.
_ALIKE = 0.7
_FEWEST_TO_CORRELATE = 10  # families; with fewer, one of two dozen detectors often reaches that by chance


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


def likeness(results: Results, plugin: str) -> str:
    alike = list(results.correlations[plugin].items())[:_NAMED_ALIKE]
    named = ", ".join(f"{name} ({correlation:.2f})" for name, correlation in alike)
    sentence = f"By the correlation of their leads over the problems, it is most like {named}."
    if len(results.by_family) < _FEWEST_TO_CORRELATE:
        return f"{sentence} With so few families, that may be chance."
    return sentence if alike[0][1] >= _ALIKE else f"{sentence} None of them is much like it."


def addition(results: Results, plugin: str) -> str:
    if not results.portfolio:
        return f"With fewer than {FEWEST_FAMILIES} families, there is no portfolio for it to enter."
    found = results.contributions[plugin]
    portfolio = f"the portfolio of {len(results.portfolio.detectors)}"
    subject = "Without your other detectors, it" if len(results.outcomes) > 1 else "It"
    if found.place:
        entry = f"{subject} enters {portfolio} as member {found.place}, and displaces {' and '.join(found.displaces)}."
    else:
        entry = f"{subject} does not enter {portfolio}."
    added = found.added
    if added == Estimate(0, 0, 0):
        return f"{entry} It adds nothing to the share covered, which is {found.covered:.0%}."
    cause = "With it as a candidate," if found.place else "It is chosen only when some families are left out, so"
    return (
        f"{entry} {cause} the share covered goes from {found.covered - added.mean:.0%} to "
        f"{found.covered:.0%}: {100 * added.mean:+.1f} points (95% interval {100 * added.low:+.1f} to "
        f"{100 * added.high:+.1f})."
    )


def remarks(results: Results, plugin: str) -> Iterator[str]:
    """What a plugin resembles and adds, where it wins, how long it took, and what went wrong."""
    if not all(outcome.failure for outcome in results.outcomes[plugin]):
        yield likeness(results, plugin)
    yield addition(results, plugin)
    if regions := [found for found in results.regions if found.plugin == plugin and found.best]:
        won = "; ".join(f"“{found.region}”, by {found.lead.mean:.3f}" for found in regions if found.lead.mean > TIE)
        yield f"The regions with enough families where it is ahead of all the atlas's detectors: {won or 'none'}."
    else:
        yield f"No region has the {FEWEST_IN_REGION} families that a conclusion about it needs."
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
    def conclusion(one: RegionRecord) -> list[str]:
        return [str(one.place), one.best, _estimate(one.lead)] if one.best else ["", "", "too few families"]

    return [["Region", "Problems", "Families", "Place", "Atlas's best", "Lead over it"]] + [
        [one.region, str(one.problems), str(one.families), *conclusion(one)]
        for one in results.regions
        if one.plugin == plugin
    ]


def p_text(p_value: float) -> str:
    return "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def as_text(results: Results) -> str:
    parts = [f"{scope(results)}. {covered(results)}".strip(), aligned(record_rows(results)), RECORDS_NOTE, DUELS_NOTE]
    if chosen := results.portfolio:
        parts += ["== The portfolio, with your detectors as candidates", str(chosen)]
    for plugin in results.outcomes:
        tables = [rows for rows in (duel_rows(results, plugin), region_rows(results, plugin)) if rows[1:]]
        parts += [f"== {plugin}", *map(aligned, tables)]
        parts.append("\n".join([headline(results, plugin), *remarks(results, plugin)]))
    return "\n\n".join(parts)


def _estimate(estimate: Estimate, form: str = "+.3f") -> str:
    interval = "" if isnan(estimate.low) else f" [{estimate.low:{form}}, {estimate.high:{form}}]"
    return f"{estimate.mean:{form}}{interval}"
