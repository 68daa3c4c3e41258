"""A comparison as one HTML file."""

import json

from occdash.comparison import sentences
from occdash.comparison.results import Results
from occdash.reports import comparison_charts
from occdash.reports.rendering import render


def as_html(results: Results) -> str:
    return str(render("comparison.html", results=results, sentences=sentences, charts=comparison_charts, json=json))
