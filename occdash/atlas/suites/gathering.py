"""From what a user writes to a suite: the names of suites, ids, files of ids and folders of tables."""

import csv
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import partial
from pathlib import Path

from occdash.atlas.atlas import Atlas, Entry, Identity
from occdash.atlas.build import profile_tables
from occdash.atlas.placement import locate
from occdash.atlas.sources import Candidate, TableSource, folder_tables, problem_of
from occdash.atlas.suites import named
from occdash.atlas.suites.suite import Guest, Suite
from occdash.detectors.plugin import Plugins
from occdash.errors import InputError
from occdash.tables.manifest import Manifest
from occdash.tables.table import listed

SuiteLike = str | Path | Suite | Iterable[str | Path | Suite]

_LARGEST_LIST = 20_000_000  # bytes
_SUGGESTIONS = 5


@dataclass
class Gatherer:
    """Problems that the atlas lacks are placed on it, and go into the cache one by one, so a stopped run resumes.

    `manifest` says how to read a folder's tables.
    """

    atlas: Atlas
    data_dir: Path | None = None
    manifest: Manifest = field(default_factory=Manifest)
    plugins: Plugins | None = None
    jobs: int = -1
    report: Callable[[str], None] = lambda line: None
    _left_out: dict[str, str] = field(default_factory=dict)
    _named: dict[str, dict[str, Entry | Guest]] = field(default_factory=dict)

    def suite(self, given: SuiteLike) -> Suite:
        parts = [given] if isinstance(given, str | Path | Suite) else list(given)
        members = [member for part in parts for member in self._members(part)]
        if not members:
            reasons = "".join(f"\n  {problem}: {reason}" for problem, reason in self._left_out.items())
            raise InputError(f"The suite has no problem.{reasons}")
        names = [_name(part) for part in parts if not (isinstance(part, str) and part in self.atlas.by_id)]
        name = " and ".join(names) if len(names) == len(parts) <= 3 else "The suite"
        return Suite.of(name, self.atlas, members, self._left_out)

    def _members(self, part: str | Path | Suite) -> Sequence[Entry | Guest]:
        if isinstance(part, Suite):
            if part.atlas.fingerprint != self.atlas.fingerprint:
                raise InputError(
                    f"This suite is on the atlas {part.atlas.name}, not {self.atlas.name}. Give that atlas, or its ids."
                )
            self._left_out |= part.left_out
            return part.members
        if not isinstance(part, str | Path):
            raise InputError(f"A suite is made of ids, names and paths, not of {type(part).__name__}.")
        if isinstance(part, Path) or not (part in self.atlas.by_id or part.casefold() in named.TITLES):
            if os.path.isdir(part):  # noqa: PTH112 (Path raises for a long list of ids)
                return self._folder(Path(part))
            if os.path.exists(part):  # noqa: PTH110
                return self._listed(read_ids(Path(part)), f"In {part}: ")
        return self._listed([str(part)] if isinstance(part, Path) else _words(part))

    def _listed(self, words: Sequence[str], where: str = "") -> list[Entry | Guest]:
        members: list[Entry | Guest] = []
        for word in words:
            if word in self.atlas.by_id:
                members.append(self.atlas.by_id[word])
            elif word.casefold() in named.TITLES:
                members += self._of_named(word.casefold())
            else:
                suite = word.partition(".")[0]
                if not (suite in named.TITLES and (found := self._of_named(suite, word))):
                    raise InputError(where + unknown_id(word, self.atlas, "problem, suite, file or folder"))
                members += found
        return members

    def _of_named(self, name: str, only: str | None = None) -> list[Entry | Guest]:
        if name not in self._named:
            self._named[name] = named.known(name, self.atlas)
        known, wanted = self._named[name], [one for one in named.identities(name, self.atlas) if only in (None, one.id)]
        known |= {guest.entry.id: guest for guest in self.place([one for one in wanted if one.id not in known])}
        return [known[one.id] for one in wanted if one.id in known]

    def place(self, identities: Sequence[Identity]) -> list[Guest]:
        """Problems of the catalogue. One that cannot be fetched stops the run."""

        def read(identity: Identity) -> list[Candidate]:
            problem = problem_of(identity, self.data_dir)
            return [Candidate(identity, lambda: problem)]

        return list(self._placed([partial(read, identity) for identity in identities]))

    def _folder(self, folder: Path) -> list[Guest]:
        def read(table: TableSource) -> list[Candidate]:
            prefix = folder.resolve().name  # so that no id is one of the atlas's
            return [replace(one, identity=replace(one.identity, id=f"{prefix}/{one.identity.id}")) for one in table()]

        if not (tables := folder_tables(folder, self.manifest)):
            raise InputError(f"The folder {folder} holds no table.")
        return list(self._placed([partial(read, table) for table in tables], folder.resolve()))

    def _placed(self, tables: Sequence[TableSource], folder: Path | None = None) -> Iterator[Guest]:
        entries, left_out = profile_tables(tables, self.atlas.protocol, self.plugins, self.jobs, self.report)
        self._left_out |= left_out
        for entry in entries:
            try:
                yield Guest(entry, locate(entry.profile, self.atlas), folder)
            except InputError as error:
                self._left_out[entry.id] = str(error)


def read_ids(path: Path) -> list[str]:
    """From a list with # comments, a CSV file with a column `id`, or JSON with a list or the key `ids`."""
    with path.open("rb") as file:
        content = file.read(_LARGEST_LIST)
    try:
        text = content.decode(json.detect_encoding(content)).strip()
        if text.startswith(("{", "[")):
            document = json.loads(text)
            return [str(word) for word in (document if isinstance(document, list) else document["ids"])]
        lines = text.splitlines()
        if lines and "id" in next(csv.reader(lines[:1])):
            return [row["id"] for row in csv.DictReader(lines) if row["id"]]
    except (ValueError, KeyError, TypeError, csv.Error) as error:
        raise InputError(f"{path} is not a list of ids. To place tables, give the folder that holds them.") from error
    return [word for line in lines for word in _words(line.partition("#")[0])]


def unknown_id(word: str, atlas: Atlas, what: str = "problem") -> str:
    """Says so, and suggests the ids that hold the word, in the id or in the name, or else are spelt much like it."""
    problems = [*atlas.entries, *named.identities("adbench", atlas)]
    wanted = word.casefold()
    holding = sorted(
        (one.id for one in problems if wanted in f"{one.id} {one.name}".casefold()),
        key=lambda key: not key.startswith(wanted),
    )
    near = holding or get_close_matches(wanted, [*(one.id for one in problems), *named.TITLES], _SUGGESTIONS)
    hint = f"Did you mean {listed(near, _SUGGESTIONS)}?" if near else "`occdash export` lists the ids."
    return f"There is no {what} {word[:100]!r} on the atlas {atlas.name}. {hint}"


def _words(text: str) -> list[str]:
    return re.findall(r"""[^\s,;"']+""", text)


def _name(part: str | Path | Suite) -> str:
    if isinstance(part, Suite):
        return part.name
    if isinstance(part, str) and part.casefold() in named.TITLES:
        return named.TITLES[part.casefold()]
    return Path(part).resolve().name if os.path.exists(part) else "The suite"  # noqa: PTH110
