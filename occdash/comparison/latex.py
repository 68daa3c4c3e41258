"""A comparison as LaTeX tables, which need only the package booktabs."""

import re

from occdash.atlas.suites.text import Rows
from occdash.comparison import sentences
from occdash.comparison.results import Results

_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def as_latex(results: Results) -> str:
    """The detectors' records with the plugins in bold, the portfolio, and each plugin's tests and regions."""
    scope = sentences.scope(results)
    notes = f"{results.coverage.headline} {sentences.RECORDS_NOTE}" if results.coverage else sentences.RECORDS_NOTE
    tables = [_table(results, f"Detectors on {scope}. {notes}", sentences.record_rows(results))]
    if chosen := results.portfolio:
        additions = " ".join(f"{plugin}: {sentences.addition(results, plugin)}" for plugin in results.outcomes)
        tables.append(_table(results, f"The portfolio on {scope}. {sentences.PORTFOLIO_NOTE} {additions}", chosen.rows))
    for plugin in results.outcomes:
        caption = f"{plugin} against each other detector on {scope}. {sentences.DUELS_NOTE}"
        tables.append(_table(results, caption, sentences.duel_rows(results, plugin)))
        # Without the words that all the regions' names share, the table fits the width of an article.
        rows = [[name.removesuffix(" per feature"), *rest] for name, *rest in sentences.region_rows(results, plugin)]
        caption = f"{plugin} by difficulty and by rows per feature, on {scope}. {sentences.REGIONS_NOTE}"
        tables.append(_table(results, caption, rows))
    return "\n".join(["% Needs \\usepackage{booktabs}.", *tables])


def _table(results: Results, caption: str, rows: Rows) -> str:
    def line(name: str, *figures: str) -> str:
        cells = [name.translate(_ESCAPES), *(re.sub(r"-(?=\d)", "$-$", cell.translate(_ESCAPES)) for cell in figures)]
        return " & ".join(rf"\textbf{{{cell}}}" if name in results.outcomes else cell for cell in cells) + r" \\"

    heading, *body = (line(*row) for row in rows)
    return "\n".join(
        [
            r"\begin{table}",
            r"\centering\footnotesize\setlength{\tabcolsep}{3pt}\setlength{\belowcaptionskip}{4pt}",
            rf"\caption{{{caption.translate(_ESCAPES)}}}",
            rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}",
            *(r"\toprule", heading, r"\midrule", *body, r"\bottomrule"),
            r"\end{tabular}",
            "\\end{table}\n",
        ]
    )
