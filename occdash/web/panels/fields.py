"""Form controls that the advice and the scoring share. assets/scoring.js reads them; their values are JSON."""

import json
from collections.abc import Mapping
from typing import Any
from uuid import uuid4

from dash import html

_RATES = (0.0001, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2)


def select_field(title: str, name: str, choices: Mapping[Any, str], chosen: object) -> html.Label:
    options = [html.Option(text, value=json.dumps(value), selected=value == chosen) for value, text in choices.items()]
    # React would keep the select that was here before, and the user's last choice with it, unless the key is new.
    select = html.Select(options, name=name, className="field", key=uuid4().hex)
    return html.Label([title, select], className="upload-field")


def false_alarm_field(name: str, chosen: float, lowest: float = 0) -> html.Label:
    rates = {rate: f"{100 * rate:g}% (1 in {1 / rate:,.0f})" for rate in sorted({*_RATES, chosen}) if rate >= lowest}
    return select_field("False alarms to allow", name, rates, chosen)
