"""The credits of the catalogue's tables, as they stand in docs/credits.md."""

from occdash.data.catalogue.listing import sources


def credits_markdown() -> str:
    lines = ["| table | domain | rows × features | credit | terms at the address |", "| --- | --- | --- | --- | --- |"]
    for source in sorted(sources().values(), key=lambda source: source.title.casefold()):
        size = f"{source.rows:,} × {source.features:,}"
        lines.append(
            f"| [{source.title}]({source.url}) | {source.domain} | {size} | {source.credit} | {source.licence} |"
        )
    return "\n".join(lines) + "\n"
