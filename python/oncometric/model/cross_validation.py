"""The outer cross-validation: methods on one split, fitted on the training side alone."""

from collections.abc import Collection, Sequence
from time import perf_counter
from typing import NamedTuple

import numpy as np

from oncometric.methods import BASELINES
from oncometric.model import baselines
from oncometric.model.classifier import Classifier
from oncometric.model.hierarchy import NO_CLAIM
from oncometric.model.neighbours import K_RANGE
from oncometric.model.sharing import SharedSet
from oncometric.model.space import Scores, Space
from oncometric.model.training_set import TrainingSet
from oncometric.model.tuning import tune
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
    call : (n,), the class or group that was called, or empty
    covered : (n,), 1 where the candidates hold the label
    """

    predicted: Ints
    scores: Floats
    right_by_k: Floats
    fit: Fit
    probability: Floats | float = np.nan
    status: np.ndarray | str = ""
    call: np.ndarray | str = ""
    covered: Floats | float = np.nan


def run_split(
    cohort: TrainingSet, fitted: Ints, held_out: Ints, recipes: Sequence[Recipe], as_baselines: Collection[str] = ()
) -> list[Outcome]:
    """Follow each recipe on the `fitted` rows, and test it on those held out.

    as_baselines : metrics that are there only to be compared with. Their checks would cost more than their fits.
    """
    training = SharedSet.of(cohort.alone(fitted))
    testing = cohort.take(held_out)
    runs = dict.fromkeys(as_baselines, _unchecked_metric) | dict.fromkeys(BASELINES, _baseline)
    return [runs.get(recipe.method, _metric)(training, testing, recipe) for recipe in recipes]


def _baseline(training: TrainingSet, testing: TrainingSet, recipe: Recipe) -> Outcome:
    start = perf_counter()
    predicted, scores = baselines.predict(training, testing.X, recipe)
    fit = Fit(perf_counter() - start)
    classes = testing.classes.get_indexer(training.classes)
    no_neighbours = np.full((len(testing), len(K_RANGE)), np.nan)
    return Outcome(classes[predicted], _in_all_classes(scores, classes, testing), no_neighbours, fit)


def _unchecked_metric(training: TrainingSet, testing: TrainingSet, recipe: Recipe) -> Outcome:
    start = perf_counter()
    tuned = tune(training, recipe)
    (space,) = Space.path(training, recipe, [tuned.setting], tuned.vote)
    scores = space.score(testing.X)
    # Each class is scored by its lead over the best other one.
    second, best = np.sort(scores.evidence, axis=1)[:, -2:].T[..., None]
    leads = scores.evidence - np.where(scores.evidence == best, second, best)
    return _outcome(space, scores, leads, testing.classes.get_indexer(training.classes), testing, start)


def _metric(training: TrainingSet, testing: TrainingSet, recipe: Recipe) -> Outcome:
    start = perf_counter()
    classifier = Classifier.fit(training, recipe)
    calls = classifier.call(testing.X, ClassifyOptions())
    classes = testing.classes.get_indexer(training.classes)
    claims = training.classes.append(classifier.hierarchy.groups).to_numpy()
    return _outcome(classifier.space, calls.scores, calls.probabilities, classes, testing, start)._replace(
        probability=calls.measures["probability"],
        status=calls.verdicts["status"],
        call=np.where(calls.claims == NO_CLAIM, "", claims[calls.claims]),
        covered=(calls.candidates & (classes == testing.y[:, None])).any(axis=1).astype(float),
    )


def _outcome(
    space: Space, scores: Scores, class_scores: Floats, classes: Ints, testing: TrainingSet, start: float
) -> Outcome:
    """`classes` gives each of the space's classes its place in the whole cohort's."""
    fit = Fit(perf_counter() - start, space.vote.k, int(np.count_nonzero(space.metric.weights)), space.converged)
    by_k = classes[space.reference.winners(scores.distances, space.vote.rule, K_RANGE)]
    predicted = classes[scores.evidence.argmax(axis=1)]
    return Outcome(predicted, _in_all_classes(class_scores, classes, testing), (by_k == testing.y).T * 1.0, fit)


def _in_all_classes(scores: Floats, classes: Ints, testing: TrainingSet) -> Floats:
    """A class that training lacked is the least likely."""
    widened = np.full((len(testing), len(testing.classes)), -np.inf)
    widened[:, classes] = scores
    return widened
