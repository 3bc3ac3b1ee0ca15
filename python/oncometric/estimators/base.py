"""What every estimator that learns a metric shares."""

import warnings
from abc import ABC, abstractmethod
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from oncometric.errors import InputError
from oncometric.learners.base import Learned
from oncometric.stats.arrays import Floats, Ints


class MetricTransformer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator, ABC):
    """Learns a metric from labelled samples, and maps samples to where that metric is Euclidean.

    Attributes
    ----------
    metric_ : Metric
        The learned metric.
    converged_ : bool
        Whether the solver reached its optimum. If not, `fit` gives a `ConvergenceWarning`.
    classes_ : ndarray of shape (n_classes,)
    """

    @abstractmethod
    def _learn(self, X: Floats, y: Ints) -> Learned:
        """Learn from finite float64 samples, which need not be centred, and class codes from 0."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the metric from X of shape (n_samples, n_genes) and labels y of shape (n_samples,)."""
        samples, labels = validate_data(self, X, y, dtype=np.float64, ensure_min_samples=2)
        check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        name = type(self).__name__
        if len(classes) < 2:
            raise InputError(f"{name} needs at least 2 classes, and y has 1 class: '{classes[0]}'.")
        learned = self._learn(samples, codes)
        self.classes_, self.metric_, self.converged_ = classes, learned.metric, learned.converged
        if not learned.converged:
            message = f"{name} stopped short of its optimum, so its distances are approximate."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """Map X (n_samples, n_genes) to rows of that shape whose Euclidean distances are the learned ones."""
        check_is_fitted(self, "metric_")
        return self.metric_.transform(validate_data(self, X, dtype=np.float64, reset=False))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
