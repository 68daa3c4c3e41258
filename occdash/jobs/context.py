"""What a task is given inside a worker process: its job, and the means to load what the job speaks of."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TypeVar

from occdash.arrays import Json
from occdash.atlas.atlas import Atlas
from occdash.atlas.files import load_atlas
from occdash.detectors.plugin import Plugins, import_plugins
from occdash.errors import InputError
from occdash.jobs.state import JobProgress
from occdash.limits import Limits
from occdash.store.jobs import StoredJob
from occdash.store.uploads import Upload
from occdash.tables.choices import Choices
from occdash.tables.preparation import Prepared, prepare
from occdash.tables.reading import Chunk, read_chunks, read_table
from occdash.tables.table import ReadOptions, Table

T = TypeVar("T")
_last_table: dict[tuple[Path, ReadOptions], Table] = {}


@dataclass(frozen=True)
class Context:
    """The server's own settings. `atlases` (folders) and `fingerprints` go by an atlas's name in links."""

    atlases: dict[str, str]
    fingerprints: dict[str, str]
    data_dir: str | None
    limits: Json
    jobs: int = -1


@dataclass(frozen=True)
class Work:
    job: StoredJob
    context: Context
    report: Callable[[JobProgress], None]

    @cached_property
    def question(self) -> Json:
        return self.job.question()

    @cached_property
    def upload(self) -> Upload:
        return _present(Upload.read(self.job.holder))

    @cached_property
    def options(self) -> ReadOptions:
        return ReadOptions.from_json(self.upload.options())

    @cached_property
    def choices(self) -> Choices:
        return Choices.from_json(_present(self.upload.settings())["choices"])

    @property
    def limits(self) -> Limits:
        return Limits(**self.context.limits)

    @property
    def atlas(self) -> Atlas:
        name = self.question["atlas"]
        return _load_atlas(_present(self.context.atlases.get(name)), self.context.fingerprints[name])

    @property
    def plugins(self) -> Plugins | None:
        """Only whoever runs the server can name a module here; an atlas never does."""
        module = os.environ.get("OCCDASH_PLUGIN")
        return import_plugins(module) if module else None

    def table(self, options: ReadOptions) -> Table:
        """The uploaded table. The last one is kept, since each change to a preview asks for it again."""
        key = self.upload.path, options
        if key not in _last_table:
            _last_table.clear()
            self.report(JobProgress("Reading the table"))
            _last_table[key] = read_table(self.upload.path, options, self.limits, self.upload.name)
        return _last_table[key]

    def chunks(self) -> Iterator[Chunk]:
        """The uploaded table again, with its cells as they are written."""
        return read_chunks(self.upload.path, self.options, self.limits)

    def prepared(self) -> Prepared:
        """The uploaded table under the choices that its uploader confirmed."""
        return prepare(self.table(self.options), self.choices, self.limits)


@cache
def _load_atlas(folder: str, fingerprint: str) -> Atlas:
    atlas = load_atlas(Path(folder))
    if atlas.fingerprint != fingerprint:
        raise InputError(f"The atlas {atlas.name} was rebuilt while the server ran. Restart the server to use it.")
    return atlas


def _present(value: T | None) -> T:
    if value is None:
        raise InputError("What this job was about is no longer on the server.")
    return value
