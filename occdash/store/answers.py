"""What an uploader has said of each row in a review. These cannot be computed again, so they are stored at once."""

from occdash.errors import InputError, StaleError
from occdash.store.documents import read_document, understanding, write_document
from occdash.store.uploads import Upload

VERDICTS = ("outlier", "normal", "skip")


def read_answers(upload: Upload) -> dict[int, str]:
    """One of VERDICTS by row number, in the order that they were given."""
    stored = read_document(upload.folder / "answers.json", answers=list) or {"answers": []}
    with understanding("file answers.json"):
        return {int(row): VERDICTS[VERDICTS.index(verdict)] for row, verdict in stored["answers"]}


def save_answer(upload: Upload, row: int, verdict: str | None, seen: str | None = None) -> None:
    """None takes an answer back. `seen` is the row's answer in the view that this comes from, "" for none."""
    if verdict is not None and verdict not in VERDICTS:
        raise InputError(f"An answer is one of: {', '.join(VERDICTS)}.")
    with upload.held():
        stored = read_answers(upload)
        if seen is not None and (now := stored.get(row, "")) not in (seen, verdict or ""):
            change = f"got the answer “{now}”" if now else "lost its answer"
            raise StaleError(f"Row {row:,} has {change} in another tab meanwhile, so it is left as it is.")
        answers = [answer for answer in stored.items() if answer[0] != row]
        write_document(upload.folder / "answers.json", {"answers": answers + ([(row, verdict)] if verdict else [])})
