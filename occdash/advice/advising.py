"""Which detector to use on a problem, and why."""

from collections.abc import Iterator, Sequence

import numpy as np

from occdash.advice.diagnosis import diagnose, suspect_rows
from occdash.advice.evidence import FAR_SHORT, AllRound, Evidence, evidence_for
from occdash.advice.ranking import rank
from occdash.advice.results import Advice, Ranked, Supervised
from occdash.advice.supervised import compare_supervised
from occdash.atlas.atlas import Atlas
from occdash.atlas.profiling import held_out
from occdash.atlas.summary import HOME_GROUND, best_aucs, family_weights, leaderboard, ranking_aucs
from occdash.data.preparation import Prepared
from occdash.data.table import counted
from occdash.detectors.plugin import Plugins
from occdash.detectors.registry import is_built_in
from occdash.errors import InputError
from occdash.method.folds import MIN_OUTLIERS, make_folds
from occdash.method.validation import HeldOut
from occdash.model.blocks import Blocks, correlation_warnings

_DEFAULT_DETECTOR = "nn"


def advise(
    prepared: Prepared, atlas: Atlas, held: HeldOut | None = None, *, plugins: Plugins | None = None, jobs: int = -1
) -> Advice:
    """`held` is the profile's cross-validation, which serves unless a time or a group column calls for other folds."""
    problem, protocol = prepared.problem, atlas.protocol
    folds = make_folds(len(problem.targets), len(problem.outliers), protocol)
    if blocks := Blocks.of(prepared, protocol.folds):
        targets = np.concatenate([folds[0].train, folds[0].targets])
        folds = blocks.folds(targets, np.unique(np.concatenate([fold.outliers for fold in folds])))
    if blocks or held is None:
        held = held_out(problem, protocol, folds=folds, plugins=plugins, jobs=jobs)
    if not any(map(is_built_in, held.scores)):
        raise InputError(f"No detector could run on these rows. {next(iter(held.failures.values()), '')}")

    ranking: tuple[Ranked, ...] = ()
    supervised = None
    if held.is_outlier.any():
        record = {standing.detector: standing.mean_auc for standing in leaderboard(atlas.entries)}
        ranking = rank(held, record, blocks)
        supervised = compare_supervised(problem, held, ranking[0].detector, blocks)
        # A plugin is ranked, but scoring must work wherever the advice is read.
        best = next(ranked for ranked in ranking if is_built_in(ranked.detector))
        detector, reasons = best.detector, tuple(_measured_reasons(best, ranking, supervised, held))
        headline = f"Use {detector}: AUC {best.auc:.3f} on your rows (95% interval {best.low:.3f} to {best.high:.3f})."
    else:
        evidence = evidence_for(atlas)
        choice = _all_round(atlas, evidence, held)
        detector, reasons = choice.detector if choice else _DEFAULT_DETECTOR, tuple(_atlas_reasons(choice, evidence))
        headline = f"Use {detector}: " + (
            f"the best all-round choice on the {choice.atlas} atlas." if choice else "a sound default."
        )

    suspects = suspect_rows(prepared, held)
    return Advice(
        detector=detector,
        basis="cross-validation" if ranking else "atlas",
        folds="shuffled" if blocks is None else "time" if prepared.groups is None else "group",
        headline=headline,
        reasons=(*reasons, *_method_notes(prepared, atlas, bool(ranking))),
        ranking=ranking,
        supervised=supervised,
        findings=tuple(diagnose(prepared, ranking, supervised, suspects)),
        suspects=suspects,
        warnings=tuple(correlation_warnings(prepared)),
    )


def _all_round(atlas: Atlas, evidence: Evidence | None, held: HeldOut) -> AllRound | None:
    """The evaluated choice or, if it fails here or there is none, the atlas's best detector that runs."""
    if evidence and not held.failures.keys() & evidence.all_round.detector.split("+"):
        return evidence.all_round
    entries = [entry for entry in atlas.entries if entry.profile.mean_auc is not None]
    for standing in leaderboard(entries):
        if standing.detector in held.scores and is_built_in(standing.detector):
            profiles = [entry.profile for entry in entries]
            own = ranking_aucs(profiles)[:, atlas.detectors.index(standing.detector)]
            return AllRound.of(standing.detector, atlas.name, own, best_aucs(profiles), family_weights(entries))
    return None


def _measured_reasons(
    best: Ranked, ranking: Sequence[Ranked], supervised: Supervised | None, held: HeldOut
) -> Iterator[str]:
    outliers = counted(len(np.unique(held.row[held.is_outlier])), "outlier")
    if ranking[0] is not best:
        yield f"Your plugin {ranking[0].detector} ranks first, with AUC {ranking[0].auc:.3f}."
    if tied := [ranked.detector for ranked in ranking[1:] if ranked.tied]:
        names = ", ".join(tied) if len(tied) <= 6 else f"{len(tied)} other detectors"
        yield f"With {outliers}, the best cannot be told from {names}."
    else:
        yield f"With {outliers}, the best is clearly ahead of every other detector."
    yield f"Its AUC is optimistic, because it was picked as the best of {len(held.scores)} on these same rows."
    if supervised and not supervised.better:
        yield f"A supervised {supervised.classifier} reaches AUC {supervised.auc:.3f}, which is no clear gain."


def _atlas_reasons(choice: AllRound | None, evidence: Evidence | None) -> Iterator[str]:
    yield f"With fewer than {MIN_OUTLIERS} labelled outliers, no detector can be measured on your rows."
    if choice and "+" in choice.detector:
        yield "It is an ensemble: the mean of its members' standardised scores."
    if choice:
        yield (
            f"On {counted(choice.problems, 'problem')} it fell short of the best detector by "
            f"{choice.mean_shortfall:.3f} AUC on average: by more than {HOME_GROUND} on {choice.share_short:.0%} of "
            f"them, and by more than {FAR_SHORT} on {choice.share_far_short:.0%}."
        )
    if evidence:
        three, five, ten = (f"{evidence.gain(outliers).mean:+.3f}" for outliers in (3, 5, 10))
        yield (
            f"Labelling outliers lets your own rows decide. On the {evidence.all_round.atlas} atlas, 3 of them changed "
            f"the mean AUC by {three}, 5 by {five} and 10 by {ten}."
        )


def _method_notes(prepared: Prepared, atlas: Atlas, measured: bool) -> Iterator[str]:
    if measured and (column := prepared.choices.group or prepared.choices.time):
        yield f"These folds are blocks of “{column}”, so the AUCs differ from those behind the position on the map."
    if not atlas.protocol.standardise:
        yield f"The {atlas.name} atlas takes features as they are stored, so this advice depends on their units."
