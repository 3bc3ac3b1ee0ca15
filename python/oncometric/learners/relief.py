"""Relief (Kira and Rendell 1992): weigh genes by how much nearer samples are to their own class."""

import numpy as np

from oncometric.learners.base import Learned, Learner
from oncometric.learners.euclidean import learn_euclidean
from oncometric.learners.metric import Metric
from oncometric.stats.arrays import Floats, Ints, squared_distances, squared_norms
from oncometric.stats.pairs import centred

BLOCK = 1024


def with_classmates(y: Ints) -> Ints:
    return np.flatnonzero(np.bincount(y)[y] > 1)


def hits_and_misses(distances: Floats, samples: Ints, y: Ints) -> tuple[Ints, Ints]:
    """For each of `samples`, given its row of distances to all: its nearest classmate, and nearest other."""
    same = y[samples, None] == y
    to_classmates = np.where(same, distances, np.inf)
    to_classmates[np.arange(len(samples)), samples] = np.inf
    return to_classmates.argmin(axis=1), np.where(same, np.inf, distances).argmin(axis=1)


def learn_relief(X: Floats, y: Ints) -> Learned:
    X = centred(X)
    scored = with_classmates(y)
    margins = np.zeros(X.shape[1])
    for start in range(0, len(scored), BLOCK):
        samples = scored[start : start + BLOCK]
        rows = X[samples]
        hits, misses = hits_and_misses(squared_distances(rows, X), samples, y)
        margins += squared_norms((rows - X[misses]).T) - squared_norms((rows - X[hits]).T)
    if margins.max() <= 0:
        return learn_euclidean(X, y)
    return Learned(Metric.diagonal(np.maximum(margins, 0) / margins.max()))


LEARNER = Learner.untuned(learn_relief)
