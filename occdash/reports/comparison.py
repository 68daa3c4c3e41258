"""A comparison as one HTML file."""

import json

from occdash.comparison import sentences
from occdash.reports.comparison_charts import Charts
from occdash.reports.rendering import render


def as_html(charts: Charts, link: str) -> str:
    """`link` opens the result on the dashboard."""
    results = charts.results
    return str(render("comparison.html", results=results, sentences=sentences, charts=charts, link=link, json=json))
