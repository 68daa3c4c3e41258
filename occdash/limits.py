"""Every limit on what users may send and run."""

import os
from dataclasses import dataclass, fields
from typing import Self

from occdash.errors import InputError

MB = 10**6
GB = 10**9

_SPARE_COLUMNS = 100  # for a label, ids and others that are no features


@dataclass(frozen=True)
class Limits:
    """Each field is set by the environment variable of its name: OCCDASH_MAX_UPLOAD_BYTES, and so on."""

    max_upload_bytes: int = 200 * MB
    max_unpacked_bytes: int = 1 * GB
    max_features: int = 20_000
    max_rows: int = 2_000_000  # `find` needs about 0.5 kB a row beside the cells, and a job may take 4 GB
    max_cells: int = 60_000_000
    min_targets: int = 10
    max_tables: int = 50  # in one go, in the browser
    max_queue: int = 20
    max_jobs: int = 1
    max_job_seconds: int = 600
    max_job_memory_bytes: int = 4 * GB
    max_disk_bytes: int = 10 * GB

    @classmethod
    def from_environment(cls) -> Self:
        values = {}
        for field in fields(cls):
            variable = f"OCCDASH_{field.name.upper()}"
            if text := os.environ.get(variable, "").strip():
                if not text.isdecimal() or int(text) < 1:
                    raise InputError(f"{variable} must be a whole number of 1 or more, not {text!r}.")
                values[field.name] = int(text)
        return cls(**values)

    @property
    def upload_refusal(self) -> str:
        return (
            f"The file is larger than the limit of {size_in_words(self.max_upload_bytes)}. "
            "Use a sample of its rows, or raise OCCDASH_MAX_UPLOAD_BYTES."
        )

    def check_upload(self, size: int) -> None:
        if size > self.max_upload_bytes:
            raise InputError(self.upload_refusal)

    def check_tables(self, count: int) -> None:
        if count > self.max_tables:
            raise InputError(
                f"{count:,} tables are more than the limit of {self.max_tables:,} at once. "
                "Send them in parts, or raise OCCDASH_MAX_TABLES."
            )

    def check_unpacked(self, size: int) -> None:
        if size > self.max_unpacked_bytes:
            raise InputError(
                f"The file unpacks to more than the limit of {size_in_words(self.max_unpacked_bytes)}. "
                "Use a sample of its rows, or raise OCCDASH_MAX_UNPACKED_BYTES."
            )

    def check_cells(self, rows: int, columns: int) -> None:
        if columns > self.max_features + min(self.max_features, _SPARE_COLUMNS):
            self.check_features(columns)
        if rows > self.max_rows:
            raise InputError(
                f"{rows:,} rows are more than the limit of {self.max_rows:,}. "
                "Use a sample of them, or raise OCCDASH_MAX_ROWS."
            )
        if rows * columns > self.max_cells:
            raise InputError(
                f"{rows:,} rows by {columns:,} columns is more than the limit of {self.max_cells:,} cells. "
                "Use fewer rows or columns, or raise OCCDASH_MAX_CELLS."
            )

    def check_features(self, features: int) -> None:
        if features > self.max_features:
            raise InputError(
                f"The table has {features:,} features, counting one for each value of a category, and the limit is "
                f"{self.max_features:,}. Drop some columns, or raise OCCDASH_MAX_FEATURES."
            )


def size_in_words(size: int) -> str:
    for unit, name in ((GB, "GB"), (MB, "MB"), (1000, "kB")):
        if size >= unit:
            return f"{round(size / unit, 1):g} {name}"
    return f"{size} bytes"
