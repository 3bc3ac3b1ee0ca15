"""Information-theoretic metric learning on the most variable genes alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from oncometric.learners.base import Learned, Learner
from oncometric.learners.kitml import GAMMAS, kitml_path
from oncometric.learners.metric import Metric
from oncometric.stats.arrays import Floats, Ints

GENES_KEPT = 100


def itml_path(X: Floats, y: Ints, seed: int, gammas: Sequence[float]) -> Iterator[Learned]:
    kept = np.argsort(-X.var(axis=0), kind="stable")[:GENES_KEPT]
    weights = np.zeros(X.shape[1])
    weights[kept] = 1
    for learned in kitml_path(X[:, kept], y, seed, gammas):
        basis = np.zeros((len(learned.metric.basis), X.shape[1]))
        basis[:, kept] = learned.metric.basis
        yield replace(learned, metric=Metric.low_rank(weights, basis, learned.metric.stretch))


LEARNER = Learner(itml_path, GAMMAS)
