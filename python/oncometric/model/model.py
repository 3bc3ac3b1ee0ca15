"""A trained model: a classifier with the names of its genes, classes and samples."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from oncometric.model.classifier import Classifier
from oncometric.model.recipes import for_log_values
from oncometric.model.space import Space
from oncometric.model.training_set import TrainingSet
from oncometric.model.tuning import inner_folds
from oncometric.schema import model as declared
from oncometric.schema.recipe import Recipe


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
            **card,
        )

    @property
    def space(self) -> Space:
        return self.classifier.space

    @property
    def kept_genes(self) -> pd.Index:
        return self.input_genes[self.space.preprocessing.kept]

    def training_set(self) -> TrainingSet:
        """The training samples' log values on the kept genes, from which the model can be refitted."""
        return TrainingSet.held_by(self.space, self.classes, self.batches, self.studies)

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
