"""Which classes a site's own samples are of, when the site has moved them all by an unknown amount.

Along the contrasts, position = offset + attenuation · centre of its class + noise. The offset, the attenuation and
the mix of classes are unknown. Variational Bayes fits them from several starts, and averages what it finds.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import digamma, gammaln, xlogy

from oncometric.model.sites.marker_metric import TINY
from oncometric.model.sites.markers import Markers, whitener
from oncometric.model.training_set import UNKNOWN
from oncometric.stats.arrays import Floats, Ints, softmax
from oncometric.stats.scores import NORMAL_95

OFFSET_SPREAD = 0.5  # A site's offset has this share of the covariance within a class, beside its genes' own noise.
LEAST_BASELINE = 0.3  # Under this correlation of the two sites' mean profiles, the offset could be anything.
ANY_OFFSET = 4.0  # It then has this many times the covariance of all samples.
ATTENUATION = 0.8
ATTENUATION_SPREAD = 0.4
PRIOR_COUNT = 1.5  # Of each class: a Dirichlet prior that is nearly flat.
STEPS = 25
# The variational bound overstates how much better one solution is than another.
BOUND_TEMPERATURE = 3.0
# The memberships are taken as independent, though one offset moves them all. This widens the counts' variance.
SHARED_DOUBT = 6.0
LEAST_DOUBT = 0.25  # The variance of a count that could be wrong by one sample.


class ClassMix(NamedTuple):
    """The estimate.

    memberships : (n, kinds), each sample's probability of being of each kind
    errors : (kinds,), the standard error of each kind's share
    """

    memberships: Floats
    errors: Floats

    @property
    def shares(self) -> Floats:
        return self.memberships.mean(axis=0)

    @property
    def bounds(self) -> Floats:
        """The low and the high end (2, kinds) of each share's 95% interval."""
        return np.clip(self.shares + np.outer([-NORMAL_95, NORMAL_95], self.errors), 0, 1)


class _Problem(NamedTuple):
    """All in whitened positions. The unknowns are the offset, then the attenuation."""

    positions: Floats  # (n, dimensions)
    designs: Floats  # (classes, dimensions, unknowns), which give each class's centre
    prior_mean: Floats
    prior_precision: Floats
    allowed: Floats  # (n, classes), 0, or −∞ where a known label rules a class out


def estimate_mix(markers: Markers, values: Floats, labels: Ints, kinds: Floats) -> ClassMix:
    """From one site's complete log values (n, genes), and their classes or UNKNOWN.

    kinds : (kinds, classes), what a sample can be: each class in turn, and then any blends of them
    """
    problem = _pose(markers, values, labels, kinds)
    centres = problem.designs[:, :, -1]
    sizes = np.pad(markers.summary.sizes, (0, len(kinds) - kinds.shape[1]))
    # The samples may be all of one kind, or of each in equal parts, or like the training cohort, or not offset.
    mixes = np.vstack([np.eye(len(kinds)), np.full(len(kinds), 1 / len(kinds)), sizes / sizes.sum()])
    offsets = problem.positions.mean(axis=0) - ATTENUATION * mixes @ centres
    offsets = np.vstack([offsets, np.zeros(centres.shape[1])])
    memberships, bounds = _solve(problem, np.column_stack([offsets, np.full(len(offsets), ATTENUATION)]))

    weights = softmax(bounds / BOUND_TEMPERATURE)
    counts = memberships.sum(axis=1)
    variances = SHARED_DOUBT * (memberships * (1 - memberships)).sum(axis=1) + (counts - weights @ counts) ** 2
    return ClassMix(np.tensordot(weights, memberships, 1), np.sqrt(weights @ variances + LEAST_DOUBT) / len(values))


def _pose(markers: Markers, values: Floats, labels: Ints, kinds: Floats) -> _Problem:
    summary, metric = markers.summary, markers.metric
    values = values - values.mean(axis=1, keepdims=True)
    values /= _relative_spread(values.var(axis=0, ddof=1), summary.variances_of(summary.sizes / summary.sizes.sum()))
    placed = metric.place(values)
    residuals = placed.deviations * placed.lengths[:, None] - metric.profiles_at(placed.positions)

    within = markers.covariance + metric.position_noise(residuals.var(axis=0))
    offset = OFFSET_SPREAD * markers.covariance
    offset = offset + markers.settings.gene_noise * metric.position_noise(residuals.mean(axis=0) ** 2)
    if baseline_correlation(markers, values) < LEAST_BASELINE:
        offset += ANY_OFFSET * (markers.centres.T @ markers.centres / len(markers.centres) + markers.covariance)

    whitening = whitener(within)
    n_dimensions = len(whitening)
    designs = np.dstack([np.tile(np.eye(n_dimensions), (len(kinds), 1, 1)), kinds @ markers.centres @ whitening])
    root = whitener(whitening.T @ offset @ whitening)
    precision = np.pad(root @ root.T, (0, 1))
    precision[-1, -1] = ATTENUATION_SPREAD**-2
    ruled_out = (labels[:, None] != UNKNOWN) & (labels[:, None] != np.arange(len(kinds)))
    prior_mean = np.append(np.zeros(n_dimensions), ATTENUATION)
    return _Problem(placed.positions @ whitening, designs, prior_mean, precision, np.where(ruled_out, -np.inf, 0))


def baseline_correlation(markers: Markers, values: Floats) -> float:
    """How far a site's log values (n, genes) show the same genes to be high and low as the training site's do."""
    profiles = np.array([values.mean(axis=0), markers.summary.baseline])
    profiles -= profiles.mean(axis=1, keepdims=True)
    return float(profiles[0] @ profiles[1] / (np.linalg.norm(profiles, axis=1).prod() + np.sqrt(TINY)))


def _relative_spread(variances: Floats, expected: Floats) -> float:
    varying = (variances > TINY) & (expected > TINY)
    return float(np.sqrt(np.median(variances[varying] / expected[varying]))) if varying.any() else 1.0


def _solve(problem: _Problem, means: Floats) -> tuple[Floats, Floats]:
    """From each start (starts, unknowns), the memberships (starts, n, classes) and the bound on the evidence."""
    n_starts, n_unknowns = means.shape
    squares = (problem.designs.mT @ problem.designs).reshape(len(problem.designs), -1)
    pulls = (problem.positions @ problem.designs).transpose(1, 0, 2).reshape(-1, n_unknowns)
    covariances = np.zeros((n_starts, n_unknowns, n_unknowns))
    log_shares = np.zeros((n_starts, len(squares)))
    for _ in range(STEPS):
        moments = (covariances + means[:, :, None] * means[:, None]).reshape(n_starts, -1)
        nearness = (means @ pulls.T).reshape(n_starts, -1, len(squares))
        memberships = softmax(nearness + (log_shares - moments @ squares.T / 2)[:, None] + problem.allowed)
        counts = memberships.sum(axis=1)
        log_shares = digamma(PRIOR_COUNT + counts)
        precisions = problem.prior_precision + (counts @ squares).reshape(covariances.shape)
        targets = problem.prior_precision @ problem.prior_mean + memberships.reshape(n_starts, -1) @ pulls
        covariances = np.linalg.inv(precisions)
        means = (covariances @ targets[..., None])[..., 0]
    fit = ((targets * means).sum(axis=1) - np.linalg.slogdet(precisions)[1]) / 2
    entropy = -xlogy(memberships, memberships).sum(axis=(1, 2))
    return memberships, fit + gammaln(PRIOR_COUNT + counts).sum(axis=1) + entropy
