"""Euclidean distance along the leading principal components."""

import numpy as np

from oncometric.learners.base import Learned, Learner
from oncometric.learners.euclidean import learn_euclidean
from oncometric.learners.metric import Metric
from oncometric.learners.pairs import centred
from oncometric.stats.arrays import Floats, Ints, principal_axes

VARIANCE_KEPT = 0.9


def learn_pca(X: Floats, y: Ints) -> Learned:
    variances, axes = principal_axes(centred(X))
    if not len(variances):
        return learn_euclidean(X, y)
    count = int(np.searchsorted(np.cumsum(variances), VARIANCE_KEPT * variances.sum())) + 1
    metric = Metric(np.ones(X.shape[1]), axes[:count].copy(), np.ones(count), floor=0.0)
    return Learned(metric, facts={"components": count})


LEARNER = Learner.untuned(learn_pca)
