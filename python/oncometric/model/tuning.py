"""The inner cross-validation: it chooses a learner's setting and k, and leaves the fits that calibrate the model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from oncometric.learners.base import learner_for
from oncometric.methods import METRIC_METHODS
from oncometric.model.neighbours import K_RANGE, LOCAL_MEAN_SIZE, vote_of
from oncometric.model.space import Space
from oncometric.model.training_set import TrainingSet
from oncometric.schema.recipe import Recipe
from oncometric.schema.space import Vote
from oncometric.stats.arrays import Floats, Ints
from oncometric.stats.folds import patients_per_class, splits, stratified_folds
from oncometric.stats.scores import macro_f1
from oncometric.stats.threads import side_by_side

# Further folds would cost a fit each, and hardly move the calibration.
ENOUGH_HELD_OUT = 1000
COPIES_IN_A_FIT = 2  # Of the values, at the peak of an inner fit.


class Fold(NamedTuple):
    """A space fitted on some rows of a training set, and the rows that it never saw."""

    space: Space
    fitted: Ints
    held_out: Ints


class Tuned(NamedTuple):
    """The choices, and the inner fits under them. A cohort may be too small for any."""

    setting: float
    vote: Vote
    folds: list[Fold]


def tune(training: TrainingSet, recipe: Recipe) -> Tuned:
    settings = learner_for(recipe.method, len(training)).grid
    votes = _votes_to_try(training, recipe)
    paths = _inner_fits(training, recipe, settings, votes[0])
    if not paths:
        return Tuned(settings[len(settings) // 2], votes[0], [])
    best_setting = best_vote = 0
    if len(settings) > 1 or len(votes) > 1:
        truth = np.concatenate([training.y[path[0].held_out] for path in paths])
        by_fold = [[fold.space.winners(training.X[fold.held_out], votes) for fold in path] for path in paths]
        winners = np.concatenate(by_fold, axis=-1)
        quality = macro_f1(truth, winners, len(training.classes))
        best_setting = middlemost_best(quality.max(axis=1))
        best_vote = middlemost_best(quality[best_setting])
    vote = votes[best_vote]
    chosen = [path[best_setting] for path in paths]
    return Tuned(settings[best_setting], vote, [fold._replace(space=replace(fold.space, vote=vote)) for fold in chosen])


def inner_folds(training: TrainingSet, recipe: Recipe, setting: float, vote: Vote) -> list[Fold]:
    """The inner fits, where the choices are already made."""
    return [fold for (fold,) in _inner_fits(training, recipe, [setting], vote)]


def middlemost_best(quality: Floats) -> int:
    """Of the settings that tie for best, the one farthest from the ends of its grid."""
    ties = np.flatnonzero(quality >= quality.max() - 1e-12)
    return int(ties[np.abs(ties - (len(quality) - 1) / 2).argmin()])


def _votes_to_try(training: TrainingSet, recipe: Recipe) -> list[Vote]:
    rule = METRIC_METHODS[recipe.method].vote if recipe.vote == "auto" else recipe.vote
    usual = [LOCAL_MEAN_SIZE] if rule == "local-mean" else K_RANGE
    largest_class = int(patients_per_class(training.y, training.patients).max())
    ks = {min(k, largest_class) for k in ([recipe.k] if recipe.k else usual)}
    return [vote_of(rule, k) for k in sorted(ks)]


def _inner_fits(training: TrainingSet, recipe: Recipe, settings: Sequence[float], vote: Vote) -> list[list[Fold]]:
    """For each inner split, a fit for each setting."""

    def fit(split: tuple[Ints, Ints]) -> list[Fold]:
        fitted, held_out = split
        return [Fold(space, fitted, held_out) for space in Space.path(training.take(fitted), recipe, settings, vote)]

    return side_by_side(fit, inner_splits(training, recipe), COPIES_IN_A_FIT * training.X.nbytes)


def inner_splits(training: TrainingSet, recipe: Recipe) -> list[tuple[Ints, Ints]]:
    """The rows to fit on, and those to hold out. Where there are several studies, a study at a time."""
    by_study = _with_every_class(training, training.studies) if training.studies.max() > 0 else []
    return by_study or _with_every_class(
        training, stratified_folds(training.y, training.patients, recipe.inner_folds, recipe.seed)
    )


def _with_every_class(training: TrainingSet, folds: Ints) -> list[tuple[Ints, Ints]]:
    y = training.y
    chosen = []
    n_held_out = 0
    for others, held_out in splits(folds, y):
        fitted = others[~np.isin(training.patients[others], training.patients[held_out])]
        has_every_class = len(np.unique(y[fitted])) == len(training.classes)
        if has_every_class and n_held_out < ENOUGH_HELD_OUT:
            chosen.append((fitted, held_out))
            n_held_out += len(held_out)
    return chosen
