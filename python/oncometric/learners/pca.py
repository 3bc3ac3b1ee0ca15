"""Euclidean distance along the leading principal components."""

import numpy as np

from oncometric.learners.base import Learned, Learner
from oncometric.learners.euclidean import learn_euclidean
from oncometric.learners.metric import Metric
from oncometric.stats.arrays import Floats, Ints, principal_axes
from oncometric.stats.pairs import centred

VARIANCE_KEPT = 0.9


def learn_pca(X: Floats, y: Ints) -> Learned:
    variances, axes = principal_axes(centred(X))
    if not len(variances):
        return learn_euclidean(X, y)
    count = int(np.searchsorted(np.cumsum(variances), VARIANCE_KEPT * variances.sum())) + 1
    metric = Metric.projection(np.ones(X.shape[1]), axes[:count].copy())
    return Learned(metric, facts={"components": count})


LEARNER = Learner.untuned(learn_pca)
