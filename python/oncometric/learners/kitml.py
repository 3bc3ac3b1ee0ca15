"""Kernelized information-theoretic metric learning, by its paper's recipe."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from oncometric.learners.base import Learned, Learner
from oncometric.learners.euclidean import learn_euclidean
from oncometric.learners.metric import Metric
from oncometric.solvers.logdet import LogDetProblem
from oncometric.stats.arrays import Floats, Ints, decompose
from oncometric.stats.pairs import Pairs, centred

GAMMAS = (0.01, 0.1, 1.0, 10.0, 100.0)
TOLERANCE = 1e-3
PAIRS_PER_SQUARED_CLASS = 20  # The paper's number.
BOUND_PERCENTILES = (5, 95)  # The paper's too.
LEAST_CHANGE = 1e-10  # A direction that is stretched less is left out of the basis.


def draw_pairs(y: Ints, seed: int) -> Pairs:
    """20C² pairs for C classes."""
    return Pairs.drawn(len(y), PAIRS_PER_SQUARED_CLASS * (int(y.max()) + 1) ** 2, seed)


def percentile_bounds(gram: Floats) -> tuple[float, float]:
    """The 5th and 95th percentiles of the squared distances between samples that differ."""
    pairs = Pairs.every(len(gram))
    near, far = np.percentile(pairs.distances(gram)[pairs.apart(gram)], BOUND_PERCENTILES)
    return float(near), float(far)


def learn_kitml(
    X: Floats,
    y: Ints,
    pairs: Pairs,
    gammas: Sequence[float],
    bounds: tuple[float, float] | None = None,
    tolerance: float = TOLERANCE,
) -> Iterator[Learned]:
    """Learn a metric for each slack γ, each solve starting from the one before.

    bounds : the squared distances that pairs of one class should stay within, and other pairs beyond
    """
    X = centred(X)
    gram = X @ X.T
    pairs = pairs[pairs.apart(gram)]
    if not len(pairs):
        yield from (replace(learn_euclidean(X, y), facts={"gamma": gamma}) for gamma in gammas)
        return

    near, far = bounds or percentile_bounds(gram)
    similar = pairs.share_class(y)
    members, pairs = pairs.compact()
    # The metric differs from the identity only on the span of the paired samples.
    points, _, axes = decompose(centred(X[members]))
    points = points / np.sqrt(far)
    problem = LogDetProblem(points, pairs, np.where(similar, 1.0, -1.0), np.where(similar, near / far, 1.0))

    solution = None
    for gamma in gammas:
        solution, converged = problem.solve(gamma, tolerance, start=solution)
        shrinkage, directions = np.linalg.eigh(solution.inverse_metric)
        changed = np.abs(shrinkage - 1) > LEAST_CHANGE
        metric = Metric.low_rank(np.ones(X.shape[1]), directions.T[changed] @ axes, 1 / shrinkage[changed] - 1)
        yield Learned(metric, converged, {"gamma": gamma})


def kitml_path(X: Floats, y: Ints, seed: int, gammas: Sequence[float]) -> Iterator[Learned]:
    return learn_kitml(X, y, draw_pairs(y, seed), gammas)


LEARNER = Learner(kitml_path, GAMMAS)
