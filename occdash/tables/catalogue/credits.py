"""The credits of the catalogue's tables, as they stand in docs/credits.md."""

from occdash.tables.catalogue.listing import sources


def credits_markdown() -> str:
    lines = [
        "| table | domain | origin (model-labelled) | rows × features | credit | terms at the address |",
        "| --- | --- | --- | --- | --- | --- |",
    ]
    for source in sorted(sources().values(), key=lambda source: source.title.casefold()):
        size = f"{source.rows:,} × {source.features:,}"
        cells = [f"[{source.title}]({source.url})", source.domain, source.origin, size, source.credit, source.licence]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"
