"""Links within a row's reason."""

from markupsafe import Markup, escape

from occdash.checks.phrases import TWIN
from occdash.web.table.address import Address


def with_twin_link(reason: str, address: Address) -> Markup:
    """A reason as HTML. Where it names the row that this one repeats, that opens under Rows."""
    if not (twin := TWIN.search(reason)):
        return escape(reason)
    target = address.at("rows", row=int(twin[1].replace(",", "")))
    return Markup('{}<a href="{}">{}</a>{}').format(reason[: twin.start()], target, twin[0], reason[twin.end() :])
