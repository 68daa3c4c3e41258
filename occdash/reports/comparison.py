"""A comparison as one HTML file."""

import json

from occdash.comparison import sentences
from occdash.comparison.results import Results
from occdash.reports.comparison_charts import Charts
from occdash.reports.rendering import render


def as_html(results: Results, link: str) -> str:
    """`link` opens the result on the dashboard."""
    charts = Charts(results)
    return str(render("comparison.html", results=results, sentences=sentences, charts=charts, link=link, json=json))
