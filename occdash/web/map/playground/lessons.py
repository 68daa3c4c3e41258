"""Short lessons, each an ordinary link. The tests check what they claim."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lesson:
    title: str
    text: str
    query: str


LESSONS = {
    "banana": Lesson(
        "One Gaussian on a banana",
        "One Gaussian can only draw an ellipse, and its middle is the banana's hollow, so it takes the outliers there "
        "for the most normal rows of all. Parzen puts a small Gaussian on every row, and follows the curve.",
        "shape=banana&outliers=inside&pair=gauss,parzen",
    ),
    "few-rows": Lesson(
        "Few rows",
        "With 12 normal rows, the detectors guess the ring's shape in very different ways, and the star lies high on "
        "the map. Add rows, and it sinks as the flexible ones come to agree.",
        "shape=ring&outliers=around&targets=12&separation=2&pair=parzen,svdd",
    ),
    "noise": Lesson(
        "Noise and neighbours",
        "With 30 features of pure noise, every distance is mostly noise, so nn and lof no longer find true neighbours. "
        "Take the noise away, and they are almost perfect again.",
        "shape=ring&outliers=inside&noise=30&detectors=nn,lof,alp,parzen,mog,iforest",
    ),
    "spreads": Lesson(
        "Tight and loose together",
        "nn allows the same distance everywhere, which is far too much round the tight cluster. lof measures each "
        "distance against those nearby, and so rejects the outliers next to it.",
        "shape=unequal&outliers=inside&separation=4&detectors=nn,lof,alp,gauss,parzen,kmeans&pair=nn,lof",
    ),
    "fold": Lesson(
        "From hopeless to trivial",
        "Where the classes coincide all detectors accept the outliers, and where they lie far apart all reject them. "
        "They agree at both ends, so the paper's map folds the two together. This map also compares AUCs: as you "
        "raise the separation to 5, the star crosses it from left to right.",
        "shape=gaussian&outliers=beside&separation=0",
    ),
}
