"""Uploaded files and all that was computed from them, one folder each. Only the uploader ever deletes one."""

import hashlib
import os
import re
import secrets
import shutil
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from typing import IO, Self

from occdash.arrays import Json
from occdash.errors import InputError, StaleError
from occdash.limits import size_in_words
from occdash.store.documents import DamagedError, read_document, understanding, write_document
from occdash.store.jobs import JOB_NAME, StoredJob
from occdash.store.kinds import STORED
from occdash.store.locks import locked
from occdash.store.migrations import READER, read_as_before
from occdash.store.writing import replacing

_UPLOAD_ID = re.compile(r"u[0-9a-f]{31}")
_TABLE_FILE = re.compile(r"table-[0-9a-f]{16}")
_SHARED = "shared"
_PORTRAIT_SHARED = "portrait-shared"

_LOCKS = {digit: threading.Lock() for digit in "0123456789abcdef"}  # An upload has one of these, by its id's end.
_NAMING = threading.Lock()


def is_upload_id(text: str) -> bool:
    return _UPLOAD_ID.fullmatch(text) is not None


def told_apart(title: str, taken: Collection[str]) -> str:
    """The second “a.csv” is “a.csv (2)”."""
    titles = (title if copy == 1 else f"{title} ({copy})" for copy in range(1, len(taken) + 2))
    return next(each for each in titles if each not in taken)


@dataclass(frozen=True)
class Upload:
    """`name` is the user's file name, and `title` what the upload is called. Neither is ever part of a path."""

    folder: Path
    name: str
    owner: str
    created: float
    title: str

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        record = read_document(folder / "upload.json", name=str, owner=str, created=Real)
        if record is None:
            return None
        return cls(folder, record["name"], record["owner"], record["created"], str(record.get("title", record["name"])))

    @classmethod
    def salvage(cls, folder: Path) -> Self:
        """Enough of an upload with a damaged record to list and delete it. The `owner` is empty if nothing tells."""
        record: Json = {}
        requests = []
        with suppress(InputError):
            record = read_document(folder / "upload.json") or {}
        for job in StoredJob.all_in(folder):
            with suppress(InputError):
                requests.append(read_document(job.folder / "request.json", time=Real, visitor=str) or {})
        first = min(requests, key=lambda request: request["time"], default={})  # Nobody else had the link by then.
        owner = str(record.get("owner") or first.get("visitor", ""))
        name = str(record.get("name", "A damaged upload"))
        return cls(folder, name, owner, folder.stat().st_mtime, name)

    @contextmanager
    def held(self, seen: str | None = None) -> Iterator[None]:
        """Keep other requests and servers from changing it. Raises FileNotFoundError if one has deleted it.

        `seen` is the `revision` of the view from which a change is asked for.
        """
        lock = self.folder.parents[1] / "locks" / self.id[-1]
        with _LOCKS[self.id[-1]], locked(lock, 30, "Another server is busy with this upload. Try again."):
            self.folder.stat()
            if seen not in (None, self.revision()):
                raise StaleError(f"{self.title} has changed since this was shown, so it is left as it is.")
            yield

    def revision(self) -> str:
        """Changes with all that the uploader has said of it."""
        said = [self.folder / f"{name}.json" for name in ("upload", "settings", "answers")]
        digest = hashlib.sha256()
        for path in [*said, *sorted(self.folder.glob("table-*.json"))]:
            with suppress(OSError):
                digest.update(path.read_bytes())
        return digest.hexdigest()[:16]

    def save(self) -> None:
        record = {"name": self.name, "owner": self.owner, "created": self.created, "title": self.title}
        write_document(self.folder / "upload.json", record)

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def path(self) -> Path:
        return self.folder / "table"

    def table(self, file: str) -> Path:
        """A further table that was kept with this upload."""
        if not (_TABLE_FILE.fullmatch(file) and (self.folder / file).exists()):
            raise InputError("That table is not stored with this upload.")
        return self.folder / file

    def settings(self) -> Json | None:
        """How the uploader said that the file is to be read, or None until they have."""
        return read_document(self.folder / "settings.json")

    def batch(self) -> str | None:
        """A name that the uploads share which were placed in one go."""
        return (self.settings() or {}).get("batch")

    def options(self) -> Json:
        """How the file is read, once that is confirmed."""
        with understanding("upload"):
            options = dict((self.settings() or {})["options"])
            if all(map(_is_of_this_reader, StoredJob.all_in(self.folder, "place"))):
                return options
            jobs = [job for kind in ("preview", "rows") for job in StoredJob.all_in(self.folder, kind)]
            earlier = [job for job in jobs if not _is_of_this_reader(job)]
            return read_as_before(
                options, (job.result() or {} for job in earlier if job.question().get("rows", "own") == "own")
            )

    def scorers(self) -> set[str | None]:
        """The editions of the scorer under which it was placed. Up to release 2.0, a job named none."""
        return {(job.request() or {}).get("scorer") for job in StoredJob.all_in(self.folder, "place")}

    def confirm(self, settings: Json) -> None:
        """Settings are given once, so that a link keeps showing what its sender saw."""
        with self.held():
            if self.settings() not in (None, settings):
                raise InputError("This upload is already placed. Make a copy to place it with other choices.")
            write_document(self.folder / "settings.json", settings)

    def start(self) -> str:
        """What the table holds: "normal" rows, "labelled" ones, or "unknown". The first release did not ask."""
        settings = self.settings() or {}
        start = str(settings.get("start") or "normal")
        return "labelled" if start == "normal" and settings.get("choices", {}).get("label") else start

    def files(self) -> list[Json]:
        """The further tables, oldest first: each one's `file` and `name`, and the `options` by which it is read."""
        files = {}
        with understanding("list of files"):
            for job in StoredJob.all_in(self.folder, "score"):  # The first release named them only here.
                if table := (asked := job.question())["table"]:
                    files[table["file"]] = table | {"options": asked["options"]}
            for file in self.folder.glob("table-*.json"):
                files[file.stem] = {"file": file.stem, **(read_document(file, name=str, options=dict) or {})}
        kept = [file for file in files if _TABLE_FILE.fullmatch(file) and (self.folder / file).exists()]
        return [files[file] for file in sorted(kept, key=lambda file: (self.folder / file).stat().st_mtime_ns)]

    def describe_file(self, file: str, name: str, options: Json) -> None:
        write_document(self.table(file).with_suffix(".json"), {"name": name, "options": options})

    def shares_portrait(self) -> bool:
        """Whether a link shows its portrait to others. That is made from the rows, so it takes the uploader's word."""
        return (self.folder / _PORTRAIT_SHARED).exists()

    def share_portrait(self, shared: bool) -> None:
        if shared:
            (self.folder / _PORTRAIT_SHARED).touch()
        else:
            (self.folder / _PORTRAIT_SHARED).unlink(missing_ok=True)

    def jobs_on(self, file: str) -> list[StoredJob]:
        """Those that check a further table, the latest last."""
        with understanding("job"):
            asked = {
                job: job.request() or {} for kind in ("rows", "score") for job in StoredJob.all_in(self.folder, kind)
            }
            jobs = [job for job, request in asked.items() if file == _file_in(request.get("question", {}))]
            return sorted(jobs, key=lambda job: asked[job].get("time", 0))

    def remove_file(self, file: str) -> None:
        """With all that holds its rows."""
        path = self.table(file)
        for job in self.jobs_on(file):
            shutil.rmtree(job.folder, ignore_errors=True)
        path.unlink()
        path.with_suffix(".json").unlink(missing_ok=True)

    def draft(self) -> Json | None:
        """What the uploader had chosen in the preview when they left it."""
        with suppress(DamagedError):
            return read_document(self.folder / "draft.json", options=dict, choices=dict)
        return None

    def save_draft(self, settings: Json) -> None:
        write_document(self.folder / "draft.json", settings)


def _is_of_this_reader(job: StoredJob) -> bool:
    return (job.request() or {}).get("reader") == READER


def _file_in(question: Json) -> object:
    return question.get("rows") or (question.get("table") or {}).get("file")


class UploadStore:
    """`root/<upload id>/` for each upload, and `root/shared/` for the jobs on an atlas's own problems."""

    def __init__(self, root: Path, quota_bytes: int) -> None:
        self.root = root
        self.shared = root / _SHARED
        self._quota_bytes = quota_bytes
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.shared.mkdir(exist_ok=True)

    def add(self, content: IO[bytes], size: int, name: str, owner: str) -> Upload:
        with self._staging() as staging:
            self._save_file(staging / "table", content, size)
            return self._publish(staging, name, owner)

    def adopt(self, file: Path, name: str, owner: str) -> Upload:
        """Make an upload of a file that lies in the store already, such as one that was unpacked from another."""
        self.check_room()
        with self._staging() as staging:
            file.rename(staging / "table")
            return self._publish(staging, name, owner)

    def add_table(self, upload: Upload, content: IO[bytes], size: int, name: str = "table") -> str:
        """Keep a further table with an upload, and return the name by which `Upload.table` finds it."""
        file = f"table-{secrets.token_hex(8)}"
        self._save_file(upload.folder / file, content, size)
        upload.describe_file(file, name, {})
        return file

    def rename(self, upload: Upload, title: str) -> None:
        replace(upload, title=self._free_title(title, upload)).save()

    def check_room(self, size: int = 0) -> None:
        if self.used_bytes() + size > self._quota_bytes:
            raise InputError(
                f"The server's space for uploads ({size_in_words(self._quota_bytes)}) is used up. "
                "Delete an upload that you no longer need, or raise OCCDASH_MAX_DISK_BYTES."
            )

    def used_bytes(self) -> int:
        total = 0
        for folder, _, files in os.walk(self.root):
            for file in files:
                with suppress(FileNotFoundError):  # Replaced or deleted while we count.
                    total += Path(folder, file).stat().st_size
        return total

    def get(self, upload_id: str) -> Upload | None:
        return Upload.read(self.root / upload_id) if is_upload_id(upload_id) else None

    def get_even_if_damaged(self, upload_id: str) -> Upload | None:
        try:
            return self.get(upload_id)
        except DamagedError:
            return Upload.salvage(self.root / upload_id)

    def job(self, job_id: str) -> StoredJob | None:
        holder, _, name = job_id.partition("-")
        if not ((is_upload_id(holder) or holder == _SHARED) and JOB_NAME.fullmatch(name)):
            return None
        job = StoredJob(self.root / holder / "jobs" / name)
        return None if job.request() is None else job

    def owned_by(self, owner: str) -> list[Upload]:
        """Newest first."""
        uploads = []
        for folder in self.root.iterdir():
            with suppress(InputError, OSError):  # One unreadable upload must not hide the others.
                if (upload := self.get_even_if_damaged(folder.name)) and upload.owner == owner:
                    uploads.append(upload)
        return sorted(uploads, key=lambda upload: -upload.created)

    def delete(self, upload: Upload) -> None:
        """For whoever holds the upload. It is renamed first, so that nobody sees half of it."""
        shutil.rmtree(upload.folder.rename(self.root / f".{upload.id}"), ignore_errors=True)

    def sweep(self, older_than: float = 3600) -> None:
        """Remove what a crash left half written or half deleted."""
        for folder in self.root.glob(".*"):
            if time.time() - folder.stat().st_mtime > older_than:
                shutil.rmtree(folder, ignore_errors=True)

    def _publish(self, staging: Path, name: str, owner: str) -> Upload:
        with _NAMING:
            upload = Upload(staging, name, owner, time.time(), name)
            (upload := replace(upload, title=self._free_title(name, upload))).save()
            return replace(upload, folder=staging.rename(self.root / f"u{secrets.token_hex(16)[:31]}"))

    def _free_title(self, title: str, upload: Upload) -> str:
        return told_apart(title, {other.title for other in self.owned_by(upload.owner) if other.id != upload.id})

    def _save_file(self, path: Path, content: IO[bytes], size: int) -> None:
        self.check_room(size)
        with replacing(path, STORED) as file:
            shutil.copyfileobj(content, file)
            if file.tell() != size:
                raise InputError("Only part of the file arrived. Send it again.")

    @contextmanager
    def _staging(self) -> Iterator[Path]:
        folder = self.root / f".{secrets.token_hex(8)}"
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
