"""The main program of a worker process. Users' files are parsed here, and never in the web process."""

import json
import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import psutil

from occdash.arrays import Json
from occdash.errors import InputError
from occdash.jobs.context import Context, Work
from occdash.jobs.state import DISK_FULL, JobProgress, Outcome, is_disk_full
from occdash.jobs.tasks import TASKS
from occdash.method.processes import end_with
from occdash.notices import packed
from occdash.store.jobs import StoredJob


def main(server_pid: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends its workers.
    end_with(server_pid, _end)
    # Whatever a library prints must not be taken for a reply.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def reply(message: JobProgress | Outcome) -> None:
        print(json.dumps(packed(asdict(message))), file=replies, flush=True)

    with suppress(BrokenPipeError):
        for line in sys.stdin:
            reply(_carry_out(json.loads(line), reply))
    _end()


def _carry_out(order: Json, report: Callable[[JobProgress], None]) -> Outcome:
    job = StoredJob(Path(order["folder"]))
    try:
        TASKS[job.kind](Work(job, Context(**order["context"]), report))
    except InputError as error:
        return Outcome("failed", str(error))
    except MemoryError:
        return Outcome("failed", "The server has too little memory for this table.")
    except Exception as error:
        if is_disk_full(error):
            return Outcome("failed", DISK_FULL)
        traceback.print_exc()
        return Outcome("failed", "This failed through a fault in occdash. The server's log has the details.")
    return Outcome("done")


def _end() -> None:
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.terminate()
    os._exit(0)


if __name__ == "__main__":
    main(int(sys.argv[1]))
