"""Large margin nearest neighbours (Weinberger and Saul 2009), solved in the span of the samples."""

from functools import partial

import numpy as np

from oncometric.learners.base import Learned, Learner
from oncometric.learners.euclidean import learn_euclidean
from oncometric.learners.metric import Metric
from oncometric.solvers.lbfgs import minimise
from oncometric.stats.arrays import Floats, Ints, decompose, squared_distances
from oncometric.stats.pairs import RESOLUTION, Pairs, centred

TARGETS = 3
MAX_STEPS = 300
TOLERANCE = 1e-3
LEAST_STRETCH = 1e-9  # Keeps a metric that the loss would collapse from being zero.


def target_pairs(distances: Floats, y: Ints) -> Pairs:
    """Each sample, paired with its nearest classmates."""
    distances = np.where(y[:, None] == y, distances, np.inf)
    np.fill_diagonal(distances, np.inf)
    nearest = np.argsort(distances, axis=1, kind="stable")[:, :TARGETS]
    samples, ranks = np.nonzero(np.isfinite(np.take_along_axis(distances, nearest, axis=1)))
    return Pairs(samples, nearest[samples, ranks], len(y))


def margin_loss(points: Floats, y: Ints, targets: Pairs, mapping: Floats) -> tuple[float, Floats]:
    """1 + the mean over target pairs of their squared distance and their impostors' hinges; and its gradient.

    The 1 makes the solver's relative tolerance a share of the margin where the rest nears zero.
    """
    mapped = points @ mapping
    distances = squared_distances(mapped)
    pulled = distances[targets.first, targets.second]
    hinges = np.maximum(1 + pulled[:, None] - distances[targets.first], 0)
    hinges *= y[targets.first, None] != y
    rows, impostors = np.nonzero(hinges)
    pushed = Pairs(targets.first[rows], impostors, len(y))
    laplacian = targets.laplacian(1.0 + np.bincount(rows, minlength=len(targets)))
    laplacian -= pushed.laplacian(np.ones(len(pushed)))
    value = 1 + (pulled.sum() + hinges.sum()) / len(targets)
    return float(value), points.T @ (laplacian @ mapped) * (2 / len(targets))


def learn_lmnn(X: Floats, y: Ints) -> Learned:
    points, _, axes = decompose(centred(X))
    distances = squared_distances(points)
    targets = target_pairs(distances, y)
    usual = distances[targets.first, targets.second].sum() / max(len(targets), 1)
    if usual <= RESOLUTION * distances.mean():
        return learn_euclidean(X, y)
    # The margin is the mean squared distance to a target, so the result does not depend on the data's unit.
    loss = partial(margin_loss, points / np.sqrt(usual), y, targets)
    mapping, converged = minimise(loss, np.eye(len(axes)), MAX_STEPS, TOLERANCE)
    stretches, directions = np.linalg.eigh(mapping @ mapping.T)
    metric = Metric.low_rank(np.ones(X.shape[1]), directions.T @ axes, np.maximum(stretches, LEAST_STRETCH) - 1)
    return Learned(metric, converged)


LEARNER = Learner.untuned(learn_lmnn)
