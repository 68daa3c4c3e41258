"""The stretch of a log that its uploader has called healthy."""

from occdash.store.documents import read_document, write_document
from occdash.store.uploads import Upload

_FILE = "stretch.json"


def read_stretch(upload: Upload) -> str:
    """The numbers of its first and last row, as in "1-400", or nothing."""
    return str((read_document(upload.folder / _FILE, rows=str) or {"rows": ""})["rows"])


def save_stretch(upload: Upload, rows: str) -> None:
    with upload.held():
        write_document(upload.folder / _FILE, {"rows": rows})
