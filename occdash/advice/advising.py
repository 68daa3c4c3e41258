"""Which detector to use on a problem, and why."""

from collections.abc import Iterator, Sequence

import numpy as np

from occdash.advice.columns import ColumnAdvice, column_advice
from occdash.advice.diagnosis import diagnose, suspect_rows
from occdash.advice.evidence import FAR_SHORT, Evidence, evidence_for
from occdash.advice.gains import growth_for
from occdash.advice.learning import HeldOutChecks
from occdash.advice.next_steps import next_steps
from occdash.advice.ranking import overrules, rank
from occdash.advice.results import Advice, Ranked
from occdash.advice.selection import selection_warnings
from occdash.atlas.atlas import Atlas
from occdash.atlas.profiling import held_out
from occdash.atlas.summary import HOME_GROUND, leaderboard
from occdash.detectors.plugin import Plugins
from occdash.detectors.registry import is_built_in
from occdash.method.folds import MIN_OUTLIERS, make_folds
from occdash.method.validation import HeldOut
from occdash.scoring.models.fitting import ALL_ROUND, LEARNED, OVERRULING_OUTLIERS, known_rows
from occdash.scoring.scorer.blocks import Blocks
from occdash.tables.preparation import Prepared
from occdash.tables.table import counted


class Groundwork:
    """The part of the advice that needs no detector's verdicts, so it can be done while they are being fitted."""

    def __init__(self, prepared: Prepared, atlas: Atlas) -> None:
        self.folds = make_folds(len(prepared.problem.targets), len(prepared.problem.outliers), atlas.protocol)
        self.blocks = Blocks.of(prepared, atlas.protocol.folds)
        if self.blocks:
            targets = np.concatenate([self.folds[0].train, self.folds[0].targets])
            self.folds = self.blocks.folds(targets, np.unique(np.concatenate([fold.outliers for fold in self.folds])))
        self.checks = None
        self.columns = ColumnAdvice()
        if (rows := HeldOut(self.folds, {})).is_outlier.any():
            self.checks = HeldOutChecks(known_rows(prepared), self.folds, self.blocks)
            self.columns = column_advice(prepared, rows, self.checks.fold_models, self.blocks)
        self.suspects = suspect_rows(prepared)
        self.warnings = (*selection_warnings(prepared), *self.columns.warnings)
        self.record = {standing.detector: standing.mean_auc for standing in leaderboard(atlas.entries)}


def advise(
    prepared: Prepared,
    atlas: Atlas,
    held: HeldOut | None = None,
    groundwork: Groundwork | None = None,
    *,
    plugins: Plugins | None = None,
    jobs: int = -1,
) -> Advice:
    """`held` is the profile's cross-validation, which serves unless a time or a group column calls for other folds."""
    problem = prepared.problem
    ground = groundwork or Groundwork(prepared, atlas)
    blocks = ground.blocks
    if blocks or held is None:
        held = held_out(problem, atlas.protocol, folds=ground.folds, plugins=plugins, jobs=jobs)

    ranking = alone = tuple[Ranked, ...]()
    if ground.checks:
        rivals = ground.checks.with_detectors(held)
        ranking = rank(rivals, ground.record | {LEARNED: 2, ALL_ROUND: 1}, blocks)
        alone = rank(held, ground.record, blocks)
        learned = next(ranked for ranked in ranking if ranked.detector == LEARNED)
        # A plugin is ranked, but scoring must work wherever the advice is read.
        rival = next(ranked for ranked in ranking if is_built_in(ranked.detector) and ranked is not learned)
        best = rival if overrules(rivals, rival.detector, LEARNED, blocks) else learned
        detector, reasons = best.detector, tuple(_measured_reasons(best, learned, ranking, held))
        headline = f"Use {detector}: AUC {best.auc:.3f} on your rows (95% interval {best.low:.3f} to {best.high:.3f})."
        auc = learned.auc
    else:
        detector, reasons = ALL_ROUND, tuple(_atlas_reasons(evidence_for(atlas)))
        headline = f"Use {detector}: the all-round choice."
        auc = None

    sizes = (len(problem.targets), len(problem.outliers))
    gains = growth_for(atlas).gains(*sizes, auc)
    return Advice(
        detector=detector,
        basis="cross-validation" if ranking else "atlas",
        folds="shuffled" if blocks is None else "group" if blocks.position is None else "time",
        headline=headline,
        reasons=(*reasons, *(_method_notes(blocks, atlas) if ranking else ())),
        ranking=ranking,
        findings=tuple(diagnose(prepared, ranking, alone, ground.suspects)),
        suspects=ground.suspects,
        warnings=ground.warnings,
        gains=gains,
        columns=ground.columns.useful,
        noise_columns=ground.columns.noise,
        next_steps=next_steps(gains, *sizes, auc),
    )


def _measured_reasons(best: Ranked, learned: Ranked, ranking: Sequence[Ranked], held: HeldOut) -> Iterator[str]:
    count, first = len(np.unique(held.row[held.is_outlier])), ranking[0]
    if not is_built_in(first.detector):
        yield f"Your plugin {first.detector} ranks first, with AUC {first.auc:.3f}."
    if best is not learned:
        yield f"It is clearly ahead of {LEARNED}, which learns from your known outliers and reaches {learned.auc:.3f}."
        yield f"Its AUC is optimistic, because it was picked as the best of {len(ranking)} on these same rows."
        return
    yield "It learns from your known outliers, and still flags rows that are odd in new ways."
    yield "Its AUC is from rows, normal and not, that it had not seen."
    if first is not learned and is_built_in(first.detector):
        doubt = f"fewer than {OVERRULING_OUTLIERS}" if count < OVERRULING_OUTLIERS else "so few"
        yield (
            f"{first.detector} reaches {first.auc:.3f}, but the best of {len(ranking)} is optimistic, and with {doubt} "
            "outliers such a lead is often luck."
        )
    elif first is learned and not any(ranked.tied for ranked in ranking[1:]):
        yield "It is clearly ahead of every other detector."


def _atlas_reasons(evidence: Evidence | None) -> Iterator[str]:
    yield f"With fewer than {MIN_OUTLIERS} known outliers, no detector can be measured on your rows."
    if evidence is None:
        return
    choice = evidence.all_round
    yield (
        f"On the {counted(choice.problems, 'problem')} of the {choice.atlas} atlas, with each family counted once, it "
        f"fell short of the best detector by {choice.mean_shortfall:.3f} AUC on average: by more than {HOME_GROUND} "
        f"on {choice.share_short:.0%} of them, and by more than {FAR_SHORT} on {choice.share_far_short:.0%}."
    )


def _method_notes(blocks: Blocks | None, atlas: Atlas) -> Iterator[str]:
    folds = (
        ""
        if blocks is None
        else f", with {'whole groups' if blocks.position is None else 'stretches of time'} held out"
    )
    yield (
        f"Each AUC is that of the whole model{folds}: the detector, with the checks on single values and rules "
        "included. The map has the detectors alone."
    )
    if not atlas.protocol.standardise:
        yield f"The {atlas.name} atlas takes features as they are stored, so its detectors' AUCs depend on their units."
