"""scikit-learn's classifiers, with the same preprocessing and the same inner folds as the learned metrics."""

from collections.abc import Callable, Sequence
from functools import partial
from inspect import signature
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from oncometric.model.preprocessing import Preprocessing
from oncometric.model.training_set import TrainingSet
from oncometric.model.tuning import middlemost_best
from oncometric.schema.recipe import Recipe
from oncometric.stats.arrays import Floats, Ints, decompose, squared_norms
from oncometric.stats.folds import splits, stratified_folds
from oncometric.stats.scores import macro_f1

_TAKES_ALPHA = "alpha" in signature(LogisticRegression).parameters  # From scikit-learn 1.10, in place of C.


class Baseline(NamedTuple):
    """`rotates` marks a classifier that sees only distances and inner products, whatever the axes."""

    make: Callable[..., Any]
    grid: Sequence[dict[str, Any]]
    rotates: bool


def _grid(**choices: Sequence[Any]) -> list[dict[str, Any]]:
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


def _logistic(C: float, **settings: Any) -> LogisticRegression:
    return LogisticRegression(max_iter=1000, **({"alpha": 1 / C} if _TAKES_ALPHA else {"C": C}), **settings)


# Classes are weighted equally, since the scores weigh them equally. C and gamma suit unit-length samples.
BASELINES = {
    "svm-linear": Baseline(partial(SVC, kernel="linear"), _grid(C=[0.1, 1, 10, 100, 1000]), rotates=True),
    "svm-rbf": Baseline(SVC, _grid(gamma=[0.03, 0.2, 1], C=[1, 10, 100]), rotates=True),
    "logistic": Baseline(_logistic, _grid(C=[1, 10, 100, 1000, 10_000]), rotates=True),
    "tree": Baseline(DecisionTreeClassifier, _grid(min_samples_leaf=[1, 3, 8]), rotates=False),
    "forest": Baseline(partial(RandomForestClassifier, 200), _grid(min_samples_leaf=[3]), rotates=False),
}


def predict(training: TrainingSet, queries: Floats, recipe: Recipe) -> tuple[Ints, Floats]:
    """Tune and fit the recipe's method. Returns the queries' classes and scores (n, classes)."""
    baseline = BASELINES[recipe.method]
    X = training.X
    y = training.y
    make = partial(baseline.make, class_weight="balanced", random_state=recipe.seed)
    tested, guesses = [], []
    folds = splits(stratified_folds(y, training.units, recipe.inner_folds, recipe.seed), y)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for fitting, testing in folds if len(baseline.grid) > 1 else ():
            seen, unseen = _features(baseline, X[fitting], X[testing], recipe)
            guesses.append([make(**setting).fit(seen, y[fitting]).predict(unseen) for setting in baseline.grid])
            tested.append(y[testing])
        quality: Floats = np.zeros(len(baseline.grid))
        if tested:
            quality = macro_f1(np.concatenate(tested), np.concatenate(guesses, axis=1), y.max() + 1)
        seen, unseen = _features(baseline, X, queries, recipe)
        classifier = make(**baseline.grid[middlemost_best(quality)]).fit(seen, y)
        if hasattr(classifier, "predict_proba"):
            return classifier.predict(unseen), classifier.predict_proba(unseen)
        scores = classifier.decision_function(unseen)
        return classifier.predict(unseen), np.column_stack([-scores, scores]) if scores.ndim == 1 else scores


def _features(baseline: Baseline, X: Floats, queries: Floats, recipe: Recipe) -> tuple[Floats, Floats]:
    preprocessing, seen = Preprocessing.fit(X, recipe)
    unseen = preprocessing.prepare(queries).profiles
    if not baseline.rotates or not seen.any():
        return seen, unseen
    # The training samples' span gives the same answers in far fewer columns. One more holds the rest.
    length = np.sqrt(squared_norms(seen).mean())
    coordinates, _, axes = decompose(seen / length)
    inside = unseen @ axes.T / length
    outside = np.sqrt(np.maximum(squared_norms(unseen / length) - squared_norms(inside), 0))
    return np.column_stack([coordinates, np.zeros(len(seen))]), np.column_stack([inside, outside])
