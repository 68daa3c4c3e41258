"""What the outcomes say. A family of datasets counts once throughout, with the mean AUC of its problems."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import inf, nan
from typing import Literal

import numpy as np
import pandas as pd

from occdash.arrays import Floats, Json
from occdash.atlas.atlas import Atlas, Entry
from occdash.atlas.portfolio import FEWEST_FAMILIES, USUAL_SIZE, Candidates, Portfolio
from occdash.atlas.suites.coverage import Coverage, common_ground
from occdash.atlas.suites.selection import Selection
from occdash.atlas.suites.suite import Suite
from occdash.atlas.summary import FAILED_AUC, FEWEST_IN_REGION
from occdash.comparison import statistics
from occdash.comparison.contribution import Contribution, contribution, resemblances
from occdash.comparison.leads import Leads
from occdash.comparison.running import Outcome
from occdash.comparison.statistics import LEVEL, TIE, Estimate


@dataclass(frozen=True)
class Record:
    """A detector's result. `place` goes by mean rank, `failures` counts problems, and only a plugin has `seconds`."""

    place: int
    detector: str
    auc: Estimate
    rank: Estimate
    failures: int
    seconds: float | None


@dataclass(frozen=True)
class Duel:
    """A plugin against one other detector: its `lead` in AUC, and the families that it wins, ties and loses."""

    plugin: str
    other: str
    lead: Estimate
    wins: int
    ties: int
    losses: int
    p_value: float
    p_holm: float
    verdict: Literal["better", "worse", "undecided"]


@dataclass(frozen=True)
class RegionRecord:
    """A plugin in one region: its `place` by mean AUC, and its `lead` over the atlas's `best` detector there.

    A region with too few families for a conclusion has no `place` and no `best`, and its `lead` is NaN.
    """

    plugin: str
    region: str
    problems: int
    families: int
    place: int | None = None
    best: str | None = None
    lead: Estimate = Estimate(nan, nan, nan)  # noqa: RUF009  It is frozen.


@dataclass(frozen=True, eq=False)
class Results:
    """Plugins' `outcomes` on the problems of `suite`, which passed `selection`, and all that follows from them."""

    suite: Suite
    selection: Selection
    outcomes: Mapping[str, tuple[Outcome, ...]]
    descriptions: Mapping[str, Json]  # each plugin's class and parameters

    @property
    def atlas(self) -> Atlas:
        return self.suite.atlas

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self.suite.entries

    @cached_property
    def coverage(self) -> Coverage | None:
        """What the problems cover of the atlas. None where they are the whole of it."""
        if not self.suite.guests and len(self.entries) == len(self.atlas.map().entries):
            return None
        return Coverage(self.suite, *common_ground(self.suite, self.atlas.entries))

    @cached_property
    def region_names(self) -> dict[str, str]:
        """By problem id."""
        return {entry.id: self.atlas.main_map.region_of(entry.profile).name for entry in self.entries}

    @cached_property
    def aucs(self) -> pd.DataFrame:
        """By problem id and detector, the plugins first. NaN is a failure."""
        ids = [entry.id for entry in self.entries]
        new = pd.DataFrame({name: [outcome.auc for outcome in each] for name, each in self.outcomes.items()}, ids)
        return new.join(pd.DataFrame([entry.profile.auc for entry in self.entries], ids, self.atlas.detectors))

    @cached_property
    def by_family(self) -> pd.DataFrame:
        return self._family_means(self.aucs)

    @cached_property
    def records(self) -> tuple[Record, ...]:
        """The best mean rank first."""
        means = self._ranks.mean()
        places = means.round(9).rank(method="min")
        return tuple(
            Record(
                int(places[name]),
                name,
                Estimate.of(self.by_family[name].to_numpy(), 0, 1),
                Estimate.of(self._ranks[name].to_numpy(), 1, len(means)),
                int(self.aucs[name].isna().sum()),
                sum(outcome.seconds for outcome in self.outcomes[name]) if name in self.outcomes else None,
            )
            for name in means.sort_values(kind="stable").index
        )

    @property
    def rival(self) -> str:
        """The atlas's detector with the best mean rank."""
        return next(record.detector for record in self.records if record.detector not in self.outcomes)

    @cached_property
    def duels(self) -> tuple[Duel, ...]:
        """Each plugin against every other detector. The correction counts a pair of plugins once."""
        others = [record.detector for record in self.records]
        leads = {(a, b): _leads(self.by_family, a, b) for a in self.outcomes for b in others if a != b}
        tests = {pair: statistics.signed_rank(lead) for pair, lead in leads.items()}
        p_values = {frozenset(pair): p_value for pair, (p_value, _) in tests.items()}
        corrected = dict(zip(p_values, statistics.holm(np.array([*p_values.values()])).tolist(), strict=True))
        duels = []
        for pair, lead in leads.items():
            (p_value, direction), p_holm = tests[pair], corrected[frozenset(pair)]
            wins, ties, losses = (int(which.sum()) for which in (lead > TIE, abs(lead) <= TIE, lead < -TIE))
            verdict: Literal["better", "worse", "undecided"]
            verdict = "undecided" if p_holm >= LEVEL else "better" if direction > 0 else "worse"
            duels.append(Duel(*pair, Estimate.of(lead, -1, 1), wins, ties, losses, p_value, p_holm, verdict))
        return tuple(duels)

    @cached_property
    def regions(self) -> tuple[RegionRecord, ...]:
        """For each plugin, the regions that hold any of the problems: its largest lead first, and the sparse last."""
        found = []
        for region, aucs in self.aucs.groupby(self.region_names):
            families = self._family_means(aucs)
            if len(families) < FEWEST_IN_REGION:
                found += [RegionRecord(name, region, len(aucs), len(families)) for name in self.outcomes]
                continue
            means = families.mean().round(9)
            best, places = means[list(self.atlas.detectors)].idxmax(), means.rank(method="min", ascending=False)
            for name in self.outcomes:
                lead = Estimate.of(_leads(families, name, best), -1, 1)
                found.append(RegionRecord(name, region, len(aucs), len(families), int(places[name]), best, lead))
        plugins = list(self.outcomes)
        return tuple(sorted(found, key=lambda one: (plugins.index(one.plugin), -one.lead.mean if one.best else inf)))

    @cached_property
    def correlations(self) -> dict[str, dict[str, float]]:
        """For each plugin, that of its leads with those of each of the atlas's detectors, the highest first."""
        return {name: resemblances(self._candidates, name, self.atlas.detectors) for name in self.outcomes}

    @property
    def nearest(self) -> dict[str, tuple[str, ...]]:
        """For each plugin, the atlas's detectors, the one most like it first."""
        return {name: tuple(found) for name, found in self.correlations.items()}

    @cached_property
    def portfolio(self) -> Portfolio | None:
        """With all the plugins among the candidates. None with too few families."""
        if self._candidates.families < FEWEST_FAMILIES:
            return None
        return Portfolio.of(self._candidates, min(USUAL_SIZE, len(self.atlas.detectors)))

    @cached_property
    def contributions(self) -> dict[str, Contribution]:
        """What each plugin by itself adds to the portfolio, if there is one."""
        if not self.portfolio:
            return {}
        size = len(self.portfolio.detectors)
        return {name: contribution(self._candidates, name, self.atlas.detectors, size) for name in self.outcomes}

    def leads(self, plugin: str) -> Leads:
        aucs = self.aucs.fillna(FAILED_AUC)
        return Leads(plugin, self.rival, (aucs[plugin] - aucs[self.rival]).round(9).to_dict())

    @cached_property
    def critical_difference(self) -> float:
        return statistics.critical_difference(*self.by_family.shape)

    @property
    def friedman_p(self) -> float:
        return statistics.friedman(self._ranks.to_numpy())

    @cached_property
    def _candidates(self) -> Candidates:
        """The plugins come last, so that one must do better than a detector of the atlas to take its place."""
        names = (*self.atlas.detectors, *self.outcomes)
        return Candidates(self.entries, names, self.aucs[list(names)].to_numpy())

    @cached_property
    def _ranks(self) -> pd.DataFrame:
        return pd.DataFrame(statistics.ranks(self.by_family.to_numpy()), columns=self.by_family.columns)

    def _family_means(self, aucs: pd.DataFrame) -> pd.DataFrame:
        # Rounding lets equal means be equal, in whatever order they were summed.
        return aucs.fillna(FAILED_AUC).groupby({entry.id: entry.family for entry in self.entries}).mean().round(9)


def _leads(families: pd.DataFrame, one: str, other: str) -> Floats:
    leads: Floats = (families[one] - families[other]).round(9).to_numpy()
    return leads
