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
from oncometric.stats.arrays import Floats, Ints, class_means

# Fine covariance differs between platforms, so only the few strongest axes of scatter are whitened.
RIDGE_PER_SAMPLE = 0.03
# The temperature is this many times what the held-out training samples ask for, plus that of the site's own doubt.
WIDENING = 1.0
SITE_TEMPERATURE = 0.1
TEMPERATURE_PRIOR = 20  # Beside the site's labelled samples, that temperature counts as this many.

_HeldOut = tuple[Floats, Ints, Ints]  # Evidence, true classes and patients.


class Adapted(NamedTuple):
    """A classifier with its recipe and training set, which ends with the labelled local samples."""

    classifier: Classifier
    recipe: Recipe
    training: TrainingSet


def refit(reference: TrainingSet, local: LocalSamples, site: Site, recipe: Recipe) -> Adapted:
    """`reference` holds the training samples' log values on the shared genes."""
    recipe = replace(recipe, method=DEFAULT_METHOD, normalize="none", vote="local-mean")
    refitting = for_log_values(recipe)
    both = _joined(reference, local, site.held_out, site.classes(local.labels))
    is_local = np.arange(len(both)) >= len(reference)
    is_learned = np.append(np.ones(len(reference), dtype=bool), local.labels != UNKNOWN)

    local_folds = []
    evidence = np.full((len(both), len(both.classes)), np.nan)
    neighbours = np.full((len(both), MAPPED_NEIGHBOURS), -1)
    splits = inner_splits(reference, recipe)
    for number, (fitted, held_out) in enumerate(splits):
        in_fold = is_local & (both.units % len(splits) == number)
        rows = np.append(fitted, np.flatnonzero(is_local & is_learned & ~in_fold))
        space = _fit(_moved(both.take(rows), len(fitted)), refitting)
        tested = np.append(held_out, np.flatnonzero(in_fold & is_learned))
        scores = space.score(both.X[tested])
        evidence[tested] = scores.evidence
        similar, _ = similar_patients(space, scores, MAPPED_NEIGHBOURS)
        neighbours[tested, : similar.shape[1]] = (np.cumsum(is_learned) - 1)[rows[similar]]
        if in_fold.any():
            local_folds.append(Fold(space, rows, np.flatnonzero(in_fold)))

    training = _joined(reference, local, site.mapped, local.labels).take(np.flatnonzero(is_learned))
    space = _fit(_moved(training, len(reference)), refitting)
    checked = Classifier.calibrated(space, local_folds, both, refitting)
    tested = ~np.isnan(evidence[:, 0])
    of_reference, of_site = (
        (evidence[rows], both.y[rows], both.units[rows]) for rows in (tested & ~is_local, tested & is_local)
    )
    classifier = replace(
        checked,
        space=site.before(space),
        calibration=_calibration(of_reference, of_site, recipe.coverage),
        limits=replace(checked.limits, detected=detected_limit(local.values)),
        guessing=guessing_p_value(*of_reference),
        held_out=evidence[is_learned],
        held_out_neighbours=neighbours[is_learned],
        confirmed=checked.confirmed[is_learned],
    )
    return Adapted(classifier, recipe, training)


def _joined(reference: TrainingSet, local: LocalSamples, values: Floats, y: Ints) -> TrainingSet:
    unknown = np.full(len(y), UNKNOWN)
    return TrainingSet(
        X=np.vstack([reference.X, values]),
        y=np.append(reference.y, y),
        classes=reference.classes,
        units=np.append(reference.units, reference.units.max() + 1 + local.units),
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


def _calibration(reference: _HeldOut, site: _HeldOut, coverage: float) -> Calibration:
    temperature = WIDENING * _normal_temperature(*reference[:2]) + SITE_TEMPERATURE
    if patients := len(np.unique(site[2])):
        own = Calibration.fit(*site, coverage).temperature
        temperature *= (own / temperature) ** (patients / (patients + TEMPERATURE_PRIOR))
    return replace(Calibration.fit(*reference, coverage), temperature=float(temperature))


def _normal_temperature(evidence: Floats, y: Ints) -> float:
    """The right one if evidence is normal within a class. Unlike a fitted one, it needs no errors to learn from."""
    centred = evidence - evidence.mean(axis=1, keepdims=True)
    n_rivals = evidence.shape[1] - 1
    classes, members = np.unique(y, return_inverse=True)
    means = class_means(centred, members)
    lead = means[np.arange(len(classes)), classes].mean() * (n_rivals + 1) / n_rivals
    variance = ((centred - means[members]) ** 2).sum(axis=1).mean() / n_rivals
    return float(variance / max(lead, 1e-3))
