"""The advice as text for a terminal."""

from collections.abc import Sequence
from textwrap import fill

from occdash.advice.results import Advice

SHOWN_FALSE_ALARM = 0.05

_WIDTH = 100
_SHOWN_DETECTORS = 8


def bulleted(lead: str, details: Sequence[str]) -> str:
    lines = [fill(detail, _WIDTH, initial_indent="  - ", subsequent_indent="    ") for detail in details]
    return "\n".join([fill(lead, _WIDTH, initial_indent="  ", subsequent_indent="  "), *lines])


def advice_text(advice: Advice, false_alarm: float = SHOWN_FALSE_ALARM) -> str:
    """What follows the short answer, if there is one. `advice.warnings` are left to standard error."""
    opening = f"Why {advice.detector}:" if advice.ranking else fill(advice.headline, _WIDTH)
    blocks = [opening + "\n" + fill(" ".join(advice.reasons), _WIDTH)]
    if advice.next_steps and not advice.ranking:
        blocks.append(f"What would help most:\n{bulleted(advice.next_steps[0], advice.next_steps[1:])}")
    if shown := [ranked for ranked in advice.ranking if not ranked.failure][:_SHOWN_DETECTORS]:
        shown += [ranked for ranked in advice.ranking if ranked.detector == advice.detector and ranked not in shown]
        width = max(len("detector"), *(len(ranked.detector) for ranked in shown))
        lines = [f"  {'detector':{width}}  AUC    95% interval    caught at {100 * false_alarm:g}% false alarms"]
        lines += [
            f"  {ranked.detector:{width}}  {ranked.auc:.3f}  {ranked.low:.3f} to {ranked.high:.3f}  "
            f"{ranked.caught(false_alarm):4.0%}{'  tied with the best' if ranked.tied and place else ''}"
            for place, ranked in enumerate(shown)
        ]
        blocks.append("\n".join(lines))
    blocks += [fill(finding.text, _WIDTH) for finding in advice.findings]
    return "\n\n".join(blocks)
