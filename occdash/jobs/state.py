"""Where a job stands."""

import errno
from dataclasses import dataclass
from typing import Literal

from occdash.errors import InputError

Status = Literal["queued", "running", "done", "failed", "cancelled", "interrupted"]


@dataclass(frozen=True)
class JobState:
    """`message` says what is being done or why it stopped; `place` counts from 1 and is 0 outside the queue.

    `id` is empty for a job that could not even be stored, and `cancellable` is for the browser that asks.
    """

    id: str
    status: Status
    message: str = ""
    fraction: float | None = None
    place: int = 0
    cancellable: bool = False

    @property
    def active(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def stopped(self) -> bool:
        """Ended without its whole result."""
        return not self.active and self.status != "done"

    @property
    def summary(self) -> str:
        if self.status == "queued":
            return "Next in the queue" if self.place == 1 else f"Number {self.place} in the queue"
        return self.message


@dataclass(frozen=True)
class JobProgress:
    message: str
    fraction: float | None = None


@dataclass(frozen=True)
class Outcome:
    status: Status
    message: str = ""


DISK_FULL = "The server's disk is full. Everything stored before is safe; try again once there is room."


class DiskFullError(InputError):
    pass


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
