"""Preprocessing each fold once, for all the methods that are compared on it."""

from dataclasses import dataclass, field, replace
from typing import Self

from oncometric.model.panels import fit_preprocessing
from oncometric.model.preprocessing import Preprocessing
from oncometric.model.training_set import TrainingSet
from oncometric.schema.identity import content_id
from oncometric.schema.recipe import Recipe
from oncometric.stats.arrays import Floats


@dataclass(frozen=True, eq=False)
class SharedSet(TrainingSet):
    """A training set that remembers its preprocessing, and that of the inner folds taken from it."""

    remembered: dict[str, tuple[Preprocessing, Floats]] = field(default_factory=dict)

    @classmethod
    def of(cls, training: TrainingSet) -> Self:
        return cls(**vars(training))


def preprocessed(training: TrainingSet, recipe: Recipe) -> tuple[Preprocessing, Floats]:
    """`fit_preprocessing`. Other methods may be given the same profiles, so they must not be changed."""
    if not isinstance(training, SharedSet):
        return fit_preprocessing(training, recipe)
    key = content_id([training.X, training.y, repr(replace(recipe, method=""))])
    if key not in training.remembered:
        training.remembered[key] = fit_preprocessing(training, recipe)
    return training.remembered[key]
