"""A suite's coverage, as the terminal shows it."""

from occdash.atlas.suites.coverage import Coverage

Rows = list[list[str]]  # the heading first


def as_text(coverage: Coverage) -> str:
    suite = coverage.suite
    regions = [
        [one.region, str(len(one.ids) or "none"), f"{one.share:.0%}", f"{one.nearby:.0%}"] for one in coverage.regions
    ]
    ranking = [
        [one.detector, str(one.place), str(one.atlas_place), f"{one.auc:.3f}", f"{one.atlas_auc:.3f}"]
        for one in coverage.ranking
    ]
    own = [
        [entry.id, coverage.atlas_map.region_of(entry.profile).name]
        for entry in suite.entries
        if entry.id in suite.guests and suite.guests[entry.id].folder
    ]
    parts = [
        f"{suite.name}: {suite.size}, on {coverage.atlas_map.title} of the atlas {suite.atlas.name}.",
        aligned([["Your table", "Region"], *own]) if own else "",
        aligned([["Region", "Problems", "Share of atlas", "Of that, nearby"], *regions]),
        aligned([["Detector", "Place", "On atlas", "Mean AUC", "On atlas"], *ranking]) if ranking else "",
        "\n".join([coverage.headline, *coverage.sizes(), *coverage.ranking_remarks()]),
    ]
    return "\n\n".join(filter(None, parts))


def aligned(rows: Rows) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) for name, *cells in rows)
