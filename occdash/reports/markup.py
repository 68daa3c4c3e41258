"""The pieces of a report: one HTML file with inline SVG, which loads nothing and runs nothing."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path


def document(title: str, body: Iterable[str], style: str = "") -> str:
    """`style` is added to that of all reports."""
    head = [
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
        tag("title", title),
        f"<style>\n{Path(__file__).with_name('report.css').read_text(encoding='utf-8')}{style}</style>",
    ]
    return "\n".join(
        ['<!DOCTYPE html>\n<html lang="en">\n<head>', *head, "</head>\n<body>", *body, "</body>\n</html>\n"]
    )


def tag(name: str, text: str, style: str = "") -> str:
    attribute = f' class="{style}"' if style else ""
    return f"<{name}{attribute}>{escape(text)}</{name}>"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells of `rows` are HTML already."""
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>\n" for row in rows)
    return f"<table>\n<tr>{''.join(tag('th', name) for name in header)}</tr>\n{body}</table>"


def svg_text(x: float, y: float, text: str, anchor: str = "middle", style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" class="{style}">{escape(text)}</text>'


def svg(width: int, height: int, label: str, marks: Sequence[str]) -> str:
    size = f'viewBox="0 0 {width} {height}" width="{width}"'
    return f'<svg {size} role="img" aria-label="{escape(label)}">{"".join(marks)}</svg>'
