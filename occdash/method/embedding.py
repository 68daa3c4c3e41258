"""Metric MDS of G, and the place of a new point in a fixed embedding."""

from dataclasses import dataclass

import numpy as np

from occdash.arrays import Floats, Ints
from occdash.detectors.rows import row_squares
from occdash.method.threads import in_batches

_LANDMARKS = 2000  # A larger map is laid out from so many of its problems, and then polished as a whole.
_FOLLOWING_STEPS, _POLISHING_STEPS = 30, 6
_BLOCK = 256  # rows of G handled at once, so that no second matrix of its size is needed
_MAX_STEPS = 1000
_GRID_SIDE = {2: 17, 3: 7}
_STARTS = 8  # of each kind: grid points, and the points of the nearest problems


@dataclass(frozen=True, eq=False)
class Plane:
    """The least-squares plane of a quantity over the map: its rise per unit along each axis, and its R²."""

    slope: Floats
    r_squared: float


def embed(distances: Floats, dims: int) -> Floats:
    """Points (problems, dims) of least stress, by SMACOF from the classical solution."""
    start = classical(distances, dims)
    if len(distances) <= _LANDMARKS:
        return _smacof(start, distances, _MAX_STEPS)
    marks = _landmarks(len(distances))
    fixed = _smacof(start[marks], distances[np.ix_(marks, marks)], _MAX_STEPS)

    def follow(block: slice) -> Floats:
        to_fixed = distances[block][:, marks]
        points: Floats = fixed[to_fixed.argmin(axis=1)]
        for _ in range(_FOLLOWING_STEPS):
            points = fixed.mean(axis=0) + _pushes(points, fixed, to_fixed)[0]
        return points

    return _smacof(np.vstack(in_batches(follow, len(distances), _BLOCK)), distances, _POLISHING_STEPS)


def refine(points: Floats, distances: Floats) -> Floats:
    """Points of low stress near the given ones, as closely as a small picture can show them."""
    return _smacof(points, distances, _MAX_STEPS, tolerance=1e-3)


def _landmarks(count: int) -> Ints:
    return np.sort(np.random.RandomState(0).permutation(count)[:_LANDMARKS])


def _smacof(points: Floats, distances: Floats, steps: int, tolerance: float = 1e-6) -> Floats:
    previous = np.inf
    for _ in range(steps):
        moved, error = _guttman_step(points, distances)
        if error >= previous * (1 - tolerance):
            break
        # Stepping nearly twice as far still lowers the stress, and halves the number of steps.
        points, previous = points + 1.9 * (moved - points), error
    return moved


def stress(points: Floats, distances: Floats) -> float:
    """sqrt(sum (d - G)² / sum G²): the typical error of a distance in the picture, as a share."""
    return _relative(_guttman_step(points, distances)[1], distances)


def fit_plane(points: Floats, values: Floats) -> Plane:
    """Points without a value are left out."""
    known = ~np.isnan(values)
    if known.sum() < 2 or np.ptp(values[known]) == 0:
        return Plane(np.zeros(points.shape[1]), 0.0)
    centred, deviation = points[known] - points[known].mean(axis=0), values[known] - values[known].mean()
    slope = np.linalg.lstsq(centred, deviation)[0]
    return Plane(slope, float(np.sum((centred @ slope) ** 2) / np.sum(deviation**2)))


def orient_flat(points: Floats, downward: Floats, rightward: Floats) -> Floats:
    """Turn a 2D map so that `downward` rises straight down, and mirror it so that `rightward` rises to the right."""
    slope = fit_plane(points, downward).slope
    down = slope / np.linalg.norm(slope) if slope.any() else np.array([0.0, -1.0])
    turned: Floats = points @ np.array([[-down[1], -down[0]], [down[0], -down[1]]])
    return turned * [-1, 1] if fit_plane(turned, rightward).slope[0] < 0 else turned


def orient_across(points: Floats, rightward: Floats, downward: Floats) -> Floats:
    """Turn a 2D map so that `rightward` rises straight to the right, and mirror it so that `downward` rises down."""
    upright = orient_flat(points, downward=rightward, rightward=downward)
    return -upright[:, ::-1]


def principal_axes(points: Floats) -> Floats:
    """Turn a map to its principal axes, each pointing toward its longer tail."""
    centred = points - points.mean(axis=0)
    turned = centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1]
    signed: Floats = np.where((turned**3).sum(axis=0) < 0, -turned, turned)
    return signed


def place_point(points: Floats, distances: Floats) -> tuple[Floats, float]:
    """The position of least stress against `distances` to the fixed `points`, and that stress.

    There are local minima, so the descent starts from the best nodes of a grid over all that is within reach, and
    from the points of the nearest problems.
    """
    dims, reach = points.shape[1], distances.min()
    lines = np.linspace(points.min(axis=0) - reach, points.max(axis=0) + reach, _GRID_SIDE[dims])
    grid = np.stack(np.meshgrid(*lines.T), axis=-1).reshape(-1, dims)
    best_nodes = _errors(grid, points, distances).argsort()[:_STARTS]
    tries = np.concatenate([grid[best_nodes], points[distances.argsort()[:_STARTS]]])
    moving = np.arange(len(tries))
    for _ in range(_MAX_STEPS):
        before = tries[moving]
        tries[moving] = _descend(before, points, distances)
        moving = moving[np.abs(tries[moving] - before).max(axis=1) > 1e-7 * distances.mean()]
        if not len(moving):
            break
    errors = _errors(tries, points, distances)
    return tries[errors.argmin()], _relative(errors.min(), distances)


def _descend(tries: Floats, points: Floats, distances: Floats) -> Floats:
    """The better of two steps: majorisation always goes down, and Newton's is far quicker along a valley."""
    count, dims = points.shape
    offsets = tries[:, :, None] - points.T.copy()  # With the points last, every sum runs along contiguous memory.
    gaps = np.maximum(_gaps(tries, points), 1e-12)
    ratios = distances / gaps
    gradients = (offsets @ (1 - ratios)[..., None])[..., 0]
    hessians = (offsets * (ratios / gaps**2)[:, None]) @ offsets.mT
    hessians += (1 - ratios).sum(axis=1)[:, None, None] * np.eye(dims)
    safe = tries - gradients / count
    newton = tries - (np.linalg.pinv(hessians, hermitian=True) @ gradients[..., None])[..., 0]
    moved: Floats = np.where(
        (_errors(newton, points, distances) < _errors(safe, points, distances))[:, None], newton, safe
    )
    return moved


def _errors(tries: Floats, points: Floats, distances: Floats) -> Floats:
    return row_squares(_gaps(tries, points) - distances)


def classical(distances: Floats, dims: int) -> Floats:
    """Classical MDS: the points (problems, dims) whose inner products come closest to those that G implies."""
    from scipy.linalg import eigh
    from scipy.sparse.linalg import eigsh

    if len(distances) > _LANDMARKS:  # The others follow from their distances to the landmarks.
        marks = _landmarks(len(distances))
        among = distances[np.ix_(marks, marks)]
        inverse, usual = np.linalg.pinv(classical(among, dims)).T, np.square(among).mean(axis=0)
        return principal_axes(np.vstack([(usual - row[marks] ** 2) @ inverse / 2 for row in distances]))
    products = -0.5 * distances**2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    count = len(products)
    if count > _BLOCK:
        values, vectors = eigsh(products, dims, which="LA", v0=np.random.default_rng(0).random(count))
    else:
        values, vectors = eigh(products, subset_by_index=(count - dims, count - 1))
    return principal_axes(vectors * np.sqrt(values.clip(min=0)))


def _guttman_step(points: Floats, distances: Floats) -> tuple[Floats, float]:
    """The next points, and the squared error of the present ones."""
    moved, error = np.empty_like(points), 0.0
    for start in range(0, len(points), _BLOCK):
        block = slice(start, start + _BLOCK)
        moved[block], squares = _pushes(points[block], points, distances[block])
        error += squares
    return moved, error


def _pushes(some: Floats, points: Floats, distances: Floats) -> tuple[Floats, float]:
    """Where `points` would have `some` be, from their own centre, and the squared error of where they are."""
    gaps = _gaps(some, points)
    ratios = np.divide(distances, gaps, out=np.zeros_like(gaps), where=gaps > 0)
    gaps -= distances
    return (ratios.sum(axis=1, keepdims=True) * some - ratios @ points) / len(points), float(np.vdot(gaps, gaps))


def _gaps(first: Floats, second: Floats) -> Floats:
    from scipy.spatial.distance import cdist

    gaps: Floats = cdist(first, second)
    return gaps


def _relative(error: float, distances: Floats) -> float:
    total = float(np.vdot(distances, distances))
    return float(np.sqrt(error / total)) if total else 0.0
