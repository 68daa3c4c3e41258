"""`evaluate`: how good the advice is, on an atlas's own problems."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from occdash.advice.evaluation import evaluate_advice
from occdash.advice.evidence import Evidence
from occdash.advice.gains import FEWEST_FAMILIES
from occdash.advice.growth import measure_growth
from occdash.atlas.files import DEFAULT_ATLAS, atlas_folder, load_atlas, save_atlas
from occdash.errors import InputError

_REPORT_EVERY = 50


def evaluate(
    atlas: str | Path = DEFAULT_ATLAS,
    *,
    data_dir: str | Path | None = None,
    save: bool = False,
    only_gains: bool = False,
    report: Callable[[str], None] = lambda line: None,
) -> Evidence:
    """Measure each way of choosing a detector on an atlas's problems, and what more data brings to the model.

    Whole families are left out. An atlas with fewer than 50 families borrows the second from "wide".

    Parameters
    ----------
    atlas : "wide", or the folder of your own.
    data_dir : the folder of its tables. Without it, the catalogue's are downloaded.
    save : store the result in the atlas, whose advice quotes it from then on.
    only_gains : measure only what more data brings, and keep the rest as the atlas has it.
    report : called with a line of progress.

    Example
    -------
    >>> occdash.evaluate("our-atlas", data_dir="tables").gain(5).mean
    """

    def on_progress(things: str, done: int, total: int) -> None:
        if done % _REPORT_EVERY == 0 or done == total:
            report(f"{done} of {total} {things}")

    loaded = load_atlas(atlas)
    folder = None if data_dir is None else Path(data_dir)
    if not only_gains:
        evidence = evaluate_advice(loaded, folder, partial(on_progress, "problems"))
    elif "advice" in loaded.extras:
        evidence = Evidence.from_json(loaded.extras["advice"])
    else:
        raise InputError(f"The atlas {loaded.name} has not been evaluated yet, so there is nothing to keep of that.")
    extras = dict(loaded.extras)
    if growth := measure_growth(loaded, folder, partial(on_progress, "draws of growing samples")):
        evidence = replace(evidence, forecasts=growth.reliabilities())
        extras["gains"] = growth.to_json()
    else:
        report(f"With fewer than {FEWEST_FAMILIES} families of enough rows, it borrows the gains of {DEFAULT_ATLAS}.")
    if save:
        save_atlas(replace(loaded, extras=extras | {"advice": evidence.to_json()}), atlas_folder(atlas))
    return evidence
