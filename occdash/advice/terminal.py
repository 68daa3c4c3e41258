"""The advice as text for a terminal."""

from textwrap import fill

from occdash.advice.results import Advice

SHOWN_FALSE_ALARM = 0.05

_WIDTH = 100
_SHOWN_DETECTORS = 8


def advice_text(advice: Advice, false_alarm: float = SHOWN_FALSE_ALARM) -> str:
    """Without `advice.warnings`, which belong on standard error."""
    blocks = [fill(advice.headline, _WIDTH) + "\n" + fill(" ".join(advice.reasons), _WIDTH)]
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
