"""`train` and `classify` as a scikit-learn classifier."""

import warnings
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from anndata import AnnData
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, check_X_y

from oncometric.errors import InputError
from oncometric.files import about, staged, write_h5ad
from oncometric.genes import gene_matrix
from oncometric.options import ClassifyOptions, LearnOptions, NeighbourOptions, PreprocessOptions, TrainOptions
from oncometric.stats.arrays import Floats
from oncometric.steps.classify import call_blocks, classify
from oncometric.steps.labelled import Labelled, text_sheet
from oncometric.steps.model_file import NamedModel
from oncometric.steps.train import train

Samples: TypeAlias = ArrayLike | pd.DataFrame | AnnData
_VALUES: dict[str, Any] = {"dtype": np.float64, "ensure_all_finite": "allow-nan", "accept_sparse": False}


class MetricClassifier(ClassifierMixin, BaseEstimator):
    """Preprocess, learn a metric, and classify by nearest neighbours with calibrated probabilities.

    X holds unprocessed values, samples by genes, with NaN for a missing one. The genes of a DataFrame or an
    AnnData are matched by name. The parameters are the options of `oncometric train`, and `random_state` is
    its `--seed`.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    model_ : NamedModel
        The metric, the training profiles and the calibration.
    converged_ : bool
    """

    def __init__(
        self,
        method: str = LearnOptions.method,
        *,
        scale: str = PreprocessOptions.scale,
        normalize: str = PreprocessOptions.normalize,
        top_genes: int = PreprocessOptions.top_genes,
        vote: str = NeighbourOptions.vote,
        k: int = NeighbourOptions.k,
        inner_folds: int = NeighbourOptions.inner_folds,
        coverage: float = NeighbourOptions.coverage,
        random_state: int = NeighbourOptions.seed,
    ) -> None:
        self.method = method
        self.scale = scale
        self.normalize = normalize
        self.top_genes = top_genes
        self.vote = vote
        self.k = k
        self.inner_folds = inner_folds
        self.coverage = coverage
        self.random_state = random_state

    def fit(self, X: Samples, y: ArrayLike | None = None, *, patients: ArrayLike | None = None) -> Self:
        """Train. An AnnData may bring its labels, patients and batches in `obs`."""
        brought = dict(text_sheet(X)) if isinstance(X, AnnData) else {}
        y = brought.get("label") if y is None else y
        values, genes = _values(X)
        values, labels = check_X_y(values, y, **_VALUES, estimator=self)
        check_classification_targets(labels)
        check_consistent_length(values, patients)

        columns = {name: column.to_numpy() for name, column in brought.items()} | {"label": labels.astype(str)}
        if patients is not None:
            columns["patient"] = pd.Series(np.asarray(patients), dtype="string").fillna("").to_numpy(dtype=str)
        sheet = pd.DataFrame(columns, index=_sample_ids(X, len(values)), dtype=object)
        if genes is None:
            self.__dict__.pop("feature_names_in_", None)
            cohort = Labelled.usable(values, pd.RangeIndex(values.shape[1]), sheet)
        else:
            self.feature_names_in_ = genes.to_numpy(dtype=object)
            strand = about(X).get("strand", "") if isinstance(X, AnnData) else ""
            cohort = Labelled.usable(*gene_matrix(_annotated(values, genes)), sheet, strand)

        given = self.get_params() | {"seed": self.random_state or 0}
        options = PreprocessOptions.pick(given), NeighbourOptions.pick(given), TrainOptions()
        self._adopt(train(cohort, LearnOptions.pick(given).method, *options))
        self.classes_ = np.unique(labels[np.isin(columns["label"], self.model_.classes)])
        self.n_features_in_ = values.shape[1]
        return self

    def predict(self, X: Samples) -> np.ndarray:
        """The best class of each sample, however doubtful. `classify` says how far each can be trusted."""
        best = self._call(X, "evidence").argmax(axis=1)
        return self.classes_[np.argsort(self._columns())[best]]

    def predict_proba(self, X: Samples) -> Floats:
        """Calibrated probabilities of shape (n_samples, n_classes), in the order of `classes_`."""
        return self._call(X, "probabilities")[:, self._columns()]

    def classify(self, X: Samples, **options: Any) -> AnnData:
        """The whole result of `oncometric classify`, whose options it takes. `.obs` is `predictions.tsv`."""
        values = self._aligned(X)
        return classify(self.model_, values, _sample_ids(X, len(values)), ClassifyOptions(**options))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model file, which holds the training samples' profiles and ids."""
        check_is_fitted(self)
        target = Path(path)
        with staged([target.parent], inputs=[]) as scratch:
            write_h5ad(self.model_.to_anndata(), scratch[target.parent] / target.name)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        named, _ = NamedModel.read(Path(path))
        stored = {name: np.asarray(value).item() for name, value in named.provenance["options"].items()}
        loaded = cls(named.provenance["method"], random_state=stored.pop("seed"), **stored)
        loaded._adopt(named)
        loaded.classes_, loaded.n_features_in_ = np.sort(named.classes), len(named.genes)
        return loaded

    def _adopt(self, named: NamedModel) -> None:
        self.model_, self.converged_ = named, named.model.learned.converged

    def _columns(self) -> np.ndarray:
        """The model's column for each of `classes_`."""
        return pd.Index(self.model_.classes).get_indexer(self.classes_.astype(str))

    def _call(self, X: Samples, part: str) -> Floats:
        values, parts, failed = self._aligned(X), [], 0
        for _, _, calls in call_blocks(self.model_, values, ClassifyOptions()):
            parts.append(getattr(calls, part))
            failed += (calls.verdicts["status"] == "failed_qc").sum()
        if failed:
            message = f"{failed} of {len(values)} samples fail quality control. `classify` says which, and why."
            warnings.warn(message, stacklevel=3)
        return np.concatenate(parts)

    def _aligned(self, X: Samples) -> Floats:
        """The values of X in the columns of the model."""
        check_is_fitted(self)
        values, genes = _values(X)
        values = check_array(values, **_VALUES, estimator=self)
        by_position = isinstance(self.model_.genes, pd.RangeIndex)
        if genes is None or by_position:
            if values.shape[1] != self.n_features_in_:
                raise InputError(
                    f"X has {values.shape[1]} features, but {type(self).__name__} is expecting "
                    f"{self.n_features_in_} features as input."
                )
            if by_position:
                return values
            if not hasattr(self, "feature_names_in_"):
                raise InputError("A saved model matches genes by name. Give a DataFrame or an AnnData.")
            genes = pd.Index(self.feature_names_in_)
        return gene_matrix(_annotated(values, genes), self.model_.genes)[0]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _values(X: Samples) -> tuple[Any, pd.Index | None]:
    """The values, and the genes' names if they have any."""
    if isinstance(X, AnnData):
        X = X.to_df()
    if isinstance(X, pd.DataFrame) and not isinstance(X.columns, pd.RangeIndex):
        return X.to_numpy(), X.columns.astype(str)
    return X, None


def _sample_ids(X: Samples, n: int) -> pd.Index:
    ids = X.obs_names if isinstance(X, AnnData) else X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(n)
    return (ids if ids.is_unique else pd.RangeIndex(n)).astype(str).rename(None)


def _annotated(values: Floats, genes: pd.Index) -> AnnData:
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # Repeated genes are merged next.
        return AnnData(values, var=pd.DataFrame(index=genes))
