"""MDM as a scikit-learn transformer."""

from oncometric.estimators.base import MetricTransformer
from oncometric.learners.base import Learned, learner_for
from oncometric.stats.arrays import Floats, Ints


class MDM(MetricTransformer):
    """Sparse gene weights that make classes narrowest while keeping different classes at least 1 apart.

    The weights are the certified optimum of a linear program, and the distances do not depend on the genes'
    units. Identical samples with different labels cannot be parted, so such a pair is left out.

    Attributes
    ----------
    weights_ : ndarray of shape (n_genes,)
        In the units of X: d² = Σ weights_ · (x − x′)². Unused genes have exactly 0.
    radius_ : float
        The largest d² within a class, the least between classes being 1.
    converged_ : bool
        Whether `radius_` is proven to be within a relative 1e-7 of the least possible.
    """

    def _learn(self, X: Floats, y: Ints) -> Learned:
        learner = learner_for("mdm", len(X))
        (learned,) = learner.path(X, y, 0, learner.grid)
        self.weights_, self.radius_ = learned.metric.weights, learned.facts["radius"]
        return learned
