"""The metric that travels between platforms: diagonal, and heavy on genes with a large fold change."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from oncometric.model.sites.summary import ClassSummary
from oncometric.schema.sites import MarkerSettings
from oncometric.stats.arrays import Floats

TINY = 1e-12
# Where no gene parts two classes beyond its noise, this share of the plain differences still ranks the genes.
LAST_RESORT = 1e-6


class Placed(NamedTuple):
    """Samples in the marker metric.

    positions : (n, classes − 1), along the contrasts of the class means
    deviations : (n, genes), what the sample's level and the baseline leave unexplained, with a length of 1
    lengths : (n,), of the deviations before that
    marker_levels : (n,), 0 where the classes' markers are as high as usual, and about −1 where all are off
    """

    positions: Floats
    deviations: Floats
    lengths: Floats
    marker_levels: Floats


@dataclass(frozen=True)
class MarkerMetric:
    """A weighted regression of a sample on three profiles that say nothing of its class, and on the contrasts.

    The three are a constant, the baseline, and how far each gene differs between classes. A platform changes how
    much of each a sample shows.

    weights : (genes,), summing to 1
    common : (3, genes), those profiles
    to_common : (3, genes), gives their coefficients, fitted alone
    to_positions : (classes − 1, genes), gives the contrasts' coefficients
    to_marker_level : (genes,), gives the third profile's coefficient, fitted beside the contrasts
    signatures : (classes, genes), each class's mean, less its common part
    """

    summary: ClassSummary
    weights: Floats
    common: Floats
    to_common: Floats
    to_positions: Floats
    to_marker_level: Floats
    signatures: Floats

    @classmethod
    def fit(cls, summary: ClassSummary, settings: MarkerSettings) -> Self:
        means = summary.means - summary.means.mean(axis=1, keepdims=True)
        weights = _gene_weights(means, summary, settings)
        baseline = means.mean(axis=0)
        differences = contrasts(len(means)).T @ means
        common = np.array([np.ones(len(baseline)), baseline, means.std(axis=0)])
        # Where one class has nearly all the high markers, the third profile is that class's, and is left out.
        if _unexplained(common[2], np.vstack([common[:2], differences]), weights) < settings.least_distinct:
            common[2] = 0
        to_common = _regression(common, weights)
        jointly = _regression(np.vstack([common, differences]), weights)
        signatures = means - means @ to_common.T @ common
        return cls(summary, weights, common, to_common, jointly[3:], jointly[2], signatures)

    def place(self, values: Floats) -> Placed:
        """Place complete log values (n, genes), whatever each sample's level."""
        deviations = values - values @ self.to_common.T @ self.common
        lengths = self.lengths(deviations)
        deviations /= lengths[:, None]
        relative_spread = np.maximum(values.std(axis=1), TINY) / max(self.summary.means.std(axis=1).mean(), TINY)
        marker_levels = values @ self.to_marker_level / relative_spread
        return Placed(values @ self.to_positions.T, deviations, lengths, marker_levels)

    def profiles_at(self, positions: Floats) -> Floats:
        """The deviations (n, genes) that these positions stand for."""
        return positions @ contrasts(len(self.signatures)).T @ self.signatures

    def lengths(self, rows: Floats) -> Floats:
        return np.maximum(np.sqrt(rows**2 @ self.weights), TINY)

    def likeness(self, placed: Placed) -> Floats:
        """The cosine (n, classes) of each sample's deviation and each class's."""
        return placed.deviations @ (self.signatures * self.weights).T / self.lengths(self.signatures)

    def correlations(self, values: Floats) -> Floats:
        """The weighted correlation (n, classes) of each sample with each class's mean, baseline and all."""
        samples, means = (rows - (rows @ self.weights)[:, None] for rows in (values, self.summary.means))
        return samples @ (means * self.weights).T / np.outer(self.lengths(samples), self.lengths(means))

    def position_noise(self, variances: Floats) -> Floats:
        """The covariance of positions that independent noise of these variances (genes,) gives."""
        return (self.to_positions * variances) @ self.to_positions.T


def contrasts(n_classes: int) -> Floats:
    """Helmert's orthonormal contrasts (classes, classes − 1). Row c is the position of class c's own mean."""
    steps = np.arange(1, n_classes)
    rows = np.arange(n_classes)[:, None]
    return ((rows < steps) - steps * (rows == steps)) / np.sqrt(steps * (steps + 1))


def _gene_weights(means: Floats, summary: ClassSummary, settings: MarkerSettings) -> Floats:
    """Each pair of classes has the same say, and gives it to the genes that part it beyond their noise."""
    variances = summary.variances
    across_sites = variances + settings.site_variance * variances.mean() + TINY
    votes = np.zeros(len(variances))
    for later in range(1, len(means)):
        gaps = (means[:later] - means[later]) ** 2
        noise = np.outer(1 / summary.sizes[:later] + 1 / summary.sizes[later], variances)
        merits = np.maximum(gaps - settings.noise_margin * noise, LAST_RESORT * gaps + TINY**2) / across_sites
        votes += 1 / merits.sum(axis=1) @ merits
    weights = votes / across_sites
    return (1 - settings.even_share) * weights / weights.sum() + settings.even_share / len(weights)


def _unexplained(profile: Floats, others: Floats, weights: Floats) -> float:
    """The share of a profile's weighted variance that a regression on the others leaves."""
    residuals = profile - _regression(others, weights) @ profile @ others
    return float(residuals**2 @ weights / ((profile - profile @ weights) ** 2 @ weights + TINY))


def _regression(profiles: Floats, weights: Floats) -> Floats:
    """The matrix (profiles, genes) that takes a sample to its weighted least-squares coefficients."""
    weighted = profiles * weights
    return np.linalg.pinv(weighted @ profiles.T, TINY, hermitian=True) @ weighted
