"""Pooled KITML: all similar pairs as one LogDet constraint, which has a closed form.

The result, A = (I + RᵀR/λ)⁻¹ for the within-class residuals R, is also the metric of regularised linear
discriminant analysis.
"""

from typing import NamedTuple

import numpy as np

from oncometric.learners.base import Learned, Learner
from oncometric.learners.metric import Metric
from oncometric.stats.arrays import Floats, Ints, class_means, decompose, softmax
from oncometric.stats.scores import brier_by_sharpness

RIDGES = 0.01 * 4.0 ** np.arange(5)
SHARPNESSES = 2.0 ** np.arange(-1, 4.1, 0.5)


class Scatter(NamedTuple):
    """The within-class scatter in its own axes, from which every ridge's held-out distances follow."""

    y: Ints
    residuals: Floats  # (n, rank)
    variances: Floats  # (rank,)
    centres: Floats  # (classes, rank)
    centre_products: Floats  # (classes, classes), over all genes

    def held_out(self, ridges: Floats) -> Floats:
        """Each sample's squared distances (ridges, n, classes) to the class centres, had it been left out.

        They are corrected for the centres' noise.
        """
        y, sizes = self.y, np.bincount(self.y)
        own = y[:, None] == np.arange(len(sizes))
        shrunk = self.centres / (self.variances + ridges[:, None, None])
        towards = self.residuals @ shrunk.mT
        towards = towards[:, own, None] - towards
        products = self.centre_products - (shrunk * self.variances) @ self.centres.T
        lengths = products.diagonal(axis1=1, axis2=2)
        between = lengths[:, :, None] + lengths[:, None] - 2 * products

        leverage, regained, spreads = (part[..., None] for part in self._leaving_out(ridges))
        moved = leverage + 2 * towards + regained * (leverage + towards) ** 2
        distances = np.where(own, self._inflation[:, None] * spreads, between[:, y] + ridges[:, None, None] * moved)
        return distances - self._by_class(spreads[..., 0])[:, None] / np.maximum(sizes - own, 1)

    def centre_noise(self, ridge: float) -> Floats:
        """By how much each class's centre looks too far, for being the mean of few samples."""
        _, _, spreads = self._leaving_out(np.array([ridge]))
        return self._by_class(spreads)[0] / np.bincount(self.y)

    @property
    def _inflation(self) -> Floats:
        """Leaving a sample out moves its centre away by this factor."""
        sizes = np.bincount(self.y)[self.y]
        return sizes / np.maximum(sizes - 1, 1)

    def _leaving_out(self, ridges: Floats) -> tuple[Floats, Floats, Floats]:
        """Each sample takes a rank-one term from the scatter. All three results are (ridges, n)."""
        leverage, inflation = 1 / (self.variances + ridges[:, None]) @ (self.residuals**2).T, self._inflation
        regained = inflation / np.maximum(1 - inflation * leverage, 1e-12)
        return leverage, regained, ridges[:, None] * regained * leverage

    def _by_class(self, spreads: Floats) -> Floats:
        """Class means (ridges, classes). A class of one takes the mean of all other samples."""
        sizes = np.bincount(self.y)
        others = spreads.sum(axis=1, keepdims=True) / max(sizes[sizes > 1].sum(), 1)
        return np.where(sizes > 1, class_means(spreads.T, self.y).T, others)


def learn(X: Floats, y: Ints, ridge: float | None = None) -> Learned:
    centres = class_means(X, y)
    residuals = centres[y]
    np.subtract(X, residuals, out=residuals)
    weights = _prior(residuals, centres, np.bincount(y))
    residuals *= np.sqrt(weights)
    centres *= np.sqrt(weights)
    coordinates, variances, axes = decompose(residuals)
    scatter = Scatter(y, coordinates, variances, centres @ axes.T, centres @ centres.T)
    ridge = ridge or _choose_ridge(scatter)

    # With the centres' own few directions added, which are not shrunk, the basis spans the samples.
    beyond, lengths, more_axes = decompose(centres - scatter.centres @ axes)
    real = lengths > 1e-11 * scatter.centre_products.trace()
    stretch = np.append(-variances / (variances + ridge), np.zeros(real.sum()))
    metric = Metric(weights, np.vstack([axes, more_axes[real]]), stretch, spans_training=True)
    points = metric.place(np.hstack([coordinates + scatter.centres[y], beyond[y][:, real]]), np.zeros(len(y)))
    return Learned(metric, facts={"ridge": ridge}, centre_noise=scatter.centre_noise(ridge), points=points)


def _prior(residuals: Floats, centres: Floats, sizes: Ints) -> Floats:
    """Gene weights: half to even out the variances, half to favour genes that differ between classes."""
    n = len(residuals)
    within = np.einsum("ij,ij->j", residuals, residuals) / n
    between = sizes @ (centres - sizes @ centres / n) ** 2 / n
    typical = (within + between).mean()
    if not typical > 0:
        return np.ones(len(within))
    noise = within + 1e-9 * typical
    parts = (1 / (within + between + typical), (between + 1e-9 * typical) / (within + typical))
    return np.mean([part / (part @ noise) for part in parts], axis=0) * max(n - len(sizes), 1) / n


def _choose_ridge(scatter: Scatter) -> float:
    """Average the ridges on a log scale, each weighted by how well it predicts held-out samples.

    The gene weights saw every label, so these predictions flatter. They serve for this choice alone.
    """
    sizes = np.bincount(scatter.y)
    testable = sizes[scatter.y] > 1
    own = scatter.y[testable, None] == np.arange(len(sizes))
    losses = np.zeros(len(RIDGES))
    if testable.any():
        distances = scatter.held_out(RIDGES)[:, testable]
        margins = np.where(own, np.inf, distances).min(axis=2) - distances[:, own]
        distances /= np.maximum(np.sqrt(np.mean(margins**2, axis=1)), 1e-12)[:, None, None]
        losses = brier_by_sharpness(-distances, own, SHARPNESSES).min(axis=1)
    return float(np.exp(softmax(-losses) @ np.log(RIDGES)))


LEARNER = Learner.untuned(learn)
