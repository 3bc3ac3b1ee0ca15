"""The outer cross-validation: one method on one split, fitted on the training side alone."""

from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from oncometric.methods import RIVALS
from oncometric.model.classifier import Model
from oncometric.model.neighbours import K_RANGE
from oncometric.options import ClassifyOptions, NeighbourOptions, PreprocessOptions
from oncometric.stats.arrays import Floats, Ints
from oncometric.stats.folds import codes


class Outcome(NamedTuple):
    """Results for the held-out samples. A rival has no calibration, neighbours or weights to report.

    scores : (n, classes), higher for a likelier class
    right_by_k : (n, len(K_RANGE)), 1 where that many neighbours would have been right
    samples, fit : columns for each sample, and facts about the fit
    """

    predicted: Ints
    scores: Floats
    right_by_k: Floats
    samples: dict[str, np.ndarray]
    fit: dict[str, Any]


def run_split(
    method: str,
    cohort: tuple[Floats, Ints, Ints],
    split: tuple[Ints, Ints],
    preprocess: PreprocessOptions,
    options: NeighbourOptions,
) -> Outcome:
    """`cohort` is the unprocessed samples, their classes and their units."""
    (X, y, units), (training, held_out) = cohort, split
    queries, truth = X[held_out], y[held_out]
    scores = np.full((len(held_out), y.max() + 1), -np.inf)
    if method in RIVALS:
        from oncometric.model import baselines  # scikit-learn takes long to load

        start = perf_counter()
        classes, inner_y = (y[training][np.sort(np.unique(y[training], return_index=True)[1])], codes(y[training]))
        members = X[training], inner_y, units[training]
        predicted, scores[:, classes] = baselines.predict(method, members, queries, preprocess, options)
        no_neighbours = np.full((len(held_out), len(K_RANGE)), np.nan)
        return Outcome(classes[predicted], scores, no_neighbours, {}, {"seconds": perf_counter() - start})

    start = perf_counter()
    model = Model.fit(X[training], y[training], units[training], method, preprocess, options)
    calls = model.call(queries, model.preprocessing.prepare(queries), ClassifyOptions())
    fit = {
        "seconds": perf_counter() - start,
        "k": model.vote.k,
        "nonzero_weights": np.count_nonzero(model.learned.metric.weights),
        "converged": model.learned.converged,
    }
    classes = y[training][model.class_examples]
    scores[:, classes] = calls.probabilities
    by_k = classes[model.reference.winners(calls.points, calls.distances, model.vote.rule, K_RANGE)]
    samples = {
        "probability": calls.measures["probability"],
        "status": calls.verdicts["status"],
        "covered": (calls.candidates & (classes == truth[:, None])).any(axis=1).astype(float),
    }
    return Outcome(classes[calls.evidence.argmax(axis=1)], scores, (by_k == truth).T * 1.0, samples, fit)
