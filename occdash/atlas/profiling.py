"""Held-out verdicts under a protocol, from the cache where they are in it.

Each detector has an entry of its own, so adding one to an atlas fits only that one. A plugin's entry holds a digest
of its code, and is passed over when the plugin is loaded with other code.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from hashlib import sha256

import numpy as np

from occdash.atlas.profile import Profile
from occdash.detectors.base import Detector
from occdash.detectors.digest import code_digest
from occdash.detectors.plugin import Plugin, Plugins, describe, matches
from occdash.detectors.registry import REVISION, is_built_in
from occdash.errors import InputError
from occdash.method.folds import Fold, make_folds
from occdash.method.protocol import Protocol
from occdash.method.validation import HeldOut, Verdicts, cross_validate
from occdash.store.cache import Arrays, cache_key, read_cached, write_cached
from occdash.tables.problem import Problem

NOT_LOADED = "This plugin was not loaded."


@dataclass
class Validation:
    """One problem's cross-validation: the verdicts that are `known`, and the detectors still `missing`."""

    problem: Problem
    protocol: Protocol
    folds: Sequence[Fold]
    keys: dict[str, str]
    known: dict[str, Verdicts] = field(default_factory=dict)
    missing: dict[str, Detector] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)  # of the plugins that are loaded
    _running: Iterable[HeldOut] = ()

    @classmethod
    def look_up(
        cls, problem: Problem, protocol: Protocol, folds: Sequence[Fold] | None = None, plugins: Plugins | None = None
    ) -> "Validation":
        folds = folds or make_folds(len(problem.targets), len(problem.outliers), protocol)
        setting = REVISION, problem.fingerprint, _fingerprint(folds), protocol.standardise, protocol.reject
        changes = protocol.changes.items()
        keys = {spec.name: cache_key(*setting, protocol.seed, asdict(spec), *changes) for spec in protocol.detectors}
        cached = read_cached(keys.values())
        validation = cls(problem, protocol, folds, keys)
        for spec in protocol.detectors:
            name, entry = spec.name, cached.get(keys[spec.name])
            estimator = None if is_built_in(name) else (plugins or {}).get(name)
            if estimator is not None:
                if not matches(describe(name, estimator), spec.params):
                    raise InputError(f"The plugin {name} differs from the one in the atlas: {spec.params}.")
                validation.digests[name] = code_digest(estimator)
            if entry and (estimator is None or str(entry.get("digest")) == validation.digests[name]):
                validation.known[name] = _from_arrays(entry)
            elif is_built_in(name):
                validation.missing[name] = protocol.detector(name)
            elif estimator is not None:
                validation.missing[name] = Plugin(estimator, reject=protocol.reject, random_state=protocol.seed)
            else:
                validation.known[name] = Verdicts(failure=NOT_LOADED)
        return validation

    def start(self, jobs: int = -1) -> "Validation":
        """Set the workers to fitting the missing detectors."""
        if self.missing:
            self._running = cross_validate(self.problem, self.folds, self.missing, self.protocol.scaling, jobs)
        return self

    def finish(self, on_progress: Callable[[HeldOut], None] | None = None) -> HeldOut:
        """Wait for the workers. `on_progress` gets the missing detectors' verdicts so far, if any are missing."""
        fitted: Mapping[str, Verdicts] = {}
        for partial in self._running:
            fitted = partial.verdicts
            if on_progress:
                on_progress(partial)
        return self.complete(fitted)

    def complete(self, fitted: Mapping[str, Verdicts]) -> HeldOut:
        """All verdicts, given those of the missing detectors, which go into the cache."""
        if fitted:
            write_cached({self.keys[name]: _to_arrays(v, self.digests.get(name, "")) for name, v in fitted.items()})
        verdicts = self.known | dict(fitted)
        return HeldOut(self.folds, {name: verdicts[name] for name in self.protocol.names})

    def so_far(self, partial: HeldOut) -> HeldOut:
        """All detectors' verdicts on the folds that the missing ones have finished."""
        rows = len(partial.row)
        known = {name: Verdicts(v.scores[:rows], v.accepted[:rows], v.failure) for name, v in self.known.items()}
        verdicts = known | dict(partial.verdicts)
        return HeldOut(partial.folds, {name: verdicts[name] for name in self.protocol.names})


def held_out(
    problem: Problem,
    protocol: Protocol,
    *,
    folds: Sequence[Fold] | None = None,
    plugins: Plugins | None = None,
    jobs: int = -1,
) -> HeldOut:
    """Cross-validate on the protocol's folds, or on `folds`."""
    return Validation.look_up(problem, protocol, folds, plugins).start(jobs).finish()


def profile_problem(problem: Problem, protocol: Protocol, *, plugins: Plugins | None = None, jobs: int = -1) -> Profile:
    return Profile.of(problem, held_out(problem, protocol, plugins=plugins, jobs=jobs))


def _fingerprint(folds: Sequence[Fold]) -> str:
    parts = [np.append(part, -1) for fold in folds for part in (fold.train, fold.targets, fold.outliers)]
    return sha256(np.concatenate(parts).astype("<i8").tobytes()).hexdigest()


def _to_arrays(verdicts: Verdicts, digest: str) -> Arrays:
    texts = {"failure": np.array(verdicts.failure or ""), "digest": np.array(digest)}
    return {"scores": verdicts.scores, "accepted": verdicts.accepted, **texts}


def _from_arrays(arrays: Arrays) -> Verdicts:
    return Verdicts(arrays["scores"], arrays["accepted"], str(arrays["failure"]) or None)
