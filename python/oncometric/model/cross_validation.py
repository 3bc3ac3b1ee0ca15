"""The outer cross-validation: methods on one split, fitted on the training side alone."""

from collections.abc import Sequence
from time import perf_counter
from typing import NamedTuple

import numpy as np

from oncometric.methods import BASELINES
from oncometric.model import baselines
from oncometric.model.classifier import Classifier
from oncometric.model.neighbours import K_RANGE
from oncometric.model.sharing import SharedSet
from oncometric.model.training_set import TrainingSet
from oncometric.options import ClassifyOptions
from oncometric.schema.recipe import Recipe
from oncometric.stats.arrays import Floats, Ints


class Fit(NamedTuple):
    """Facts about one fit. A baseline has no neighbours or weights to report.

    seconds : of which the first method spends some on the preprocessing that all share
    """

    seconds: float
    k: float = np.nan
    nonzero_weights: float = np.nan
    converged: bool = True


class Outcome(NamedTuple):
    """One method's results for the held-out samples, in the whole cohort's classes. A baseline makes no calls.

    scores : (n, classes), higher for a likelier class
    right_by_k : (n, len(K_RANGE)), 1 where that many neighbours would have been right
    covered : (n,), 1 where the candidates hold the label
    """

    predicted: Ints
    scores: Floats
    right_by_k: Floats
    fit: Fit
    probability: Floats | float = np.nan
    status: np.ndarray | str = ""
    covered: Floats | float = np.nan


def run_split(cohort: TrainingSet, fitted: Ints, held_out: Ints, recipes: Sequence[Recipe]) -> list[Outcome]:
    """Follow each recipe on the `fitted` rows, and test it on those held out."""
    training = SharedSet.of(cohort.alone(fitted))
    testing = cohort.take(held_out)
    return [(_baseline if recipe.method in BASELINES else _metric)(training, testing, recipe) for recipe in recipes]


def _baseline(training: TrainingSet, testing: TrainingSet, recipe: Recipe) -> Outcome:
    start = perf_counter()
    predicted, scores = baselines.predict(training, testing.X, recipe)
    fit = Fit(perf_counter() - start)
    classes = testing.classes.get_indexer(training.classes)
    no_neighbours = np.full((len(testing), len(K_RANGE)), np.nan)
    return Outcome(classes[predicted], _in_all_classes(scores, classes, testing), no_neighbours, fit)


def _metric(training: TrainingSet, testing: TrainingSet, recipe: Recipe) -> Outcome:
    start = perf_counter()
    classifier = Classifier.fit(training, recipe)
    calls = classifier.call(testing.X, ClassifyOptions())
    space = classifier.space
    fit = Fit(perf_counter() - start, space.vote.k, int(np.count_nonzero(space.metric.weights)), space.converged)
    classes = testing.classes.get_indexer(training.classes)
    by_k = classes[space.reference.winners(calls.scores.points, calls.scores.distances, space.vote.rule, K_RANGE)]
    return Outcome(
        predicted=classes[calls.scores.evidence.argmax(axis=1)],
        scores=_in_all_classes(calls.probabilities, classes, testing),
        right_by_k=(by_k == testing.y).T.astype(float),
        fit=fit,
        probability=calls.measures["probability"],
        status=calls.verdicts["status"],
        covered=(calls.candidates & (classes == testing.y[:, None])).any(axis=1).astype(float),
    )


def _in_all_classes(scores: Floats, classes: Ints, testing: TrainingSet) -> Floats:
    """A class that training lacked is the least likely."""
    widened = np.full((len(testing), len(testing.classes)), -np.inf)
    widened[:, classes] = scores
    return widened
