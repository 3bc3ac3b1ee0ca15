"""Pooled KITML: all similar pairs as one LogDet constraint, which has a closed form.

The result, A = (I + RᵀR/λ)⁻¹ for the within-class residuals R, is also the metric of regularised linear
discriminant analysis.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from oncometric.learners.base import Learned, Learner
from oncometric.learners.scatter import Products, precision_for, scatter_of
from oncometric.stats.arrays import Floats, Ints, class_means, row_blocks, softmax
from oncometric.stats.scores import brier_by_temperature

# The gene weights give the scatter a trace of about n, so on wide data its usual eigenvalue is about 1.
RIDGES = 0.01 * 4.0 ** np.arange(5)
# Fewer genes share that trace among fewer directions, and were most often chosen to look quiet. So the ridges grow.
FEW_GENES = 400
MOST_RIDGE_GROWTH = 50
TEMPERATURES = 2.0 ** -np.arange(-1, 4.1, 0.5)  # In units of the usual margin between classes.
TINY = 1e-12  # In place of a divisor of zero, where a class has one member or all samples are alike.
LEAST_VARIANCE = 1e-9  # Of the usual gene's. It keeps the weights finite where classes are constant or identical.


def learn(X: Floats, y: Ints, ridge: float | None = None) -> Learned:
    sizes = np.bincount(y)
    centres = class_means(X, y)
    residuals = np.empty(X.shape, precision_for(*X.shape))
    within = np.zeros(X.shape[1])
    for rows in row_blocks(*X.shape):
        block = np.subtract(X[rows], centres[y[rows]], out=residuals[rows])
        within += np.einsum("ij,ij->j", block, block) / len(y)

    weights = _prior(within, centres, sizes)
    residuals *= np.sqrt(weights).astype(residuals.dtype)
    scatter = scatter_of(residuals, centres * np.sqrt(weights), y)
    if ridge is None:
        ridges = RIDGES * np.clip((FEW_GENES / X.shape[1]) ** 2, 1, MOST_RIDGE_GROWTH)
        ridge = _choose_ridge(scatter.products(ridges), ridges, sizes)

    metric, points, leverage = scatter.whiten(X, weights, ridge)
    spreads = ridge * leverage * _regained(leverage, sizes[y])
    return Learned(metric, facts={"ridge": ridge}, centre_noise=_by_class(spreads[None], y)[0] / sizes, points=points)


def held_out_distances(products: Products, ridges: Floats, sizes: Ints) -> Floats:
    """Each sample's squared distances (ridges, m, classes) to the class centres, had it been left out.

    They are corrected for the centres' noise.
    """
    y = products.y
    own = y[:, None] == np.arange(len(sizes))
    lengths = products.centres.diagonal(axis1=1, axis2=2)
    between = lengths[:, :, None] + lengths[:, None] - 2 * products.centres

    ridges = ridges[:, None, None]
    leverage = products.leverage[..., None]
    towards = products.towards[:, own, None] - products.towards
    regained = _regained(leverage, sizes[y, None])
    spreads = ridges * regained * leverage
    to_own = _inflation(sizes[y, None]) * spreads
    to_others = between[:, y] + ridges * (leverage + 2 * towards + regained * (leverage + towards) ** 2)
    noise = _by_class(spreads[..., 0], y)[:, None] / np.maximum(sizes - own, 1)
    return np.where(own, to_own, to_others) - noise


def _inflation(class_sizes: Ints) -> Floats:
    """Leaving a sample out moves its centre away by this factor."""
    return class_sizes / np.maximum(class_sizes - 1, 1)


def _regained(leverage: Floats, class_sizes: Ints) -> Floats:
    """Sherman and Morrison's factor for the rank-one term that a sample takes with it from the scatter."""
    inflation = _inflation(class_sizes)
    return inflation / np.maximum(1 - inflation * leverage, TINY)


def _by_class(spreads: Floats, y: Ints) -> Floats:
    """Class means (ridges, classes). A class of one takes the mean of all other samples."""
    sizes = np.bincount(y)
    others = spreads.sum(axis=1, keepdims=True) / max(sizes[sizes > 1].sum(), 1)
    return np.where(sizes > 1, class_means(spreads.T, y).T, others)


def _prior(within: Floats, centres: Floats, sizes: Ints) -> Floats:
    """Gene weights: half to even out the variances, half to favour genes that differ between classes."""
    n = sizes.sum()
    between = sizes @ (centres - sizes @ centres / n) ** 2 / n
    typical = (within + between).mean()
    if not typical > 0:
        return np.ones(len(within))
    least = LEAST_VARIANCE * typical
    evening = 1 / (within + between + typical)
    favouring = (between + least) / (within + typical)
    halves = [part / (part @ (within + least)) / 2 for part in (evening, favouring)]
    return (halves[0] + halves[1]) * max(n - len(sizes), 1) / n


def _choose_ridge(products: Products, ridges: Floats, sizes: Ints) -> float:
    """Average the ridges on a log scale, each weighted by how well it predicts held-out samples.

    The gene weights saw every label, so these predictions flatter. They serve for this choice alone.
    """
    testable = sizes[products.y] > 1
    own = products.y[testable, None] == np.arange(len(sizes))
    losses = np.zeros(len(ridges))
    if testable.any():
        distances = held_out_distances(products, ridges, sizes)[:, testable]
        margins = np.where(own, np.inf, distances).min(axis=2) - distances[:, own]
        distances /= np.maximum(np.sqrt(np.mean(margins**2, axis=1)), TINY)[:, None, None]
        losses = brier_by_temperature(-distances, own, TEMPERATURES).min(axis=1)
    return float(np.exp(softmax(-losses) @ np.log(ridges)))


def pooled_path(X: Floats, y: Ints, _seed: int, settings: Sequence[float]) -> Iterator[Learned]:
    """A setting is a fixed ridge for each sample. The usual one, 0, leaves the choice to `learn`."""
    return (learn(X, y, setting * len(X) or None) for setting in settings)


LEARNER = Learner(pooled_path, grid=(0.0,))
