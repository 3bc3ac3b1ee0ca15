"""Simba (Gilad-Bachrach, Navot and Tishby 2004): Relief's margin, climbed one sample at a time."""

from collections.abc import Sequence

import numpy as np

from oncometric.learners.base import Learned, Learner
from oncometric.learners.metric import Metric
from oncometric.learners.relief import hits_and_misses, with_classmates
from oncometric.stats.arrays import Floats, Ints
from oncometric.stats.pairs import centred


def simba_weights(X: Floats, y: Ints, visits: Ints) -> Floats:
    X = centred(X)
    squares = X**2
    roots = np.ones(X.shape[1])
    for sample in visits:
        weights = roots**2
        distances = squares @ weights - 2 * (X @ (weights * X[sample]))  # Up to a constant.
        (hit,), (miss,) = hits_and_misses(distances[None], np.array([sample]), y)
        roots += roots * (_slope(X[sample] - X[miss], weights) - _slope(X[sample] - X[hit], weights)) / 2
        if not roots.any():
            return weights / weights.max()
    return roots**2 / np.max(roots**2)


def _slope(difference: Floats, weights: Floats) -> Floats:
    squares = difference**2
    length = np.sqrt(squares @ weights)
    return squares / length if length else np.zeros_like(squares)


def simba_path(X: Floats, y: Ints, seed: int, _settings: Sequence[float]) -> list[Learned]:
    visits = np.random.default_rng(seed).permutation(with_classmates(y))
    return [Learned(Metric.diagonal(simba_weights(X, y, visits)))]


LEARNER = Learner(simba_path, grid=(0.0,))
