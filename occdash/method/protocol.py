"""Everything that decides a profile, apart from the problem itself."""

from dataclasses import asdict, dataclass, field, fields

from occdash.arrays import Json
from occdash.detectors.base import Detector
from occdash.detectors.registry import create
from occdash.method.scaling import ScalingRule

_FIRST_FIELDS = (
    *("standardise", "balance_classes", "folds", "repeats", "single_repeat_above", "max_targets", "max_outliers"),
    *("reject", "seed"),
)


@dataclass(frozen=True)
class DetectorSpec:
    """A detector's name and parameters. A plugin's code is never part of it."""

    name: str
    params: Json = field(default_factory=dict)


@dataclass(frozen=True)
class Protocol:
    """An atlas stores its protocol, and whatever is placed on it gets the same.

    A field's default is what protocols did before the field existed, because a stored protocol may lack it.
    """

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
    missing: str = "drop"  # or "keep": what becomes of rows with a blank
    robust: bool = False  # wild values and rare categories do not set the scale; see `Scaling`

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(spec.name for spec in self.detectors)

    @property
    def scaling(self) -> ScalingRule:
        return "none" if not self.standardise else "robust" if self.robust else "standard"

    @property
    def changes(self) -> Json:
        """The fields that the first release lacked, where they depart from what it did."""
        later = (option for option in fields(self) if option.name not in ("detectors", *_FIRST_FIELDS))
        return {option.name: value for option in later if (value := getattr(self, option.name)) != option.default}

    @property
    def signature(self) -> str:
        """The content as text. Stored results are filed under its hash, so its spelling can never change."""
        specs = [f"DetectorSpec(name={spec.name!r}, params={spec.params!r})" for spec in self.detectors]
        settings = {name: getattr(self, name) for name in _FIRST_FIELDS} | self.changes
        rest = ", ".join(f"{name}={value!r}" for name, value in settings.items())
        return f"Protocol(detectors=({', '.join(specs)}{',' * (len(specs) == 1)}), {rest})"

    def detector(self, name: str) -> Detector:
        """A built-in one, unfitted, with the parameters that it has here."""
        params = next((spec.params for spec in self.detectors if spec.name == name), {})
        return create(name, reject=self.reject, random_state=self.seed, **params)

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
WIDE = Protocol(
    tuple(map(DetectorSpec, (*_PAPER_DETECTORS, "two_class", "iforest", "lof", "ecod", "alp"))),
    missing="keep",
    robust=True,
)
