"""Pooled KITML as a scikit-learn transformer."""

from oncometric.errors import InputError
from oncometric.estimators.base import MetricTransformer
from oncometric.learners import pooled
from oncometric.learners.base import Learned
from oncometric.stats.arrays import Floats, Ints


class PooledKITML(MetricTransformer):
    """KITML with all similar pairs pooled into one constraint: the default method's metric.

    It is also the metric of regularised linear discriminant analysis. X should be on a log scale.

    Parameters
    ----------
    ridge : float or None
        How little the within-class directions are shrunk. None chooses it by leave-one-out.

    Attributes
    ----------
    ridge_ : float
    """

    def __init__(self, ridge: float | None = None) -> None:
        self.ridge = ridge

    def _learn(self, X: Floats, y: Ints) -> Learned:
        if self.ridge is not None and not self.ridge > 0:
            raise InputError(f"ridge must be above 0, not {self.ridge}.")
        learned = pooled.learn(X, y, self.ridge)
        self.ridge_ = learned.facts["ridge"]
        return learned
