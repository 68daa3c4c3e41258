"""What a job leaves on disk: its request, its result so far, and how it ended."""

import hashlib
import json
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from occdash.arrays import Json
from occdash.store.documents import read_document, understanding, write_document

JOB_NAME = re.compile(r"[a-z]+-[0-9a-f]{16}-[0-9a-f]{8}")


@dataclass(frozen=True)
class StoredJob:
    """The folder `<holder>/jobs/<kind>-<question>-<edition>`, which need not exist yet.

    The name follows from what is asked, so asking again finds the same job. The edition stands for the build of the
    atlas or of the scorer: another one gets new jobs, and those of the old one stay as they are.
    """

    folder: Path

    @classmethod
    def asking(cls, holder: Path, kind: str, question: Json, edition: str = "") -> Self:
        return cls(holder / "jobs" / f"{kind}-{_digest(question)[:16]}-{_digest(edition)[:8]}")

    @classmethod
    def all_in(cls, holder: Path, kind: str = "*") -> list[Self]:
        return [cls(request.parent) for request in holder.glob(f"jobs/{kind}-*/request.json")]

    @classmethod
    def latest_in(cls, holder: Path, kind: str) -> Self | None:
        with understanding("job"):
            return max(cls.all_in(holder, kind), key=lambda job: (job.request() or {}).get("time", 0), default=None)

    @property
    def holder(self) -> Path:
        return self.folder.parents[1]

    @property
    def id(self) -> str:
        return f"{self.holder.name}-{self.folder.name}"

    @property
    def kind(self) -> str:
        return self.folder.name.partition("-")[0]

    @property
    def output(self) -> Path:
        """Where a job may leave a table that is too large for its result."""
        return self.folder / "output.csv"

    def other_editions(self) -> list[Self]:
        """The jobs that asked the same of other builds of the atlas."""
        question = self.folder.name.rpartition("-")[0]
        return [job for job in self.all_in(self.holder, question) if job != self]

    def done_alike(self, **asked: object) -> list[Self]:
        """The finished jobs of this kind and edition whose questions hold these values, the latest last."""
        found = []
        for request in self.folder.parent.glob(f"{self.kind}-*-{self.folder.name.rpartition('-')[2]}/request.json"):
            job = type(self)(request.parent)
            stored, outcome = job.request() or {}, job.outcome() or {}
            if outcome.get("status") == "done" and asked.items() <= stored.get("question", {}).items():
                found.append((stored.get("time", 0), job))
        return [job for _, job in sorted(found, key=lambda each: each[0])]

    def forget_alike(self, kept: int, **asked: object) -> None:
        """Delete all but the latest. Every answer asks for a new job, and any of them can be done again."""
        for job in self.done_alike(**asked)[:-kept]:
            (job.folder / "request.json").unlink(missing_ok=True)  # From here on, nobody has asked for it.
            shutil.rmtree(job.folder, ignore_errors=True)

    def request(self) -> Json | None:
        return read_document(self.folder / "request.json", question=dict)

    def question(self) -> Json:
        return dict((self.request() or {}).get("question", {}))

    def result(self) -> Json | None:
        return read_document(self.folder / "result.json")

    def outcome(self) -> Json | None:
        return read_document(self.folder / "outcome.json", status=str, message=str)

    def begin(self, request: Json) -> None:
        # No `parents`: a job must not bring a deleted upload's folder back.
        self.folder.parent.mkdir(exist_ok=True)
        self.folder.mkdir(exist_ok=True)
        write_document(self.folder / "request.json", request)
        # The dot files are what a killed worker left half written.
        for stale in [self.folder / "outcome.json", *self.folder.glob(".*")]:
            stale.unlink(missing_ok=True)

    def save_result(self, result: Json) -> None:
        write_document(self.folder / "result.json", result)

    def end(self, outcome: Json) -> None:
        write_document(self.folder / "outcome.json", outcome)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
