"""The report of an upload, which says what its page says."""

from dataclasses import replace

from occdash.notices import plainly
from occdash.reports.placement import Suspects, html_report
from occdash.web.server.reader_messages import log_in_words
from occdash.web.table.checked import Checked
from occdash.web.table.page import Page
from occdash.web.table.timeline import timeline_of

_MOST_ROWS, _MOST_EPISODES = 200, 30


def report_of(page: Page) -> str:
    """That of a page which is not `owned` holds no cell of the table."""
    placed, checked = page.placed, page.checked
    assert placed.placement and page.advice
    return html_report(
        placed.name,
        placed.placement,
        page.advice,
        page.atlas,
        [*page.row_warnings, *page.table_warnings],
        f"{placed.description} {log_in_words(page.structure)}",
        plainly,
        card=page.card,
        false_alarm=page.false_alarm,
        suspects=_suspects(page, checked) if checked else None,
        unknown=page.start == "unknown",
        answer=page.answer,
    )


def _suspects(page: Page, checked: Checked) -> Suspects:
    leading, longest = checked.about["leading"], sorted(list(checked.episodes)[:_MOST_EPISODES])
    rows = [
        (row.number, ", ".join(row.cells[column] for column in leading), row.note)
        for row in checked.rows(checked.worst(_MOST_ROWS))
    ]
    where = f"In {page.source_name}, " if page.source in page.files else ""
    headline = f"{where}{checked.count:,} {page.headline}."
    episodes = [str(checked.episodes[number]) for number in longest]
    suspects = Suspects(headline, page.basis, checked.count, rows, episodes, checked.about["rules"])
    if not (checked.about["structure"]["log"] and checked.has_times):
        return suspects
    timeline = timeline_of(checked, 0, None)
    return replace(suspects, strips=timeline.strips[1:], span=f"{timeline.stops[0][2]} to {timeline.stops[-1][2]}")
