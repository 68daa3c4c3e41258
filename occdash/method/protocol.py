"""Everything that decides a profile, apart from the problem itself."""

from dataclasses import asdict, dataclass, field

from occdash.arrays import Json


@dataclass(frozen=True)
class DetectorSpec:
    """A detector's name and parameters. A plugin's code is never part of it."""

    name: str
    params: Json = field(default_factory=dict)


@dataclass(frozen=True)
class Protocol:
    """An atlas stores its protocol, and whatever is placed on it gets the same."""

    detectors: tuple[DetectorSpec, ...]
    standardise: bool = True  # on each fold's training targets
    balance_classes: bool = True  # in D, targets and outliers weigh the same rather than as their counts
    folds: int = 10
    repeats: int = 5
    single_repeat_above: int = 500
    max_targets: int = 1000
    max_outliers: int = 1000
    reject: float = 0.1
    seed: int = 0

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(spec.name for spec in self.detectors)

    def to_json(self) -> Json:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Json) -> "Protocol":
        return cls(**{**data, "detectors": tuple(DetectorSpec(**spec) for spec in data["detectors"])})


_PAPER_DETECTORS = (
    *("gauss", "mcd", "mog", "parzen", "naive_parzen", "nn", "knn", "knn_auc", "nn_ratio", "pca", "autoencoder"),
    *("svdd", "l1_ball", "kcenters", "mpm", "lpdd", "kmeans", "som", "mst"),
)
_UNIT_WIDTHS: dict[str, Json] = {"svdd": {"sigma": 1.0}, "mpm": {"sigma": 1.0}, "lpdd": {"scale": 1.0, "power": 2}}

PAPER = Protocol(
    tuple(DetectorSpec(name, _UNIT_WIDTHS.get(name, {})) for name in _PAPER_DETECTORS),
    standardise=False,
    balance_classes=False,
)
WIDE = Protocol(tuple(map(DetectorSpec, (*_PAPER_DETECTORS, "two_class", "iforest", "lof", "ecod", "alp"))))
