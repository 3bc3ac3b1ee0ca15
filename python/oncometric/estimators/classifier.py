"""`train`, `classify`, `adapt` and `export` as a scikit-learn classifier."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from anndata import AnnData
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from oncometric import fronts, store
from oncometric.errors import InputError
from oncometric.estimators.inputs import Samples, as_cohort, has_gene_names, in_order_of, known_labels, labelled_as
from oncometric.model.model import Model
from oncometric.model.sites.exported import ExportedModel
from oncometric.model.sites.routes import Answer, Router
from oncometric.options import (
    AdaptOptions,
    ClassifyOptions,
    LearnOptions,
    NeighbourOptions,
    PreprocessOptions,
    PrivacyOptions,
)
from oncometric.schema.cohort import Cohort
from oncometric.schema.model import LabelType
from oncometric.stats.arrays import Floats, Mask
from oncometric.steps.adapt import adapt
from oncometric.steps.answering import Answering
from oncometric.steps.classify import answer_coordinates, classify
from oncometric.steps.export import export
from oncometric.steps.train import train

File = str | PathLike[str]
_LABEL_TYPES: dict[str, LabelType] = {"integer": "int", "floating": "float", "boolean": "bool"}


class MetricClassifier(ClassifierMixin, TransformerMixin, BaseEstimator):
    """Preprocess, learn a metric, and classify by nearest neighbours with calibrated probabilities.

    X holds unprocessed values, samples by genes, with NaN for a missing one. The genes of a DataFrame or an
    AnnData are matched by name, and an array's by position.

    Parameters
    ----------
    method, scale, normalize, top_genes, panel, vote, k, inner_folds, coverage
        As the options of `oncometric train`.
    genes : list of str, or the path of a file of them
        Learn on these genes alone.
    normal : list
        The classes that are healthy tissue.
    hierarchy : dict, or the path of a table
        The parent of each class or group.
    study : str
        The column of an AnnData's `obs` that names each sample's study.
    accept_confounding : bool
        Call even a class that cannot be told from its batch.
    keep : list of str
        Columns of `obs` to show beside similar patients.
    pseudonymize : bool
        Replace sample and patient ids with pseudonyms.
    random_state : int, RandomState or None
        The command's `--seed`.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    model_ : Model
        The metric, the training profiles and the calibration.
    pseudonyms_ : DataFrame or None
        The key to the pseudonyms. It is no part of the model file.
    converged_ : bool

    Examples
    --------
    >>> import numpy as np
    >>> labels = np.repeat(["A", "B"], 10)
    >>> X = np.random.default_rng(0).normal(8, 0.5, (20, 30))
    >>> X[labels == "A", :5] += 3
    >>> MetricClassifier().fit(X[1:], labels[1:]).predict(X[:1]).tolist()
    ['A']
    """

    def __init__(
        self,
        method: str = LearnOptions.method,
        *,
        scale: str = PreprocessOptions.scale,
        normalize: str = PreprocessOptions.normalize,
        top_genes: int = PreprocessOptions.top_genes,
        genes: Sequence[str] | File | None = None,
        panel: int = 0,
        vote: str = NeighbourOptions.vote,
        k: int = NeighbourOptions.k,
        inner_folds: int = NeighbourOptions.inner_folds,
        coverage: float = NeighbourOptions.coverage,
        normal: Sequence[Any] = (),
        hierarchy: Mapping[Any, Any] | File | None = None,
        study: str | None = None,
        accept_confounding: bool = False,
        keep: Sequence[str] = (),
        pseudonymize: bool = False,
        random_state: int | np.random.RandomState | None = NeighbourOptions.seed,
    ) -> None:
        self.method = method
        self.scale = scale
        self.normalize = normalize
        self.top_genes = top_genes
        self.genes = genes
        self.panel = panel
        self.vote = vote
        self.k = k
        self.inner_folds = inner_folds
        self.coverage = coverage
        self.normal = normal
        self.hierarchy = hierarchy
        self.study = study
        self.accept_confounding = accept_confounding
        self.keep = keep
        self.pseudonymize = pseudonymize
        self.random_state = random_state

    def fit(self, X: Samples, y: ArrayLike | None = None, *, patients: ArrayLike | None = None) -> Self:
        """Train. An AnnData may bring its labels, patients and batches in `obs`."""
        if y is None and not isinstance(X, AnnData):
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        labels = None
        label_type: LabelType = "str"
        if y is not None:
            labels = column_or_1d(in_order_of(X, y), warn=True)
            known = known_labels(labels)
            check_classification_targets(known)
            label_type = _LABEL_TYPES.get(pd.api.types.infer_dtype(known), "str")
        given = self.get_params() | {"seed": self._seed()}
        as_given = as_cohort(X, self, label=labels, patient=patients)
        cohort, self.pseudonyms_ = fronts.protected(as_given, given)
        model = train(cohort, fronts.recipe_for(cohort, given), PrivacyOptions.pick(given).keep)
        self._adopt(replace(model, named_genes=has_gene_names(X), label_type=label_type))
        self.n_features_in_ = len(cohort.genes)
        if has_gene_names(X):
            self.feature_names_in_ = cohort.genes.index.to_numpy(dtype=object)
        else:
            self.__dict__.pop("feature_names_in_", None)
        return self

    def predict(self, X: Samples) -> np.ndarray:
        """The best class of each sample, however doubtful. `classify` says how far each can be trusted."""
        evidence, _ = self._evidence_and_probabilities(X)
        return self._typed(self.model_.classes)[evidence.argmax(axis=1)]

    def predict_proba(self, X: Samples) -> Floats:
        """Calibrated probabilities of shape (n_samples, n_classes), in the order of `classes_`.

        Those of a sample that is failed, mixed or unlike the training samples are drawn towards even odds.
        """
        _, probabilities = self._evidence_and_probabilities(X)
        return probabilities[:, np.argsort(self._typed(self.model_.classes))]

    def transform(self, X: Samples) -> Floats:
        """Each sample's learned coordinates, of shape (n_samples, n_dimensions), in the model's own space."""
        query = self._query(X)
        answering = Answering(self.model_, query, ClassifyOptions(), may_refit=False)
        return np.concatenate(
            answering.by_block(lambda _rows, _router, answer: answer_coordinates(self.model_, answer)), dtype=float
        )

    def classify(self, X: Samples, y: ArrayLike | None = None, **options: Any) -> AnnData:
        """The whole result of `oncometric classify`, whose options it takes. `.obs` is `predictions.tsv`.

        Labels, in `y` or in an AnnData's `obs`, play no part in the calls. They validate them.
        """
        fronts.refuse_unknown("classify", options)
        chosen = ClassifyOptions(**options)
        query = self._query(X, y)
        return store.as_anndata(classify(Answering(self.model_, query, chosen)))

    def adapt(
        self, X: Samples, y: ArrayLike | None = None, *, patients: ArrayLike | None = None, scale: str = "auto"
    ) -> Self:
        """A new classifier for the site that X comes from. A sample without a label has None or "" in `y`.

        `scale` says what the values of X are.
        """
        query = self._query(X, y, patients)
        local, key = fronts.joining(self.model_, query, {"pseudonymize": self.pseudonymize})
        adapted = self._derived(adapt(self.model_, local, AdaptOptions(scale=scale)))
        adapted.pseudonyms_ = key
        return adapted

    def export(self) -> Self:
        """A new classifier that holds class summaries, and no sample. It is not anonymous."""
        check_is_fitted(self)
        return self._derived(export(self.model_) if isinstance(self.model_, Model) else self.model_)

    def save(self, path: File) -> None:
        """Write the model file. Unless it was exported, it holds the training samples' profiles and ids."""
        check_is_fitted(self)
        store.write({Path(path): self.model_})

    @classmethod
    def load(cls, path: File) -> Self:
        return cls._around(fronts.read_classifier(Path(path)))

    @classmethod
    def _around(cls, model: Model | ExportedModel) -> Self:
        recipe = asdict(model.options)
        unset: dict[str, Any] = {name: None for name in ("genes", "hierarchy", "study") if not recipe[name]}
        classifier = cls(random_state=recipe.pop("seed"), **(recipe | unset))
        classifier._adopt(model)
        classifier.n_features_in_ = len(model.input_genes)
        classifier.pseudonyms_ = None
        return classifier

    def _derived(self, model: Model | ExportedModel) -> Self:
        """A classifier that takes an array's columns as this one does."""
        derived = self._around(model)
        if hasattr(self, "feature_names_in_"):
            derived.feature_names_in_ = self.feature_names_in_
            derived.n_features_in_ = self.n_features_in_
        return derived

    def _adopt(self, model: Model | ExportedModel) -> None:
        self.model_ = model
        self.converged_ = model.space.converged if isinstance(model, Model) else True
        self.classes_ = np.sort(self._typed(model.classes))

    def _seed(self) -> Any:
        if isinstance(self.random_state, np.random.RandomState):
            return check_random_state(self.random_state).randint(2**31 - 1)
        return self.random_state

    def _typed(self, classes: pd.Index) -> np.ndarray:
        """Labels as they were given."""
        text = classes.to_numpy(dtype=str)
        return text == "True" if self.model_.label_type == "bool" else text.astype(self.model_.label_type)

    def _evidence_and_probabilities(self, X: Samples) -> tuple[Floats, Floats]:
        query = self._query(X)

        def keep(_rows: slice, _router: Router, answer: Answer) -> tuple[Floats, Floats, Mask]:
            return answer.calls.scores.evidence, answer.calls.cautious_probabilities(), answer.calls.trusted

        blocks = Answering(self.model_, query, ClassifyOptions()).by_block(keep)
        evidence, probabilities, trusted = map(np.concatenate, zip(*blocks, strict=True))
        if not trusted.all():
            warnings.warn(
                f"{np.count_nonzero(~trusted)} of {len(query)} samples fail quality control, are mixed, are unlike the "
                "training samples, or were among them, so their class says little. `classify` gives the reasons.",
                stacklevel=3,
            )
        return evidence, probabilities

    def _query(self, X: Samples, y: ArrayLike | None = None, patients: ArrayLike | None = None) -> Cohort:
        """X as a cohort whose genes go by the model's names."""
        check_is_fitted(self)
        query = labelled_as(self.model_.classes, as_cohort(X, self, label=y, patient=patients))
        if has_gene_names(X) and self.model_.named_genes:
            return query
        if len(query.genes) != self.n_features_in_:
            raise InputError(
                f"X has {len(query.genes)} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        if self.model_.named_genes and not hasattr(self, "feature_names_in_"):
            raise InputError("A saved model matches genes by name. Give a DataFrame or an AnnData.")
        names = self.feature_names_in_ if self.model_.named_genes else self.model_.input_genes
        return replace(query, genes=pd.DataFrame(index=pd.Index(names, dtype=object)))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
