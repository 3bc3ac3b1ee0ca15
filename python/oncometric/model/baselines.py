"""The usual classifiers, with the same preprocessing and the same inner folds as the learned metrics."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from oncometric.model.sharing import preprocessed
from oncometric.model.training_set import TrainingSet
from oncometric.model.tuning import inner_splits, middlemost_best
from oncometric.schema.recipe import Recipe
from oncometric.solvers.logistic import logistic_path
from oncometric.stats.arrays import Floats, Ints, softmax, squared_distances, squared_norms
from oncometric.stats.scores import macro_f1

TREES = 200

Setting = dict[str, Any]
Guess = tuple[Ints, Floats]  # Each query's class, and its scores (n, classes).


class Task(NamedTuple):
    """Profiles to learn from, with their classes, and profiles to classify."""

    profiles: Floats
    y: Ints
    queries: Floats
    seed: int

    @property
    def unit(self) -> float:
        """The usual squared length of a profile. The grids suit samples that are divided by it."""
        return float(squared_norms(self.profiles).mean()) or 1.0


class Baseline(NamedTuple):
    """`guess` classifies under each of some settings from `grid`. Classes weigh equally, as they do in the scores."""

    guess: Callable[[Task, Sequence[Setting]], Iterator[Guess]]
    grid: Sequence[Setting]


def predict(training: TrainingSet, queries: Floats, recipe: Recipe) -> Guess:
    """Tune and fit the recipe's method, and classify the unprocessed queries."""
    baseline = BASELINES[recipe.method]
    quality: Floats = np.zeros(len(baseline.grid))
    inner = inner_splits(training, recipe)
    if len(baseline.grid) > 1 and inner:
        tasks = (_task(training.take(fitted), training.X[held_out], recipe) for fitted, held_out in inner)
        guesses = [[classes for classes, _ in baseline.guess(task, baseline.grid)] for task in tasks]
        truth = np.concatenate([training.y[held_out] for _, held_out in inner])
        quality = macro_f1(truth, np.concatenate(guesses, axis=1), len(training.classes))
    (guess,) = baseline.guess(_task(training, queries, recipe), [baseline.grid[middlemost_best(quality)]])
    return guess


def _task(training: TrainingSet, queries: Floats, recipe: Recipe) -> Task:
    preprocessing, profiles = preprocessed(training, recipe)
    return Task(profiles, training.y, preprocessing.prepare(queries).profiles, recipe.seed)


def _logistic(task: Task, settings: Sequence[Setting]) -> Iterator[Guess]:
    unit = task.unit
    gram = task.profiles @ task.profiles.T / unit
    products = task.queries @ task.profiles.T / unit
    for coefficients, intercepts in logistic_path(gram, task.y, [setting["C"] for setting in settings]):
        scores = products @ coefficients + intercepts
        yield scores.argmax(axis=1), softmax(scores)


# scikit-learn takes a second to load, and the default baselines do without it.
def _svm(task: Task, settings: Sequence[Setting]) -> Iterator[Guess]:
    """A setting with no gamma has the linear kernel."""
    from sklearn.svm import SVC

    sides = (task.profiles, task.queries)
    is_linear = "gamma" not in settings[0]
    pairs = [
        (rows @ task.profiles.T if is_linear else squared_distances(rows, task.profiles)) / task.unit for rows in sides
    ]
    for setting in settings:
        seen, unseen = pairs if is_linear else (np.exp(-setting["gamma"] * distances) for distances in pairs)
        svm = SVC(kernel="precomputed", C=setting["C"], class_weight="balanced").fit(seen, task.y)
        scores = svm.decision_function(unseen)
        yield svm.predict(unseen), np.column_stack([-scores, scores]) if scores.ndim == 1 else scores


def _trees(task: Task, settings: Sequence[Setting], *, forest: bool) -> Iterator[Guess]:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.tree import DecisionTreeClassifier

    make = partial(RandomForestClassifier, TREES) if forest else DecisionTreeClassifier
    for setting in settings:
        trees = make(class_weight="balanced", random_state=task.seed, **setting).fit(task.profiles, task.y)
        probabilities = trees.predict_proba(task.queries)
        yield probabilities.argmax(axis=1), probabilities


def _grid(**choices: Sequence[Any]) -> list[Setting]:
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


BASELINES = {
    "svm-linear": Baseline(_svm, _grid(C=[0.1, 1, 10, 100, 1000])),
    "svm-rbf": Baseline(_svm, _grid(gamma=[0.03, 0.2, 1], C=[1, 10, 100])),
    "logistic": Baseline(_logistic, _grid(C=[1, 10, 100, 1000, 10_000])),
    "tree": Baseline(partial(_trees, forest=False), _grid(min_samples_leaf=[1, 3, 8])),
    "forest": Baseline(partial(_trees, forest=True), _grid(min_samples_leaf=[3])),
}
