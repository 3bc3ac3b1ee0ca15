"""Preprocessing as a scikit-learn transformer."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from oncometric.model.preprocessing import Preprocessing
from oncometric.model.recipes import recipe_from
from oncometric.options import PreprocessOptions
from oncometric.stats.arrays import Floats
from oncometric.stats.folds import canonical_order


class Preprocessor(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Take expression values to a log scale, drop and filter genes, normalize, and centre.

    The parameters are the options of `oncometric preprocess`. NaN is a missing value.

    Attributes
    ----------
    scale_ : str
        'counts', 'linear' or 'log': what the values were found, or declared, to be.
    kept_ : ndarray of shape (n_kept_genes,)
        The columns of X that are kept.
    """

    def __init__(
        self,
        *,
        scale: str = PreprocessOptions.scale,
        normalize: str = PreprocessOptions.normalize,
        top_genes: int = PreprocessOptions.top_genes,
    ) -> None:
        self.scale = scale
        self.normalize = normalize
        self.top_genes = top_genes

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Fit on X of shape (n_samples, n_genes). The labels are not used."""
        samples = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan")
        recipe = recipe_from(self.get_params())
        self.preprocessing_, _ = Preprocessing.fit(samples[canonical_order(samples)], recipe)
        self.scale_ = self.preprocessing_.scale.kind
        self.kept_ = self.preprocessing_.kept
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """Return profiles of shape (n_samples, n_kept_genes). Each depends on its own sample alone."""
        check_is_fitted(self)
        samples = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False)
        return self.preprocessing_.prepare(samples).profiles

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        return super().get_feature_names_out(input_features)[self.kept_]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
