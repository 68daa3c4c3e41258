"""How well picked problems stand for the atlas, and what the named suites cover: `python -m studies.suites`."""

from collections.abc import Iterator, Sequence

import numpy as np

import occdash
from occdash import Atlas, Suite
from occdash.arrays import Bools, Floats
from occdash.atlas.atlas import Entry
from occdash.atlas.suites.picking import Pool, random_errors, root_mean_square
from occdash.atlas.summary import detector_kind, family_weights
from studies.tables import table

SIZES = (10, 20, 40)
SHUFFLES, LEFT_OUT = 5, 4
DRAWS = 25


def errors(pool: Pool, out: Bools, leads: bool) -> Floats:
    """For each size, and each detector that is `out`: the error of its mean over a pick, and a random pick's."""
    values = pool.aucs[:, out] - leads * pool.aucs[:, ~out].mean(axis=1, keepdims=True)
    truth, families = family_weights(pool.entries) @ values, [entry.family for entry in pool.entries]
    rows = [[pool.entries.index(entry) for entry in pool.pick(count, ~out)] for count in SIZES]
    return np.array([[values[at].mean(axis=0) - truth, random_errors(values, families, len(at))] for at in rows])


def ratios(what: str, pool: Pool, groups: Sequence[Bools], leads: bool = False) -> Sequence[object]:
    found = np.concatenate([errors(pool, out, leads) for out in groups], axis=2)
    sizes = [list(map(root_mean_square, size)) for size in found]
    return what, *(f"{picked:.4f} / {by_chance:.4f} = **{picked / by_chance:.2f}**" for picked, by_chance in sizes)


def picks(atlas: Atlas) -> Iterator[Sequence[object]]:
    entries, count, rng = atlas.map().entries, len(atlas.detectors), np.random.default_rng(1)
    shuffled = np.concatenate([rng.permutation(count) for _ in range(SHUFFLES)]).reshape(-1, LEFT_OUT)
    groups = [np.isin(np.arange(count), out) for out in shuffled]
    pool = Pool(entries, Suite("", atlas, ()))
    yield ratios(f"{LEFT_OUT} random detectors", pool, groups)
    yield ratios("the same: their leads over the others", pool, groups, leads=True)
    unseen = sorted({entry.family for entry in entries})[1::2]  # the rule of picking was tuned on the other half
    half = [entry for entry in entries if entry.family in unseen]
    yield ratios("the same, on half of the families", Pool(half, Suite("", atlas, ())), groups)
    kinds = np.array([detector_kind(name) for name in atlas.detectors])
    groups = [kinds == kind for kind in np.unique(kinds)]
    yield ratios("a whole kind of detector", pool, groups)


def draw(entries: Sequence[Entry], count: int, rng: np.random.Generator) -> list[str]:
    """One random problem from each of `count` random families."""
    of_family = {entries[at].family: entries[at].id for at in rng.permutation(len(entries))}
    return [of_family[family] for family in rng.choice(sorted(of_family), count, replace=False)]


def figures(suite: str | Suite | list[str], atlas: Atlas) -> Floats:
    covered = occdash.cover(suite, atlas)
    held = len(covered.regions) - len(covered.missed)
    fewest = min(entry.profile.targets for entry in covered.suite.entries)
    return np.array([len(covered.suite), held, covered.nearby, fewest, covered.agreement, covered.auc_gap])


def suites(atlas: Atlas) -> Iterator[Sequence[object]]:
    size, rng = len(occdash.cover("adbench", atlas).suite), np.random.default_rng(0)
    given: dict[str, str | Suite] = {
        "`adbench`": "adbench",
        "`adbench` and 10 picked": occdash.pick(10, atlas, add_to="adbench"),
        "`paper`": "paper",
        "20 picked": occdash.pick(20, atlas),
        f"{size} picked": occdash.pick(size, atlas),
    }
    found = {name: figures(suite, atlas) for name, suite in given.items()}
    drawn = [figures(draw(atlas.entries, size, rng), atlas) for _ in range(DRAWS)]
    for name, row in (found | {f"{size} random, median of {DRAWS}": np.median(drawn, axis=0)}).items():
        yield name, *map(format, row, (".0f", ".0f", ".0%", ".0f", ".0%", ".3f"))


def main() -> None:
    atlas = occdash.load_atlas("wide")
    regions = f"regions of {len(atlas.map().regions)}"
    header = ["suite", "problems", regions, "atlas nearby", "fewest normal rows", "pairs in order", "gap in mean AUC"]
    print(table(header, suites(atlas)), flush=True)
    print(table(["left out of the picking", *(f"{count} problems" for count in SIZES)], picks(atlas)))


if __name__ == "__main__":
    main()
