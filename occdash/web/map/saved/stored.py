"""Reading a server's uploads and traces from outside it."""

from functools import cached_property

from occdash import paths
from occdash.arrays import Json
from occdash.atlas.atlas import Atlas
from occdash.jobs.state import JobState
from occdash.store.jobs import StoredJob
from occdash.store.uploads import UploadStore
from occdash.web.server.workspace import Workspace


class StoredWork(Workspace):
    """Sees what a visitor with the link would. It starts and tidies nothing, since the server may be running."""

    def __init__(self, atlas: Atlas) -> None:
        self.atlases = {atlas.name: atlas}

    @cached_property
    def store(self) -> UploadStore:  # type: ignore[override]
        """Opened only for a link that needs it, which spares others a home that can be written to."""
        return UploadStore(paths.home().resolve() / "uploads", 0)

    def ensure(self, job: StoredJob, question: Json) -> JobState:
        return JobState("", "done")
