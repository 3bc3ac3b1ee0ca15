"""A classifier for another site, from the training samples and that site's own.

Only labelled local samples are learned from: guessed labels would teach the model its own mistakes. All of them
set the limits of the checks, since they alone show what is usual at the site.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from oncometric.methods import DEFAULT_METHOD
from oncometric.model.calibration import Calibration
from oncometric.model.checks import detected_limit
from oncometric.model.classifier import Classifier
from oncometric.model.explanation import similar_patients
from oncometric.model.held_out import MAPPED_NEIGHBOURS
from oncometric.model.neighbours import vote_of
from oncometric.model.recipes import for_log_values
from oncometric.model.sites.local import LocalSamples, Site
from oncometric.model.sites.site_map import class_moves
from oncometric.model.space import Space
from oncometric.model.support import guessing_p_value
from oncometric.model.training_set import UNKNOWN, TrainingSet
from oncometric.model.tuning import Fold, inner_splits
from oncometric.schema.recipe import Recipe
from oncometric.stats.arrays import Floats, Ints, Mask, class_means
from oncometric.stats.rows import take_rows

# Fine covariance differs between platforms, so only the few strongest axes of scatter are whitened.
RIDGE_PER_SAMPLE = 0.03
# The temperature is this share of what the held-out training samples ask for, plus the site's own. That is higher for
# a site that agrees less, and lower among more classes, whose mean distance is a looser yardstick.
TRAINING_SHARE = 0.7
SITE_TEMPERATURE = 0.17
# An unsure mix leaves the site's offset unsure, and a batch of one class may have been split in two. So the temperature
# is multiplied by this, plus the width of the widest interval of a class's share, but by no less than the second.
SURE_MIX = 0.5
LEAST_WIDENING = 0.8
TEMPERATURE_PRIOR = 10  # Beside the site's labelled samples, that temperature counts as this many.


class Adapted(NamedTuple):
    """A classifier with its recipe and training set, which ends with the labelled local samples."""

    classifier: Classifier
    recipe: Recipe
    training: TrainingSet


class _HeldOut(NamedTuple):
    evidence: Floats
    y: Ints
    patients: Ints


class _Tested(NamedTuple):
    """The inner folds, over the training samples and then the local ones.

    folds : each with its local samples alone as `held_out`
    evidence, neighbours : of the labelled samples, as in `Classifier`
    """

    folds: list[Fold]
    evidence: Floats
    neighbours: Ints


def refit(reference: TrainingSet, local: LocalSamples, site: Site, recipe: Recipe) -> Adapted:
    """`reference` holds the training samples' log values on the shared genes."""
    recipe = replace(recipe, method=DEFAULT_METHOD, normalize="none", vote="local-mean")
    refitting = for_log_values(recipe)
    labelled = np.append(np.ones(len(reference), dtype=bool), local.labels != UNKNOWN)
    training = _joined(reference, local, site.mapped, local.labels).take(np.flatnonzero(labelled))
    space = _fit(_moved(training, len(reference)), refitting)

    both = _joined(reference, local, site.held_out, site.mix.memberships.argmax(axis=1))
    tested = _inner_folds(reference, both, labelled, refitting)
    checked = Classifier.calibrated(space, tested.folds, both, refitting)
    rows = np.flatnonzero(~np.isnan(tested.evidence[:, 0]))
    held_out = _HeldOut(tested.evidence[rows], training.y[rows], training.patients[rows])
    classifier = replace(
        checked,
        space=site.before(space),
        calibration=_calibration(held_out, rows >= len(reference), site, recipe.coverage),
        limits=replace(checked.limits, detected=detected_limit(local.values)),
        guessing=guessing_p_value(*held_out),
        held_out=tested.evidence,
        held_out_neighbours=tested.neighbours,
        confirmed=checked.confirmed[labelled],
    )
    return Adapted(classifier, recipe, training)


def _inner_folds(reference: TrainingSet, both: TrainingSet, labelled: Mask, recipe: Recipe) -> _Tested:
    is_local = np.arange(len(both)) >= len(reference)
    place_among_labelled = np.cumsum(labelled) - 1
    folds = []
    evidence = np.full((len(both), len(both.classes)), np.nan)
    neighbours = np.full((len(both), MAPPED_NEIGHBOURS), -1)
    splits = inner_splits(reference, recipe)
    for number, (fitted, held_out) in enumerate(splits):
        in_fold = is_local & (both.patients % len(splits) == number)
        rows = np.append(fitted, np.flatnonzero(is_local & labelled & ~in_fold))
        space = _fit(_moved(both.take(rows), len(fitted)), recipe)
        tested = np.append(held_out, np.flatnonzero(in_fold & labelled))
        scores = space.score(both.X[tested])
        evidence[tested] = scores.evidence
        similar, _ = similar_patients(space, scores, MAPPED_NEIGHBOURS)
        neighbours[tested, : similar.shape[1]] = place_among_labelled[rows[similar]]
        if in_fold.any():
            folds.append(Fold(space, rows, np.flatnonzero(in_fold)))
    return _Tested(folds, evidence[labelled], neighbours[labelled])


def _joined(reference: TrainingSet, local: LocalSamples, values: Floats, y: Ints) -> TrainingSet:
    unknown = np.full(len(y), UNKNOWN)
    return TrainingSet(
        X=np.vstack([reference.X, values]),
        y=np.append(reference.y, y),
        classes=reference.classes,
        patients=np.append(reference.patients, reference.patients.max() + 1 + local.patients),
        batches=np.append(reference.batches, unknown),
        studies=np.append(reference.studies, unknown),
        rows=np.arange(len(reference) + len(y)),
    )


def _moved(training: TrainingSet, n_reference: int) -> TrainingSet:
    """Move each class of the first rows, in place, towards the local samples that follow them."""
    X, y = training.X, training.y
    if n_reference < len(y):
        labelled = y[n_reference:, None] == np.arange(len(training.classes))
        moves = class_moves(class_means(X[:n_reference], y[:n_reference]), X[n_reference:], labelled * 1.0)
        X[:n_reference] += moves[y[:n_reference]]
    return training


def _fit(training: TrainingSet, recipe: Recipe) -> Space:
    """The nearest class centre decides, since the nearest few patients of a class are so by their platform."""
    return Space.fit(training, recipe, RIDGE_PER_SAMPLE, vote_of("local-mean", int(np.bincount(training.y).max())))


def _calibration(held_out: _HeldOut, is_local: Mask, site: Site, coverage: float) -> Calibration:
    reference = take_rows(held_out, ~is_local)
    n_others = held_out.evidence.shape[1] - 1
    temperature = TRAINING_SHARE * _normal_temperature(reference.evidence, reference.y)
    temperature += SITE_TEMPERATURE / np.sqrt(site.agreement * n_others)
    temperature *= max(SURE_MIX + np.ptp(site.mix.bounds, axis=0).max(), LEAST_WIDENING)
    if n_local := len(np.unique(held_out.patients[is_local])):
        own = Calibration.fit(*take_rows(held_out, is_local), coverage).temperature
        temperature *= (own / temperature) ** (n_local / (n_local + TEMPERATURE_PRIOR))
    return replace(Calibration.fit(*reference, coverage), temperature=float(temperature))


def _normal_temperature(evidence: Floats, y: Ints) -> float:
    """The right one if evidence is normal within a class. Unlike a fitted one, it needs no errors to learn from."""
    centred = evidence - evidence.mean(axis=1, keepdims=True)
    n_others = evidence.shape[1] - 1
    classes, members = np.unique(y, return_inverse=True)
    means = class_means(centred, members)
    lead = means[np.arange(len(classes)), classes].mean() * (n_others + 1) / n_others
    variance = ((centred - means[members]) ** 2).sum(axis=1).mean() / n_others
    return float(variance / max(lead, 1e-3))
