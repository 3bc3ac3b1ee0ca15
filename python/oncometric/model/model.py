"""A trained model: a classifier with the names of its genes, classes and samples."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from oncometric.model.classifier import Classifier
from oncometric.model.hierarchy import Hierarchy
from oncometric.model.preprocessing import Preprocessing
from oncometric.model.recipes import for_log_values
from oncometric.model.sites.markers import SETTINGS, Markers
from oncometric.model.sites.thinning import enough_rows
from oncometric.model.space import Space
from oncometric.model.training_set import TrainingSet
from oncometric.model.tuning import inner_folds
from oncometric.schema import model as declared
from oncometric.schema.recipe import Recipe
from oncometric.schema.sites import Route, Support
from oncometric.stats.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Model(declared.Model):
    """What `train` gives, and `classify` takes."""

    classifier: Classifier

    @classmethod
    def fit(cls, training: TrainingSet, recipe: Recipe, **card: Any) -> Self:
        """Train. `card` has the fields that follow from neither the training set nor the recipe."""
        return cls._of(Classifier.fit(training, recipe), training, recipe, card)

    @classmethod
    def around(cls, space: Space, training: TrainingSet, recipe: Recipe, **card: Any) -> Self:
        """Keep a space as it is, and fit all else from the log values that it holds."""
        refitting = for_log_values(recipe)
        folds = inner_folds(training, refitting, space.setting, space.vote)
        # The checks are fitted on log values, so the space takes those for the while.
        on_logs = replace(space, preprocessing=space.preprocessing.for_log_values())
        classifier = replace(Classifier.calibrated(on_logs, folds, training, refitting), space=space)
        return cls._of(classifier, training, recipe, card | {"cohort_id": "", "label_type": "str"})

    @classmethod
    def _of(cls, classifier: Classifier, training: TrainingSet, recipe: Recipe, card: dict[str, Any]) -> Self:
        return cls(
            options=recipe,
            classes=training.classes,
            batches=training.batches,
            studies=training.studies,
            classifier=classifier,
            route=Route.SAME_SITE,
            marker_settings=SETTINGS,
            **card,
        )

    @property
    def space(self) -> Space:
        return self.classifier.space

    @property
    def preprocessing(self) -> Preprocessing:
        return self.space.preprocessing

    @property
    def kept_genes(self) -> pd.Index:
        return self.input_genes[self.preprocessing.kept]

    @property
    def hierarchy(self) -> Hierarchy:
        return self.classifier.hierarchy

    @property
    def support(self) -> Support:
        return Support(self.classifier.guessing, self.classifier.limits.guessing, self.classifier.confounded)

    def log_values(self, rows: Ints | slice, columns: Ints) -> Floats:
        """Of some training samples, on some of the kept genes."""
        profiles = self.space.reference.profiles[rows].take(columns, axis=1)
        return profiles * self.preprocessing.spread[columns] + self.preprocessing.centre[columns]

    def training_set(self, columns: Ints | None = None, *, thinned: bool = False) -> TrainingSet:
        """The training samples' log values on the kept genes, or on some, from which the model can be refitted."""
        reference = self.space.reference
        rows = enough_rows(reference.y) if thinned else np.arange(len(reference.y))
        values = self.log_values(rows, np.arange(len(self.preprocessing.kept)) if columns is None else columns)
        roles = reference.patients[rows], self.batches[rows], self.studies[rows]
        return TrainingSet(values, reference.y[rows], self.classes, *roles, rows)

    def markers_on(self, columns: Ints) -> Markers:
        """The marker model is fitted when it is needed, since it depends on which genes a query has."""
        return Markers.fit(self.training_set(columns, thinned=True), self.options, self.marker_settings)

    def gene_table(self) -> pd.DataFrame:
        """The genes by their share of the distance between classes."""
        means = self.space.reference.mean_profiles
        table = pd.DataFrame(
            {
                "gene": self.kept_genes,
                "importance": self.space.importance,
                "weight": self.space.metric.diagonal_of_matrix(),
                "highest_in": self.classes[means.argmax(axis=0)],
                "lowest_in": self.classes[means.argmin(axis=0)],
            }
        ).sort_values("importance", ascending=False, kind="stable")
        table.insert(0, "rank", np.arange(1, len(table) + 1))
        return table
