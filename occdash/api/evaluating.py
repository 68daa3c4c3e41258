"""`evaluate`: how good the advice is, on an atlas's own problems."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from occdash.advice.evaluation import evaluate_advice
from occdash.advice.evidence import Evidence
from occdash.atlas.files import DEFAULT_ATLAS, atlas_folder, load_atlas, save_atlas

_REPORT_EVERY = 50


def evaluate(
    atlas: str | Path = DEFAULT_ATLAS,
    *,
    data_dir: str | Path | None = None,
    save: bool = False,
    report: Callable[[str], None] = lambda line: None,
) -> Evidence:
    """Measure each way of choosing a detector on an atlas's problems, with whole families left out.

    Parameters
    ----------
    atlas : "wide", or the folder of your own.
    data_dir : the folder of its tables. Without it, the catalogue's are downloaded.
    save : store the result in the atlas, whose advice quotes it from then on.
    report : called with a line of progress.

    Example
    -------
    >>> occdash.evaluate("our-atlas", data_dir="tables").gain(5).mean
    """

    def on_progress(done: int, total: int) -> None:
        if done % _REPORT_EVERY == 0 or done == total:
            report(f"{done} of {total} problems")

    loaded = load_atlas(atlas)
    evidence = evaluate_advice(loaded, None if data_dir is None else Path(data_dir), on_progress)
    if save:
        save_atlas(replace(loaded, extras={**loaded.extras, "advice": evidence.to_json()}), atlas_folder(atlas))
    return evidence
