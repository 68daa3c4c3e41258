"""One-class detectors. `make` gives any of them as a scikit-learn estimator."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from occdash.detectors.estimator import OneClassEstimator

__all__ = ["make"]


def make(name: str, **params: float | None) -> "OneClassEstimator":
    """A scikit-learn outlier estimator for a detector, or for an ensemble such as "parzen+gauss".

    It has `fit(X)`, `score_samples(X)` (higher is more normal) and `predict(X)` (+1 or -1), and scales nothing.

    Parameters
    ----------
    name : a name from the table of detectors in docs/method.md, or several joined by +.
    **params : the detector's parameters, with `reject` (the share of training rows to flag) and `random_state`.

    Example
    -------
    >>> make_pipeline(StandardScaler(), occdash.detectors.make("svdd", sigma=5)).fit(normal_rows).predict(new_rows)
    """
    # Importing scikit-learn takes longer than placing a small table, so only `make` pays for it.
    from occdash.detectors.estimator import OneClassEstimator
    from occdash.detectors.registry import create

    create(name, **params)  # a wrong name or parameter is reported now, not at the first fit
    return OneClassEstimator(name, **params)
