"""Plain Euclidean distance: what a learned metric has to beat."""

import numpy as np

from oncometric.learners.base import Learned, Learner
from oncometric.learners.metric import Metric
from oncometric.stats.arrays import Floats, Ints


def learn_euclidean(X: Floats, _y: Ints) -> Learned:
    return Learned(Metric.diagonal(np.ones(X.shape[1])))


LEARNER = Learner.untuned(learn_euclidean)
