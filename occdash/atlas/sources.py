"""Where an atlas's problems come from: the catalogue, or a user's folder of tables."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

from occdash.atlas.atlas import Identity
from occdash.errors import InputError
from occdash.method.protocol import PAPER, WIDE
from occdash.tables.catalogue.listing import PaperProblem, Source, paper_problems, source_named, sources
from occdash.tables.catalogue.loading import load
from occdash.tables.manifest import Manifest, read_manifest, table_files, table_stem
from occdash.tables.preparation import Prepared, prepare
from occdash.tables.problem import Problem


@dataclass(frozen=True)
class Candidate:
    """A problem on its way into an atlas. `make` raises InputError where it cannot be had."""

    identity: Identity
    make: Callable[[], Problem]


TableSource = Callable[[], list[Candidate]]  # reads one table, and lists its problems


def catalogue_tables(atlas: str, data_dir: Path | None) -> list[TableSource]:
    """The tables of "paper" or "wide". One that cannot be fetched stops the build, which can be resumed."""
    slugs = dict.fromkeys(problem.source for problem in paper_problems()) if atlas == "paper" else sources()
    return [partial(_catalogue_problems, sources()[slug], atlas, data_dir) for slug in slugs]


def folder_tables(folder: Path, defaults: Manifest) -> list[TableSource]:
    """A user's tables. Each is read as its manifest says, and otherwise as `defaults` do."""
    files = table_files(folder)
    ids = distinct_ids(table_stem(path) for path in files)
    return [
        partial(_own_problems, path, table_id, read_manifest(path, defaults))
        for path, table_id in zip(files, ids, strict=True)
    ]


def problem_of(identity: Identity, data_dir: Path | None = None) -> Problem:
    """The rows behind an atlas's problem, from the data folder or the catalogue's download."""
    if not identity.source:
        raise InputError(f"The rows of {identity.name} were given in Python, and the atlas does not keep them.")
    if not identity.recipe:
        rows = load(source_named(identity.source), data_dir, keep_blanks=identity.keeps_blanks)
        return rows.problem(identity.target, identity.name)
    return prepared_of(identity, data_dir).problem


def problems_of(identities: Iterable[Identity], data_dir: Path | None) -> Iterator[Problem]:
    """A table of the catalogue is read once for all of its problems that come one after the other."""
    table = lru_cache(maxsize=1)(lambda slug, keep_blanks: load(source_named(slug), data_dir, keep_blanks))
    for identity in identities:
        if identity.source and not identity.recipe:
            yield table(identity.source, identity.keeps_blanks).problem(identity.target)
        else:
            yield problem_of(identity, data_dir)


def prepared_of(identity: Identity, data_dir: Path | None) -> Prepared:
    """A user's own table, read and labelled as it was for the atlas."""
    if data_dir is None or not (data_dir / identity.source).is_file():
        raise InputError(f"This needs the table {identity.source}: give the folder that holds it with --data-dir.")
    manifest = Manifest.from_json(identity.recipe)
    if not identity.keeps_blanks:
        manifest = replace(manifest, choices=replace(manifest.choices, missing="drop"))
    return prepare(manifest.read(data_dir / identity.source), manifest.choices)


def origin_of(identity: Identity) -> str:
    """What a problem's outliers are. For one that was stored without this, the catalogue may know."""
    source = None if identity.recipe else sources().get(identity.source)
    return identity.origin or (source.origin if source else "")


def distinct_ids(names: Iterable[str]) -> Iterator[str]:
    """Ids that are safe in a link. Names that differ only in what an id leaves out are numbered."""
    taken: set[str] = set()
    for name in names:
        signed = re.sub(r"^-(?=\d)", "minus-", name.casefold()).replace("+", "-plus-")
        candidate = stem = "-".join(re.findall(r"\w+", signed)) or "unnamed"
        for number in range(2, len(taken) + 2):
            if candidate in taken:
                candidate = f"{stem}-{number}"
        taken.add(candidate)
        yield candidate


def _keeps_blanks(atlas: str) -> bool:
    return (PAPER if atlas == "paper" else WIDE).missing == "keep"


def _catalogue_problems(source: Source, atlas: str, data_dir: Path | None) -> list[Candidate]:
    rows = load(source, data_dir, keep_blanks=_keeps_blanks(atlas))
    in_paper = {problem.target: problem for problem in paper_problems() if problem.source == source.slug}
    targets = rows.target_classes()
    return [
        Candidate(
            _catalogue_identity(source, target, class_id, in_paper.get(target), atlas), partial(rows.problem, target)
        )
        for target, class_id in zip(targets, distinct_ids(targets), strict=True)
        if atlas == "wide" or target in in_paper
    ]


def _catalogue_identity(source: Source, target: str, class_id: str, paper: PaperProblem | None, atlas: str) -> Identity:
    name, notes = _problem_name(source.title, target), [source.notes]
    if paper and atlas == "paper":
        stand_in = "A stand-in for the paper's data." if paper.status == "stand-in" else ""
        name, notes = paper.name, [stand_in, paper.notes, source.notes]
    return Identity(
        id=f"{source.slug}.{class_id}",
        name=name,
        family=source.family,
        source=source.slug,
        target=target,
        domain=source.domain,
        kind=source.kind,
        origin=source.origin,
        keeps_blanks=_keeps_blanks(atlas),
        paper_id=paper.paper_id if paper else None,
        credit=source.credit,
        licence=source.licence,
        url=source.url,
        note=" ".join(filter(None, notes)),
    )


def _problem_name(table: str, target: str) -> str:
    """A bare number after a title would read as a size or a version."""
    return f"{table}, class {target}" if re.fullmatch(r"[-+]?\d+", target) else f"{table}, {target}"


def _own_problems(path: Path, table_id: str, manifest: Manifest) -> list[Candidate]:
    def identity(problem_id: str, name: str, recipe: Manifest) -> Identity:
        return Identity(
            id=problem_id,
            name=name,
            family=manifest.family or table_id,
            source=path.name,
            target=", ".join(recipe.choices.targets),
            domain=manifest.domain,
            credit=manifest.credit,
            origin=manifest.origin,
            recipe=recipe.to_json(),
            keeps_blanks=recipe.choices.missing != "drop",
        )

    name = manifest.name or table_stem(path)
    try:
        table = manifest.read(path)
        manifest = manifest.settled_for(table)
        by_class = manifest.by_class(table)
    except InputError as error:
        return [Candidate(identity(table_id, name, manifest), partial(_refuse, str(error)))]
    if not by_class:
        return [Candidate(identity(table_id, name, manifest), partial(manifest.problem, table))]
    return [
        Candidate(
            identity(f"{table_id}.{class_id}", _problem_name(name, target), recipe), partial(recipe.problem, table)
        )
        for (target, recipe), class_id in zip(by_class.items(), distinct_ids(by_class), strict=True)
    ]


def _refuse(reason: str) -> Problem:
    raise InputError(reason)
