"""The built-in detectors by name."""

from dataclasses import fields
from typing import Any

from occdash.detectors.base import Detector
from occdash.detectors.blend import Blend
from occdash.detectors.ensemble import Ensemble
from occdash.detectors.kinds import (
    boundary,
    gaussian,
    local,
    neighbours,
    parzen,
    prototypes,
    reconstruction,
    tails,
    trees,
)
from occdash.detectors.learned import Learned
from occdash.errors import InputError

REVISION = 1  # part of every cache key: raise it when a change moves any detector's scores

_CLASSES: tuple[type[Detector], ...] = (
    gaussian.Gauss,
    gaussian.MinimumCovarianceDeterminant,
    gaussian.MixtureOfGaussians,
    parzen.Parzen,
    parzen.NaiveParzen,
    neighbours.NearestNeighbour,
    neighbours.KNearestNeighbours,
    neighbours.AucNearestNeighbours,
    neighbours.NearestNeighbourRatio,
    reconstruction.PrincipalComponents,
    reconstruction.Autoencoder,
    boundary.SupportVectorDescription,
    boundary.L1Ball,
    prototypes.KCenters,
    boundary.MinimaxProbabilityMachine,
    boundary.LinearProgrammingDescription,
    prototypes.KMeans,
    prototypes.SelfOrganisingMap,
    neighbours.MinimumSpanningTree,
    trees.TwoClass,
    trees.IsolationForest,
    local.LocalOutlierFactor,
    tails.EmpiricalTails,
    local.AverageLocalisedProximity,
    Blend,
    Learned,
)
DETECTORS: dict[str, type[Detector]] = {kind.name: kind for kind in _CLASSES}


def is_built_in(name: str) -> bool:
    return all(member in DETECTORS for member in name.split("+"))


def default_parameters(name: str) -> dict[str, Any]:
    """An ensemble takes only those that all detectors have."""
    return {field.name: field.default for field in fields(DETECTORS.get(name, Detector))}


def create(name: str, **params: Any) -> Detector:
    """An unfitted detector. Names joined by "+" make an ensemble."""
    if not is_built_in(name):
        raise InputError(f"There is no detector {name!r}. Choose from: {', '.join(DETECTORS)}; or join some with +.")
    if unknown := set(params) - set(known := default_parameters(name)):
        raise InputError(f"{name} has no parameter {min(unknown)!r}. It takes: {', '.join(known)}.")
    if name in DETECTORS:
        return DETECTORS[name](**params)
    return Ensemble(members=tuple(DETECTORS[member] for member in name.split("+")), **params)
