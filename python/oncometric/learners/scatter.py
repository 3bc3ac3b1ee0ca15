"""The within-class scatter S = RᵀR of the residuals R, and the metric A = (I + S/λ)⁻¹ that a ridge λ makes of it.

Both are worked out on the shorter side of R: among the samples where genes outnumber them, and else among the genes.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import cholesky, get_blas_funcs, get_lapack_funcs, solve_triangular

from oncometric.learners.metric import Metric
from oncometric.stats.arrays import Floats, Ints, class_means, class_weights, eigenpairs, squared_norms

ENOUGH_TESTED = 500  # More samples would hardly move the choice of a ridge.
FEWEST_TESTED = 10  # Of each class, so that a rare one keeps its say.
SINGLE_FROM_GENES = 2000  # Here single precision halves a wait that matters, and errs far less than the least ridge.
LEAST_BEYOND = 1e-10  # Of the centres' squared lengths. Less is what rounding leaves of a subtraction.


class Products(NamedTuple):
    """Inner products under each of several ridges, for m of the samples. Leaving one out needs no more.

    y : (m,), their classes
    leverage : (ridges, m), rᵀ(S + λ)⁻¹r for each residual r
    towards : (ridges, m, classes), rᵀ(S + λ)⁻¹μ for each class centre μ
    centres : (ridges, classes, classes), μᵀAμ′
    """

    y: Ints
    leverage: Floats
    towards: Floats
    centres: Floats


class Whitened(NamedTuple):
    """The metric, the training samples' points (n, dimensions) in it, and their leverage (n,)."""

    metric: Metric
    points: Floats
    leverage: Floats


class WideScatter:
    """One decomposition of RRᵀ serves every ridge. Each axis is kept as a sum of samples, never gene by gene.

    residuals, centres : X's, multiplied by √weights
    """

    def __init__(self, residuals: Floats, centres: Floats, y: Ints) -> None:
        self.y = y
        self.variances, vectors = eigenpairs(residuals @ residuals.T)
        vectors -= class_means(vectors, y)[y]  # Nothing but rounding, which the centres would magnify.
        self.axes = (vectors / np.sqrt(self.variances)).T  # (rank, n)
        self.residuals = vectors * np.sqrt(self.variances)  # (n, rank)
        self.centres = centres @ residuals.T @ self.axes.T  # (classes, rank)
        self.centre_products = centres @ centres.T

    def products(self, ridges: Floats) -> Products:
        inverses = 1 / (self.variances + ridges[:, None])
        shrunk = self.centres * inverses[:, None]
        centres = self.centre_products - (shrunk * self.variances) @ self.centres.T
        return Products(self.y, inverses @ (self.residuals**2).T, self.residuals @ shrunk.mT, centres)

    def whiten(self, X: Floats, weights: Floats, ridge: float) -> Whitened:
        # With the centres' own few directions added, which are not shrunk, the axes span the samples.
        lengths, vectors = eigenpairs(self.centre_products - self.centres @ self.centres.T)
        real = lengths > LEAST_BEYOND * self.centre_products.trace()
        lengths = np.sqrt(lengths[real])
        vectors = vectors[:, real]
        more_axes = (vectors / lengths).T @ (class_weights(self.y) - self.centres @ self.axes)

        stretch = np.append(-self.variances / (self.variances + ridge), np.zeros(len(lengths)))
        metric = Metric(weights, np.vstack([self.axes, more_axes]), stretch, floor=1.0, spans_training=True).over(X)
        inside = np.hstack([self.residuals + self.centres[self.y], (vectors * lengths)[self.y]])
        leverage = self.residuals**2 @ (1 / (self.variances + ridge))
        return Whitened(metric, metric.place(inside, np.zeros(len(X))), leverage)


class TallScatter:
    """A Cholesky factor of S + λ for each ridge, which together cost a third of one decomposition.

    residuals, centres : X's, multiplied by √weights. `whiten` overwrites the first.
    """

    def __init__(self, residuals: Floats, centres: Floats, y: Ints) -> None:
        self.y = y
        self.residuals = residuals
        self.centres = centres.astype(residuals.dtype)
        self.matrix = residuals.T @ residuals
        self._work = np.empty_like(self.matrix, order="F")

    def products(self, ridges: Floats) -> Products:
        tested = _evenly_spaced(self.y)
        columns = np.vstack([self.residuals[tested], self.centres]).T
        by_ridge = []
        for ridge in ridges:
            solved = solve_triangular(self._factor(ridge), columns, lower=True, check_finite=False)
            residuals, centres = np.split(solved.T.astype(float), [len(tested)])
            by_ridge.append((squared_norms(residuals), residuals @ centres.T, ridge * centres @ centres.T))
        return Products(self.y[tested], *map(np.array, zip(*by_ridge, strict=True)))

    def whiten(self, _X: Floats, weights: Floats, ridge: float) -> Whitened:
        invert = get_lapack_funcs("trtri", [self.matrix])
        multiply = get_blas_funcs("trmm", [self.matrix])
        basis, _ = invert(self._factor(ridge), lower=True, overwrite_c=True)
        basis *= np.sqrt(ridge)
        points = multiply(1.0, basis, self.residuals.T, lower=True, overwrite_b=True).T
        leverage = squared_norms(points).astype(float) / ridge
        for label, centre in enumerate(self.centres @ basis.T):
            points[self.y == label] += centre
        return Whitened(Metric.projection(weights, basis), points, leverage)

    def _factor(self, ridge: float) -> Floats:
        self._work[:] = self.matrix.T
        self._work[np.diag_indices(len(self._work))] += ridge
        return cholesky(self._work, lower=True, overwrite_a=True, check_finite=False)


def scatter_of(residuals: Floats, centres: Floats, y: Ints) -> WideScatter | TallScatter:
    return (WideScatter if len(y) <= residuals.shape[1] else TallScatter)(residuals, centres, y)


def precision_for(n_samples: int, n_genes: int) -> type[np.floating]:
    """The type in which to hand over the residuals."""
    return np.float32 if n_samples > n_genes >= SINGLE_FROM_GENES else np.float64


def _evenly_spaced(y: Ints) -> Ints:
    """All samples, or of a large cohort an even share of each class."""
    stride = len(y) // ENOUGH_TESTED
    members = (np.flatnonzero(y == label) for label in range(y.max() + 1))
    return np.concatenate([rows[:: max(min(stride, len(rows) // FEWEST_TESTED), 1)] for rows in members])
